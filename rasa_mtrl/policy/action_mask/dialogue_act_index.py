"""A bot's intents, actions and prompts, grouped by their function in a conversation."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

NameSet = frozenset[str]
PairSet = frozenset[tuple[str, str]]

# The intent in `rule_endings` for a rule that starts with an action.
ANY_INTENT = ""


@dataclass(frozen=True)
class DialogueActIndex:
    """Lookup sets built by `infer_dialogue_act_index`. The package docstring defines the terms."""

    # Intents that occur in a story, including the keys of end-to-end steps.
    story_intents: NameSet
    affirm_intents: NameSet
    # Affirmations, and replies that may be one because their language has no resources.
    consent_intents: NameSet
    # Uncertain answers and requests to wait.
    hedge_intents: NameSet
    # Affirmations and denials.
    yes_no_intents: NameSet
    # Intents that only supply a value.
    inform_intents: NameSet
    greeting_intents: NameSet
    # Goodbyes and cancellations, which close every open prompt.
    closing_intents: NameSet
    # Cancellations only.
    stop_intents: NameSet
    # Intents that ask the bot to say its previous response again.
    repeat_intents: NameSet
    # Greetings, and requests that one exchange completes: a whole story, or the start of a rule.
    digression_intents: NameSet
    # Intents that start a rule.
    rule_intents: NameSet
    # Intents whose answer inside one form applies inside every form.
    form_independent_intents: NameSet

    # Responses with a question mark or buttons.
    interrogative_actions: NameSet
    forms: NameSet
    # Responses with a fixed text, which the bot can therefore repeat.
    responses: NameSet
    # Custom actions that are not declared harmless.
    guarded_actions: NameSet

    # Prompts that wait for a reply.
    question_prompts: NameSet
    # Prompts that a story or rule answers with a yes or a no.
    yes_no_prompts: NameSet
    # Questions that the bot asks again after a digression.
    repeated_prompts: NameSet

    # (intent, action): the action answers the intent anywhere in a conversation.
    request_pairs: PairSet
    # (intent, action): the action occurs in an exchange in which the intent opens a story.
    story_opening_pairs: PairSet
    # (prompt, intent): the intent has an answer that applies only while the prompt is open.
    reply_pairs: PairSet
    # (prompt, intent): a story has the intent as a request directly after the prompt.
    prompted_request_pairs: PairSet
    # (intent, action): a rule that the intent started listens after the action.
    rule_endings: PairSet
    # (custom action, slot): the stories rely on the action to set the slot.
    result_slot_pairs: PairSet

    @cached_property
    def opening_intents(self) -> NameSet:
        """The intents that open a story."""
        return frozenset(intent for intent, _ in self.story_opening_pairs)

    @cached_property
    def replies_by_prompt(self) -> dict[str | None, NameSet]:
        """The intents of `reply_pairs`, keyed by prompt."""
        return _group_pairs(self.reply_pairs)

    @cached_property
    def requests_by_prompt(self) -> dict[str | None, NameSet]:
        """The intents of `prompted_request_pairs`, keyed by prompt."""
        return _group_pairs(self.prompted_request_pairs)

    @cached_property
    def result_slots_by_action(self) -> dict[str | None, NameSet]:
        """The slots of `result_slot_pairs`, keyed by action."""
        return _group_pairs(self.result_slot_pairs)


def _group_pairs(pairs: PairSet) -> dict[str | None, NameSet]:
    groups = defaultdict(set)
    for key, name in pairs:
        groups[key].add(name)
    return {key: frozenset(names) for key, names in groups.items()}
