"""The intents with which a user supplies the value that the bot has asked for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest

# An intent that begins no story only supplies values if this fraction of its examples has one.
MIN_ANNOTATED_FRACTION = 0.75
# An intent with one of these acts is never the intent of a value, even if its examples have values.
_NON_VALUE_ACTS = (DialogueAct.AFFIRM, DialogueAct.NEGATE, DialogueAct.STOP)


@dataclass
class AnswerIntents:
    """The intents with which each entity occurs in the training examples."""

    # The intents that only supply a value, such as `inform`.
    value_intents: list[str]
    # The candidates for the intent of a value that no example of a value intent has.
    default_value_intents: list[str]
    # Every annotated entity has an entry, in descending order of frequency.
    intents_by_entity: dict[str, list[str]]
    # The intents with which a story or a rule begins.
    opening_intents: list[str]

    def can_answer(self, intent: str, request: SlotRequest) -> bool:
        """Return whether a message that has `intent` can contain the requested value."""
        entity_intents = self.intents_by_entity.get(request.entity, ())
        return intent.partition("/")[0] in (*self.value_intents, *entity_intents, *request.intents)

    def select_answer_intent(self, request: SlotRequest) -> str | None:
        """Return the intent for a message that only answers `request`, or None if there is none.

        An intent that does more than supply a value is returned only if `request` expects it.
        """
        entity_intents = self.intents_by_entity.get(request.entity, [])
        allowed_intents: Sequence[str]
        if request.intents:
            candidates = [*entity_intents, *self.value_intents]
            allowed_intents = request.intents
        else:
            candidates = [*entity_intents, *self.default_value_intents]
            allowed_intents = self.value_intents
        return next((intent for intent in candidates if intent in allowed_intents), None)

    def select_story_answers(
        self, replies: Mapping[str, Sequence[tuple]]
    ) -> dict[str, list[tuple]]:
        """Return, for each action, those of its `replies` that supply the value of a known entity.

        A reply is a tuple (intent, entity, role, group) from the stories. If its entity is None and
        its intent occurs with exactly one entity in the examples, the result has that entity.
        """
        answers_by_action = defaultdict(list)
        for action, action_replies in replies.items():
            for intent, entity, *role_and_group in action_replies:
                entities = [entity] if entity else self._find_entities(intent)
                if intent in self.value_intents and len(entities) == 1:
                    answers_by_action[action].append((intent, entities[0], *role_and_group))
        return dict(answers_by_action)

    def _find_entities(self, intent: str) -> list[str]:
        return [entity for entity, intents in self.intents_by_entity.items() if intent in intents]


def collect_answer_intents(
    examples: Sequence[TokenizedText],
    intent_acts: Mapping[str, DialogueAct],
    opening_intents: Collection[str],
) -> AnswerIntents:
    """Return the answer intents of `examples`. A story or a rule begins with `opening_intents`."""
    intent_counts_by_entity: dict[str, Counter[str]] = defaultdict(Counter)
    has_value_by_intent = defaultdict(list)
    for example in examples:
        intent = (example.intent or "").partition("/")[0]
        has_value_by_intent[intent].append(bool(example.spans))
        for span in example.spans or ():
            intent_counts_by_entity[span.entity][intent] += 1
    answer_intents = [intent for intent, act in intent_acts.items() if act not in _NON_VALUE_ACTS]
    value_intents = [
        intent
        for intent in answer_intents
        if intent_acts[intent] is DialogueAct.INFORM
        or (
            intent not in opening_intents
            and fmean(has_value_by_intent[intent]) >= MIN_ANNOTATED_FRACTION
        )
    ]
    entity_counts = Counter(
        intent for counts in intent_counts_by_entity.values() for intent in counts
    )
    return AnswerIntents(
        value_intents=value_intents,
        opening_intents=sorted(opening_intents),
        # An intent for one entity, such as `give_name`, does not stand for any other.
        default_value_intents=[
            intent
            for intent, count in entity_counts.most_common()
            if intent in value_intents and (count > 1 or len(value_intents) == 1)
        ]
        or [intent for intent in value_intents if intent not in entity_counts],
        intents_by_entity={
            entity: [intent for intent, _ in counts.most_common() if intent in answer_intents]
            for entity, counts in intent_counts_by_entity.items()
        },
    )
