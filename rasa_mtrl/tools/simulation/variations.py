"""The cases of a goal: where its user can correct, hesitate, refuse or digress."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import cycle, pairwise

from rasa_mtrl.constants import RESPONSE_PREFIX
from rasa_mtrl.text.clauses import has_question_mark
from rasa_mtrl.tools.simulation.cases import Case, Prompt, Variation
from rasa_mtrl.tools.simulation.goals import Goal
from rasa_mtrl.tools.simulation.wording import MessageWriter


class CaseGenerator:
    """Finds the points of a goal at which each variation applies."""

    def __init__(
        self,
        goals: Sequence[Goal],
        writer: MessageWriter,
        judged_actions: Collection[str],
        response_texts: Mapping[str, Sequence[str]],
    ) -> None:
        self._writer = writer
        self._mappings = writer.mappings
        self._stock_intents = writer.stock_intents
        self._judged_actions = judged_actions
        self._actions_without_unprompted_yes = set(judged_actions)
        self._response_texts = response_texts
        self._digressions = cycle(self._find_digressions(goals))
        # The actions that follow a no, by the action that precedes it.
        self._refusal_actions: defaultdict[str, set[str]] = defaultdict(set)
        for goal in goals:
            for turn, reply in pairwise(goal.turns):
                if reply.intent in self._stock_intents.no_intents:
                    self._refusal_actions[turn.actions[-1]].update(reply.actions)

    def iter_cases(self, goal: Goal) -> Iterator[Case]:
        """Yield every case of `goal`."""
        yield Case(goal)
        confirmations = self.find_confirmations(goal)
        for prompt, subject in confirmations.items():
            if self._writer.phrases.unclear_yeses:
                yield Case(goal, Variation.UNCLEAR_YES, prompt, subject)
            if self._stock_intents.no_intents:
                yield Case(goal, Variation.REFUSAL, prompt, subject)
            # This conversation ends at its first message, so one for each action is enough.
            if subject in self._actions_without_unprompted_yes:
                self._actions_without_unprompted_yes.remove(subject)
                yield Case(goal, Variation.UNPROMPTED_YES, Prompt(0), subject)
        yield from self._iter_corrections(goal, confirmations)
        for prompt in self._iter_prompts(goal):
            if digression := next(self._digressions, None):
                yield Case(goal, Variation.DIGRESSION, prompt, digression=digression)
        yield from self._iter_failing_actions(goal, confirmations)

    def find_confirmations(self, goal: Goal) -> dict[Prompt, str]:
        """Return the confirmed action, or the slot that stores the yes, by its prompt."""
        confirmations = {}
        yes_intents = self._stock_intents.yes_intents
        for index, turn in enumerate(goal.turns):
            if (
                index
                and turn.intent in yes_intents
                and (action := self._find_confirmed_action(goal, index))
            ):
                confirmations[Prompt(index)] = action
            for form in turn.completed_forms:
                for slot in self._mappings.slots_by_form[form][-1:]:
                    is_refused = slot in self._mappings.branching_slots and not turn.form_slots.get(
                        slot, True
                    )
                    if self._mappings.is_confirmation_slot(slot, yes_intents) and not is_refused:
                        confirmations[Prompt(index, slot)] = slot
        return confirmations

    def _find_confirmed_action(self, goal: Goal, turn_index: int) -> str | None:
        """Return the first custom action after the yes, or its first action after a form."""
        previous_turn, turn = goal.turns[turn_index - 1 : turn_index + 1]
        if previous_turn.active_form:
            return None
        custom_actions = [action for action in turn.actions if action in self._judged_actions]
        refusal_actions = self._refusal_actions[previous_turn.actions[-1]]
        candidates = custom_actions or (turn.actions if previous_turn.completed_forms else ())
        exclusive_actions = [action for action in candidates if action not in refusal_actions]
        # A summary whose yes and no run the same custom action is a defect, not a convention.
        if previous_turn.completed_forms:
            exclusive_actions += custom_actions
        action = next(iter(exclusive_actions), None)
        return None if action in self._mappings.slots_by_form else action

    def _iter_prompts(self, goal: Goal) -> Iterator[Prompt]:
        """Yield each slot request, and each point outside a form at which a reply follows."""
        for index, turn in enumerate(goal.turns):
            previous_turn = goal.turns[index - 1]
            is_reply = index and self._is_question(previous_turn.actions[-1])
            if is_reply and not previous_turn.active_form:
                yield Prompt(index)
            for form in turn.completed_forms:
                yield from (Prompt(index, slot) for slot in self._mappings.slots_by_form[form])

    def _iter_corrections(self, goal: Goal, confirmations: Collection[Prompt]) -> Iterator[Case]:
        for index, turn in enumerate(goal.turns):
            for form in turn.completed_forms:
                slots = self._mappings.slots_by_form[form]
                if slots and (
                    prompt := self._find_correction_prompt(
                        goal, Prompt(index, slots[-1]), confirmations
                    )
                ):
                    for slot in slots:
                        if slot != prompt.slot and self._is_correctable(slot, slots):
                            yield Case(goal, Variation.CORRECTION, prompt, slot)

    def _find_correction_prompt(
        self, goal: Goal, last_request: Prompt, confirmations: Collection[Prompt]
    ) -> Prompt | None:
        """Return a form's confirmation or, if the form submits without one, its `last_request`."""
        next_index = last_request.turn_index + 1
        for prompt in (last_request, Prompt(next_index)):
            if prompt in confirmations:
                return prompt
        # A slot that takes any text cannot tell a correction from its own answer.
        takes_any_text = self._mappings.get_mappings(str(last_request.slot), "from_text")
        return last_request if next_index == len(goal.turns) and not takes_any_text else None

    def _is_correctable(self, slot: str, form_slots: Sequence[str]) -> bool:
        """Return whether a bare value identifies `slot`, and a new value keeps the story branch."""
        entities = set(self._mappings.get_entities(slot))
        other_slots = (name for name in form_slots if name != slot)
        return (
            slot not in self._mappings.branching_slots
            and all(entities.isdisjoint(self._mappings.get_entities(name)) for name in other_slots)
            and self._writer.pool.count_values(entities) > 1
        )

    def _iter_failing_actions(
        self, goal: Goal, confirmations: Mapping[Prompt, str]
    ) -> Iterator[Case]:
        """Yield a case for each submitting action after which the bot makes a statement."""
        for index, turn in enumerate(goal.turns):
            if turn.completed_forms or Prompt(index) in confirmations:
                for action, next_action in pairwise(turn.actions):
                    is_statement = next_action in self._response_texts and not self._is_question(
                        next_action
                    )
                    if action in self._judged_actions and is_statement:
                        yield Case(goal, Variation.FAILING_ACTION, Prompt(index), action)

    def _is_question(self, action: str) -> bool:
        return any(map(has_question_mark, self._response_texts.get(action, ())))

    def _find_digressions(self, goals: Sequence[Goal]) -> list[Goal]:
        """Return the goals of one request that gets only responses, and starts no other goal."""
        replies = {*self._stock_intents.reactions, *self._writer.answer_intents}
        goals_by_intent = defaultdict(list)
        for goal in goals:
            goals_by_intent[goal.turns[0].intent].append(goal)
        return [
            intent_goals[0]
            for intent, intent_goals in goals_by_intent.items()
            if intent not in replies
            and self._writer.pool.get_messages(str(intent))
            and len({goal.turns[0].actions for goal in intent_goals}) == 1
            and len(intent_goals[0].turns) == 1
            and not intent_goals[0].initial_slots
            and all(
                action.startswith(RESPONSE_PREFIX) and not self._is_question(action)
                for action in intent_goals[0].actions
            )
        ]
