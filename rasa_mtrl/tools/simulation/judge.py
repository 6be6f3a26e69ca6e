"""Judge a conversation by its outcome: the custom actions, and the slots that they saw."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from rasa.shared.core.constants import ACTION_RESTART_NAME
from rasa.shared.core.events import SlotSet

from rasa_mtrl.tools.project.turn_record import ActionRun, SlotAssignment, TurnRecord
from rasa_mtrl.tools.simulation.cases import Failure, FailureType
from rasa_mtrl.tools.simulation.goals import Goal
from rasa_mtrl.tools.simulation.messages import EntityValue, Message
from rasa_mtrl.tools.simulation.plan import SimulationPlan
from rasa_mtrl.tools.simulation.story_paths import StoryTurn


class ConversationFailed(Exception):
    """The conversation can no longer reach its goal."""

    def __init__(self, failure_type: FailureType, subject: str, description: str) -> None:
        super().__init__(description)
        self.failure = Failure(failure_type, subject, description)


class OutcomeJudge:
    """Follows one conversation, and raises `ConversationFailed` at the first wrong outcome."""

    def __init__(self, plan: SimulationPlan, goal: Goal, slot_values: Mapping[str, Any]) -> None:
        self._goal = goal
        self._writer = plan.writer
        self._mappings = plan.writer.mappings
        self._judged_actions = plan.judged_actions
        self._expected_counts = Counter(goal.actions)
        self._form_slots = self._mappings.get_form_slots(goal.actions)
        self._slot_values = dict(slot_values)
        self.run_counts: Counter[str] = Counter()
        # The user's latest value for each slot. None means that the user has not given one.
        self._expected_values: dict[str, EntityValue | None] = {
            slot: None
            for slot in self._form_slots
            if slot_values.get(slot) is None and self._mappings.needs_user_value(slot)
        }
        # The actions that use the user's values now, and the slots that must be correct for them.
        self._committing_actions: list[str] = []
        self._committed_slots: list[str] = []
        # The confirmed custom actions, which must not run more often than in the goal.
        self._single_use_actions: set[str] = set()

    @property
    def used_values(self) -> list[EntityValue]:
        """The values that the slots should have."""
        return [value for value in self._expected_values.values() if value]

    def start_turn(self, index: int, *, checks_values: bool) -> None:
        """Decide which actions of the goal's turn at `index` act on which slots."""
        turns = self._goal.turns
        turn = turns[index]
        for slot in self._find_replaced_slots(turn):
            if self._expected_values.get(slot) is None:
                self._expected_values.pop(slot, None)
        stock_intents = self._writer.stock_intents
        is_yes = index > 0 and turn.intent in stock_intents.yes_intents
        form_ends = [
            action_index + 1
            for action_index, action in enumerate(turn.actions)
            if action in turn.completed_forms
        ]
        later_actions = turn.actions[max(form_ends, default=0) :]
        custom_actions = [action for action in later_actions if action in self._judged_actions]
        # After a no or a stop, the values no longer matter.
        is_withdrawal = turn.intent in stock_intents.reactions and not (is_yes or form_ends)
        self._committing_actions = [] if is_withdrawal else list(custom_actions)
        if is_yes or (form_ends and index == len(turns) - 1):
            self._committing_actions += later_actions[:1]
        if is_yes:
            self._single_use_actions.update(custom_actions)
        completed_forms = (form for past in turns[: index + 1] for form in past.completed_forms)
        self._committed_slots = self._mappings.get_form_slots(completed_forms) + [
            slot
            for value in self._writer.get_story_values(turn)
            for slot in self._mappings.find_slots(value)
            if slot not in self._form_slots
        ]
        if not checks_values:
            self._committed_slots = []

    def finish_turn(self, turn: StoryTurn) -> None:
        """Stop expecting the values that a restart or a custom action of `turn` has replaced."""
        if ACTION_RESTART_NAME in turn.actions:
            self._expected_values.clear()
        for slot in self._find_replaced_slots(turn):
            self._expected_values.pop(slot, None)

    def expect_values(self, message: Message) -> None:
        """Expect each value of an unprompted `message` that can belong to only one slot."""
        for value in message.values:
            form_slots = self._mappings.find_slots(value, self._form_slots)
            slots = form_slots or self._mappings.find_slots(value)
            is_unique = sum(other[:2] == value[:2] for other in message.values) == 1
            for slot in slots:
                self._expected_values.pop(slot, None)
                if len(slots) == 1 and is_unique and not message.text.startswith("/"):
                    self._expected_values[slot] = value

    def expect_answer(self, slot: str, message: Message) -> None:
        """Expect the value in `message` for `slot`, or any value if it has none."""
        self._expected_values.pop(slot, None)
        for value in message.values:
            if value.entity in self._mappings.get_entities(slot):
                self._expected_values[slot] = value

    def expect_no_value(self, slot: str) -> None:
        """Expect `slot` to be empty until the user answers a request for it."""
        self._expected_values[slot] = None

    def review_turn(self, record: TurnRecord) -> None:
        """Check each action of `record` against the slots at the time of that action."""
        for observation in record.observations:
            if isinstance(observation, SlotAssignment):
                self._slot_values[observation.name] = observation.value
            elif isinstance(observation, ActionRun):
                self._review_action(observation.name)
        self._slot_values = dict(record.slot_values)

    def _find_replaced_slots(self, turn: StoryTurn) -> list[str]:
        """Return the slots that the stubs of the custom actions of `turn` set."""
        return [
            event.key
            for action, events in turn.effects.items()
            for event in events
            if action in self._judged_actions and isinstance(event, SlotSet)
        ]

    def _review_action(self, action: str) -> None:
        self.run_counts[action] += 1
        if action in self._judged_actions and not self._expected_counts[action]:
            description = f"{action} ran, although the user did not ask for it"
            raise ConversationFailed(FailureType.UNEXPECTED_ACTION, action, description)
        is_repeated = self.run_counts[action] > self._expected_counts[action]
        if action in self._single_use_actions and is_repeated:
            description = f"{action} ran {self.run_counts[action]} times"
            raise ConversationFailed(FailureType.REPEATED_ACTION, action, description)
        if action in self._committing_actions:
            for slot in self._committed_slots:
                self._review_slot(slot, action)

    def _review_slot(self, slot: str, action: str) -> None:
        if slot not in self._expected_values:
            return
        expected, actual = self._expected_values[slot], self._slot_values.get(slot)
        if expected is None and actual is not None:
            reason = "the user gave no value for it"
        elif expected and not expected.matches_slot(actual):
            reason = f'the user said "{expected.text}"'
        else:
            return
        actual_text = "empty" if actual is None else f'= "{actual}"'
        description = f"{action} ran with {slot} {actual_text}, but {reason}"
        raise ConversationFailed(FailureType.WRONG_VALUE, slot, description)
