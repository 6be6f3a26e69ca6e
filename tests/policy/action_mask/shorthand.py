"""A one-line notation for stories and conversations, to test the action mask without Rasa.

/name           a user message with that intent
/name:entity    a user message with an entity, which also fills the slot of the same name
$slot=1         a slot value
@form           a form that runs and becomes active
@               the end of the active form
action_name     a custom action
name            a response
!               the previous action returned no events
+name           an action that the previous one scheduled as a follow-up
[ ... ]         turns that a fallback reverted
"""

import re
from dataclasses import replace

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from rasa_mtrl.policy.action_mask.mask import ActionMask

DEFAULT_ACTS = {
    "affirm": "affirm",
    "deny": "negate",
    "maybe": "hedge",
    "inform": "inform",
    "greet": "greeting",
    "bye": "goodbye",
    "stop": "stop",
}


def parse_turns(line, final_action=ACTION_LISTEN):
    """Return the turns of `line`, followed by a bot turn with `final_action`."""
    turns = []
    slots = {}
    active_form = None
    next_turn = Turn(SYSTEM, None)

    def append_action(action):
        nonlocal next_turn
        state = tuple(sorted(slots.items()))
        turns.append(replace(next_turn, label=action, state=state, active_form=active_form))
        next_turn = Turn(SYSTEM, None)

    for token in re.findall(r"\[.*?\]|\S+", line):
        if token.startswith("["):
            next_turn.reverted_turns += tuple(parse_turns(token[1:-1], "fallback")[1:])
        elif token == "!":
            next_turn.follows_empty_action = True
        elif token.startswith("+"):
            next_turn.is_followup = True
            append_action(token[1:])
        elif token.startswith("/"):
            intent, *entities = token[1:].split(":")
            append_action(ACTION_LISTEN)
            turns.append(Turn(USER, intent, entities=tuple(sorted(entities))))
            slots |= dict.fromkeys(entities, (1.0,))
        elif token.startswith("$"):
            name, value = token[1:].split("=")
            slots[name] = (1.0, float(value))
            next_turn.updated_slots += (name,)
        elif token == "@":
            active_form = None
        elif token.startswith("@"):
            append_action(token[1:])
            active_form = token[1:]
        else:
            append_action(token)
    append_action(final_action)
    return turns


def parse_stories(lines):
    """Return one story for each line, named after that line."""
    return [Dialogue(line, parse_turns(line)) for line in lines]


def build_mask(lines, *, acts=None, questions=(), **metadata_fields):
    """Compile `lines`. `acts` adds to `DEFAULT_ACTS`, and `questions` have a question mark."""
    stories = parse_stories(lines)
    actions = {turn.label for story in stories for turn in story.turns if not turn.is_user}
    actions -= {ACTION_LISTEN, *metadata_fields.get("forms", ())}
    custom_actions = {action for action in actions if action.startswith("action_")}
    metadata = DomainMetadata(
        responses={name: ["?" if name in questions else ""] for name in actions - custom_actions},
        intent_acts={name: DialogueAct(act) for name, act in (DEFAULT_ACTS | (acts or {})).items()},
        custom_actions=sorted(custom_actions),
        **metadata_fields,
    )
    return ActionMask.from_stories(stories, metadata)


def get_allowed(mask, line):
    """Return the actions allowed after `line`, sorted and separated by spaces."""
    state = mask.compute_state(parse_turns(line, final_action=None))
    return " ".join(sorted(mask.get_allowed_actions(state)))
