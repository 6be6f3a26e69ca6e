"""The simulated user, who pursues one case through a `ConversationDriver`."""

import asyncio
import logging
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rasa.core.actions.action import RemoteAction
from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.events import SlotSet

from rasa_mtrl.constants import NLU_FALLBACK_INTENT
from rasa_mtrl.tools.overrides import override_attributes
from rasa_mtrl.tools.project.action_endpoint import ActionStub
from rasa_mtrl.tools.project.conversation_driver import ConversationDriver
from rasa_mtrl.tools.project.turn_record import SlotAssignment, TurnRecord
from rasa_mtrl.tools.simulation.cases import (
    Case,
    CaseResult,
    FailureType,
    Prompt,
    Variation,
)
from rasa_mtrl.tools.simulation.judge import ConversationFailed, OutcomeJudge
from rasa_mtrl.tools.simulation.messages import MAX_ATTEMPTS, Message
from rasa_mtrl.tools.simulation.plan import SimulationPlan
from rasa_mtrl.tools.simulation.story_paths import StoryTurn
from rasa_mtrl.tools.simulation.stubs import VALIDATION_PREFIX, create_stubs
from rasa_mtrl.tools.simulation.transcript import TranscriptTurn, describe_turn


class _OutcomeDecided(Exception):
    """The conversation has succeeded before the last turn of its goal."""


def iter_case_results(
    driver: ConversationDriver, plan: SimulationPlan, cases: Iterable[Case]
) -> Iterator[CaseResult]:
    """Hold the conversation of each of `cases`, which are those of `plan` or differ in seed."""
    for case in cases:
        with _skip_rasa_diagnostics():
            result = asyncio.run(_SimulatedUser(driver, plan, case).pursue_goal())
        yield result


@contextmanager
def _skip_rasa_diagnostics() -> Iterator[None]:
    """Disable the schema check of each stub's result, which would take most of the time.

    The logging of errors is disabled too, because Rasa logs a traceback for each failing stub and
    for each button payload that has braces.
    """
    previous_level = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with override_attributes(RemoteAction, _validate_action_result=lambda *_args: True):
            yield
    finally:
        logging.disable(previous_level)


class _SimulatedUser:
    """Sends the goal's messages, answers forms, and rephrases a message that had no effect.

    The user does not read the bot's texts, so a wrong value in a summary goes unnoticed.
    """

    def __init__(self, driver: ConversationDriver, plan: SimulationPlan, case: Case) -> None:
        self._driver = driver
        self._plan = plan
        self._case = case
        self._writer = plan.writer
        self._mappings = plan.writer.mappings
        self._rng = random.Random(case.seed)
        # The driver reads this mapping at each call of an action.
        self._stubs = dict(plan.stubs)
        self._transcript: list[TranscriptTurn] = []
        self._has_deviated = False

    async def pursue_goal(self) -> CaseResult:
        goal = self._case.goal
        self._record = await self._driver.start_conversation(self._stubs, goal.initial_slots)
        self._judge = OutcomeJudge(self._plan, goal, self._record.slot_values)
        failure = None
        try:
            for index, turn in enumerate(goal.turns):
                await self._play_turn(index, turn)
        except ConversationFailed as error:
            failure = error.failure
        except _OutcomeDecided:
            pass
        variation = self._case.variation if self._has_deviated else Variation.PLAIN
        return CaseResult(self._case, self._transcript, failure, variation)

    async def _play_turn(self, index: int, turn: StoryTurn) -> None:
        custom_actions = [action for action in turn.actions if action in self._plan.judged_actions]
        self._prepare_stubs(index, turn, custom_actions)
        # A failing action uses no values, so a wrong value must not hide what follows it.
        self._judge.start_turn(index, checks_values=not self._is_failing_turn(index))
        initial_counts = self._judge.run_counts.copy()

        def has_run(action: str) -> bool:
            return self._judge.run_counts[action] > initial_counts[action]

        await self._deviate(Prompt(index))
        allow_extra_values = self._can_give_values_early(index, turn)
        attempts = self._writer.write_turn(turn, self._rng, allow_extra_values=allow_extra_values)
        is_confirmed = turn.intent in self._writer.stock_intents.yes_intents
        # A yes with a correction can already have had the effect of this turn.
        if not (is_confirmed and has_run(turn.actions[0])):
            for message in attempts:
                self._judge.expect_values(message)
                await self._send_message(message)
                if has_run(turn.actions[0]):
                    break
        if has_run(turn.actions[0]):
            await self._answer_form(index, turn)
        if self._is_failing_turn(index):
            self._review_failed_action(turn, [name for name in turn.actions if has_run(name)])
        for action in (turn.actions[0], *custom_actions, turn.actions[-1]):
            if not has_run(action):
                description = f"{action} did not run after {turn.intent}"
                raise ConversationFailed(FailureType.MISSING_ACTION, action, description)
        if turn.active_form and not self._record.active_form:
            # The form needed no answer, so the rest of the goal does not apply.
            raise _OutcomeDecided
        self._judge.finish_turn(turn)

    def _prepare_stubs(self, index: int, turn: StoryTurn, custom_actions: Sequence[str]) -> None:
        """Give the stubs the events that the story has for them in this turn."""
        self._stubs |= create_stubs({name: turn.effects.get(name, ()) for name in custom_actions})
        if self._is_failing_turn(index):
            self._stubs[str(self._case.subject)] = ActionStub(fails=True)

    def _can_give_values_early(self, index: int, turn: StoryTurn) -> bool:
        """Return False if the case needs the form to request a slot after this turn's message."""
        prompt = self._case.prompt
        needs_request = prompt is not None and prompt.slot and prompt.turn_index >= index
        return not (self._record.active_form or turn.active_form or needs_request)

    async def _answer_form(self, index: int, turn: StoryTurn) -> None:
        """Answer requests until the turn's forms are complete or the story interrupts one."""
        interrupted_slot = turn.form_slots.get(REQUESTED_SLOT)
        forms = [*turn.completed_forms, *([turn.active_form] if interrupted_slot else [])]
        request_counts: Counter[str] = Counter()
        attempts_by_slot: dict[str, list[Message]] = {}
        while (form := self._record.active_form) and form in forms:
            slot = self._record.slot_values.get(REQUESTED_SLOT)
            if not slot or (form == turn.active_form and slot == interrupted_slot):
                break
            if await self._deviate(Prompt(index, slot)):
                continue
            if slot not in attempts_by_slot:
                attempts_by_slot[slot] = self._write_answer(form, slot, turn)
            attempts = attempts_by_slot[slot]
            if not attempts or request_counts[slot] == MAX_ATTEMPTS:
                reason = (
                    f"after {MAX_ATTEMPTS} answers" if attempts else "and no example has an answer"
                )
                description = f"{form} still requests {slot} {reason}"
                raise ConversationFailed(FailureType.UNFILLED_SLOT, slot, description)
            message = attempts[request_counts[slot] % len(attempts)]
            request_counts[slot] += 1
            self._judge.expect_answer(slot, message)
            await self._send_message(message)
            self._stubs[VALIDATION_PREFIX + form] = ActionStub()

    def _write_answer(self, form: str, slot: str, turn: StoryTurn) -> list[Message]:
        story_value = turn.form_slots.get(slot) if slot in self._mappings.branching_slots else None
        attempts = self._writer.write_answer(slot, story_value, self._judge.used_values, self._rng)
        custom_mappings = self._mappings.get_mappings(slot, "custom")
        if attempts or not custom_mappings:
            return attempts
        # A stub stands in for the code that would extract the value.
        action = custom_mappings[0].get("action") or VALIDATION_PREFIX + form
        value = f"some {slot}" if story_value is None else story_value
        self._stubs |= create_stubs({action: [SlotSet(slot, value)]})
        return self._writer.write_free_text(self._rng)

    async def _deviate(self, prompt: Prompt) -> bool:
        """Apply the case's variation if it belongs at `prompt`, and return whether it did."""
        case = self._case
        if self._has_deviated or prompt != case.prompt:
            return False
        self._has_deviated = True
        if case.variation is Variation.CORRECTION:
            await self._correct_value(prompt, str(case.subject))
        elif case.digression:
            await self._digress(prompt, case.digression.turns[0])
        elif case.variation is not Variation.FAILING_ACTION:
            await self._withhold_consent(prompt, str(case.subject))
        return True

    async def _correct_value(self, prompt: Prompt, slot: str) -> None:
        """Send a new value, and rephrase it only if the bot falls back and asks nothing."""
        question = self._transcript[-1].actions[-1:]
        used_values = self._judge.used_values
        for message in self._writer.write_correction(slot, used_values, self._rng, self._case.seed):
            self._judge.expect_answer(slot, message)
            await self._send_message(message)
            if self._transcript[-1].actions[-1:] == question or not self._is_fallback():
                break
        if prompt.slot is None:
            await self._answer_form(prompt.turn_index, self._case.goal.turns[prompt.turn_index - 1])

    async def _digress(self, prompt: Prompt, turn: StoryTurn) -> None:
        if prompt.slot:
            self._judge.expect_no_value(prompt.slot)
        await self._send_message(
            self._writer.write_turn(turn, self._rng, allow_extra_values=True)[0]
        )

    async def _withhold_consent(self, prompt: Prompt, subject: str) -> None:
        """Send a message that gives no consent, and end the conversation."""
        stock_intents = self._writer.stock_intents
        if self._case.variation is Variation.REFUSAL:
            message = self._writer.write_intent(stock_intents.no_intents[0], self._rng)[0]
        elif self._case.variation is Variation.UNPROMPTED_YES:
            message = self._writer.write_intent(stock_intents.yes_intents[0], self._rng)[0]
        else:
            texts = self._writer.phrases.unclear_yeses
            message = Message(texts[self._case.seed % len(texts)])
        # The outcome depends only on `subject`, whatever else the bot does with the message.
        record = await self._send_message(message, is_judged=False)
        if prompt.slot:
            yes_values = self._mappings.get_intent_values(prompt.slot, stock_intents.yes_intents)
            assignments = record.select_observations(SlotAssignment).values()
            has_consented = any(
                name == subject and value in yes_values for name, value in assignments
            )
            description = f'{subject} took "{message.text}" as a yes'
        else:
            has_consented = subject in self._transcript[-1].actions
            description = f'{subject} ran after "{message.text}"'
        if has_consented:
            raise ConversationFailed(FailureType.MISSING_CONSENT, subject, description)
        raise _OutcomeDecided

    def _is_failing_turn(self, index: int) -> bool:
        return self._case.variation is Variation.FAILING_ACTION and self._case.prompt == Prompt(
            index
        )

    def _review_failed_action(self, turn: StoryTurn, executed_actions: Sequence[str]) -> None:
        """End the conversation if the failing action ran."""
        action = str(self._case.subject)
        if action not in executed_actions:
            return
        next_action = turn.actions[turn.actions.index(action) + 1]
        if next_action in executed_actions:
            description = f"{next_action} ran, although {action} had failed"
            raise ConversationFailed(FailureType.IGNORED_FAILURE, action, description)
        raise _OutcomeDecided

    async def _send_message(self, message: Message, *, is_judged: bool = True) -> TurnRecord:
        self._record = await self._driver.send_message(message.text)
        self._transcript.append(describe_turn(message, self._record))
        if is_judged:
            self._judge.review_turn(self._record)
        return self._record

    def _is_fallback(self) -> bool:
        turn = self._transcript[-1]
        has_fallback_action = any(action in self._plan.fallback_actions for action in turn.actions)
        return has_fallback_action or turn.predicted_intent == NLU_FALLBACK_INTENT
