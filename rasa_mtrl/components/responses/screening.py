"""Removal of the bot utterances that may not be sent, before any policy is trained on them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from rasa.shared.utils.io import raise_warning

from rasa_mtrl.constants import UTTERANCE_SLOT
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.nlg.screening import MIN_CONVERSATIONS_PER_WORD, find_templates_with_residual_values
from rasa_mtrl.nlg.templates import is_fillable
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata

MAX_ACTIONS_IN_WARNING = 10


def remove_unsendable_utterances(
    dialogues: Sequence[Dialogue], slot_values: Sequence[tuple[str, str]], metadata: DomainMetadata
) -> list[Dialogue]:
    """Return `dialogues` without the text of each system turn that may have a conversation's value.

    A model therefore has neither such a template nor a feature of it. `slot_values` has a name
    and a value for each annotated occurrence of a slot or entity.
    """
    responses = {text for texts in metadata.responses.values() for text in texts}
    rejected_templates = find_templates_with_residual_values(
        dialogues, (value for _, value in slot_values), metadata.language, responses
    )
    _warn_about_rejected_templates(dialogues, set(filter(is_fillable, rejected_templates)))

    def screen_turn(turn: Turn) -> Turn:
        template = turn.text if turn.speaker == SYSTEM else None
        if template and (template in rejected_templates or not is_fillable(template)):
            return replace(turn, text=None)
        return turn

    return [
        replace(dialogue, turns=list(map(screen_turn, dialogue.turns))) for dialogue in dialogues
    ]


def _warn_about_rejected_templates(
    dialogues: Sequence[Dialogue], templates: Collection[str]
) -> None:
    """Emit one warning with the number of `templates` of each action. It quotes no template."""
    templates_by_action = defaultdict(set)
    for dialogue in dialogues:
        for turn in dialogue.turns:
            if turn.speaker == SYSTEM and turn.text in templates:
                templates_by_action[turn.label or ""].add(turn.text)
    if not templates_by_action:
        return
    counts = [f"{action} ({len(texts)})" for action, texts in sorted(templates_by_action.items())]
    if len(counts) > MAX_ACTIONS_IN_WARNING:
        counts[MAX_ACTIONS_IN_WARNING:] = [f"and {len(counts) - MAX_ACTIONS_IN_WARNING} more"]
    raise_warning(
        f"Some values of the slot {UTTERANCE_SLOT} are left out of the model, because they contain "
        f"a number, a name, a slot value or a word of fewer than {MIN_CONVERSATIONS_PER_WORD} "
        f"stories. Their counts by action are: {', '.join(counts)}. To allow an utterance, add it "
        "to the responses of the domain."
    )
