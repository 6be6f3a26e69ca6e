"""The upgrade of a stored policy from format 3 to format 4.

Format 3 does not record which actions are custom, which slots a story states or where a rule ends.
The first two are derived from the stored transitions. Without the third, a question is not
repeated after a rule, but only when the user then affirms it.
"""

import re
from typing import Any

# Rasa 3.6's built-in actions, which run no code of the bot's author.
_DEFAULT_ACTIONS = {
    "action_back",
    "action_deactivate_loop",
    "action_default_ask_affirmation",
    "action_default_ask_rephrase",
    "action_default_fallback",
    "action_extract_slots",
    "action_listen",
    "action_restart",
    "action_revert_fallback_events",
    "action_session_start",
    "action_two_stage_fallback",
    "action_unlikely_intent",
}
# Rasa's features for a bool slot that is true.
_BOOL_SLOT_TRUE = (1.0, 1.0)


def upgrade_format_3_policy(document: dict[str, Any], negation_words: list[str]) -> None:
    """Upgrade the stored MTRLPolicy or MTRLIntentPolicy `document` in place."""
    if document.get("roles"):
        _upgrade_roles(document["roles"], actions=set())
    if "guide" not in document:
        return
    # "closing" was added in release 0.5.0, and "prompts" in 0.6.0.
    document.setdefault("closing", [])
    document.setdefault("prompts", {})
    if document["guide"]:
        _upgrade_mask(document["guide"])
        document["guide"]["negation_words"] = negation_words


def _upgrade_roles(roles: dict[str, Any], actions: set[str]) -> None:
    """Add the sets of format 4 to the stored dialogue act index. `actions` are the stories'."""
    responses = {action for action in actions if action.startswith("utter_")}
    # The name of an end-to-end action is its text, which is no identifier.
    custom_actions = {action for action in actions if re.fullmatch(r"[\w-]+", action)}
    affirmed_prompts = {prompt for prompt, intent in roles["replies"] if intent in roles["yes"]}
    confirmations = affirmed_prompts.intersection(roles["questions"], responses)
    # Format 3 has no act for an intent that is in no story or rule.
    conventional_refusals = {"deny", "stop"}.difference(roles["known"], roles["ruled"])
    del roles["invitations"]
    roles.update(
        endings=sorted(conventional_refusals.union(roles["endings"])),
        repeated=sorted(confirmations.union(roles["repeated"])),
        consent_intents=roles["yes"],
        hedge_intents=[],
        stop_intents=sorted({"stop"}.intersection([*conventional_refusals, *roles["endings"]])),
        repeat_intents=[],
        responses=sorted(responses),
        guarded_actions=sorted(
            custom_actions.difference(responses, _DEFAULT_ACTIONS, roles["forms"])
        ),
        prompted_requests=[],
        rule_endings=[],
        result_slots=[],
    )


def _upgrade_mask(mask: dict[str, Any]) -> None:
    """Add the preconditions and the new sets to the stored action mask."""
    rows, steps = mask["values"], mask["steps"]

    def read_value(index: int) -> Any:
        row = rows[index]
        return tuple(map(read_value, row[1:])) if isinstance(row, list) else row

    def add_value(value: Any) -> int:
        is_sequence = isinstance(value, list | tuple)
        rows.append(["tuple", *map(add_value, value)] if is_sequence else value)
        return len(rows) - 1

    actions = list(map(read_value, steps.get("action", ())))
    roles = {key: read_value(index) for key, index in mask["roles"].items()}
    _upgrade_roles(roles, set(actions))
    guarded_actions = set(roles["guarded_actions"])
    true_features = {(slot, _BOOL_SLOT_TRUE) for slot in mask["bool_slots"]}
    precondition_ids = [add_value(())] * len(actions)
    result_slots: set[tuple[str, str]] = set()
    for index, action in enumerate(actions):
        if action in guarded_actions:
            features = read_value(steps["features"][index])
            precondition_ids[index] = add_value(sorted(true_features.intersection(features)))
        trigger, is_user, _ = read_value(mask["mentions"][steps["history"][index] - 1])
        if not is_user and trigger in guarded_actions:
            result_slots.update((trigger, slot) for slot in read_value(steps["just_set"][index]))
    if steps:
        steps["preconditions"] = precondition_ids
    roles["result_slots"] = sorted(result_slots)
    mask["open_choices"] = []
    mask["roles"] = {key: add_value(names) for key, names in roles.items()}
