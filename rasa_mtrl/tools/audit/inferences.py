"""What the audit reports as inferred: dialogue acts, guarded questions and guarded actions."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.exchanges import is_form_prompt

CONFIG_LINES = (
    "- name: rasa_mtrl.MTRLPolicy",
    "  dialogue_acts: {INTENT: ACT}",
    "  harmless_actions: [ACTION]",
)
DECLARABLE_ACTS = [act.value for act in DialogueAct if act is not DialogueAct.UNKNOWN]


@dataclass(frozen=True)
class Inferences:
    """The inputs from which MTRLPolicy decides what needs consent."""

    language: str
    intent_acts: Mapping[str, DialogueAct]
    declared_intents: Container[str]
    custom_actions: Sequence[str]
    # None if no MTRLPolicy was trained on written stories.
    index: DialogueActIndex | None

    def to_json(self) -> dict[str, Any]:
        """Return the value of `inferred` in audit.json."""
        return {
            "language": self.language,
            "dialogue_acts": [
                {"intent": intent, "act": act, "source": source}
                for intent, act, source in self._list_acts()
            ],
            "guarded_questions": self._list_guarded_questions(),
            "custom_actions": [
                {"action": action, "status": self._get_action_status(action)}
                for action in self.custom_actions
            ],
            "config_lines": list(CONFIG_LINES),
        }

    def group_names(self) -> dict[str, list[str]]:
        """Return the non-empty groups of intent and action names, keyed by their report label."""
        groups = defaultdict(list)
        for intent, act, source in self._list_acts():
            groups[f"Intents with the act {act} ({source})"].append(intent)
        for question in self._list_guarded_questions():
            groups["Questions whose yes is guarded"].append(question)
        for action in self.custom_actions:
            groups[f"Custom actions ({self._get_action_status(action)})"].append(action)
        return dict(groups)

    def _list_acts(self) -> list[tuple[str, str, str]]:
        """Return (intent, act, source) by act, without the intents that are inferred as `other`."""
        return [
            (intent, act.value, "declared" if intent in self.declared_intents else "inferred")
            for act in DialogueAct
            for intent in sorted(self.intent_acts)
            if self.intent_acts[intent] is act
            and (act is not DialogueAct.OTHER or intent in self.declared_intents)
        ]

    def _list_guarded_questions(self) -> list[str]:
        """Return the prompts whose affirmation counts only as a direct reply."""
        if not self.index:
            return []
        return sorted(
            prompt
            for prompt, intents in self.index.replies_by_prompt.items()
            if prompt and not is_form_prompt(prompt) and intents & self.index.consent_intents
        )

    def _get_action_status(self, action: str) -> str:
        if not self.index:
            return "unguarded"
        return "guarded" if action in self.index.guarded_actions else "harmless"
