"""What the action mask needs from a bot's domain, NLU data and rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rasa_mtrl.constants import DEFAULT_LANGUAGE
from rasa_mtrl.dialogue import Turn
from rasa_mtrl.dialogue_acts import DialogueAct


@dataclass(frozen=True)
class DomainMetadata:
    """The inputs of the action mask other than the stories, free of Rasa's types."""

    # NLU training examples.
    examples: Sequence[Turn] = ()
    # The texts of each response. A text with buttons counts as ending in a question mark.
    responses: dict[str, list[str]] = field(default_factory=dict)
    forms: Sequence[str] = ()
    bool_slots: Sequence[str] = ()
    float_slots: Sequence[str] = ()
    # (preceding action, intent) for each message in a rule. The action is None at a rule's start.
    rule_messages: Sequence[tuple[str | None, str]] = ()
    # (intent, action) for each action after which a rule listens. See `DialogueActIndex`.
    rule_endings: Sequence[tuple[str, str]] = ()
    # The dialogue act of each intent and end-to-end key. The default is `DialogueAct.OTHER`.
    intent_acts: dict[str, DialogueAct] = field(default_factory=dict)
    # The actions that run on the action server, and those of them that have no side effects.
    custom_actions: Sequence[str] = ()
    harmless_actions: Sequence[str] = ()
    language: str = DEFAULT_LANGUAGE
