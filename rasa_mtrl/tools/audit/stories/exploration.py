"""Breadth-first exploration of the stories and of what users can send at each point in them."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tqdm import tqdm

from rasa_mtrl.constants import NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue_acts import REPLY_ACTS, DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.text.clauses import has_question_mark
from rasa_mtrl.tools.audit.stories.cases import Scenario, TestCase, TestResult
from rasa_mtrl.tools.audit.stories.conversation import ConversationState, TurnOutcome
from rasa_mtrl.tools.audit.stories.messages import (
    MessageCatalog,
    SimulatedMessage,
    parse_button_payload,
)
from rasa_mtrl.tools.audit.stories.simulator import ConversationSimulator
from rasa_mtrl.tools.project.probes import Probe
from rasa_mtrl.tools.project.story_events import Exchange, Story, collect_action_effects

MAX_TEST_CASES = 4000
MAX_REQUESTS_PER_FORM = 8
# An intent with one of these acts can start a topic.
_TOPIC_ACTS = (DialogueAct.QUESTION, DialogueAct.OTHER, DialogueAct.UNKNOWN)
# The states that these scenarios reach are not explored further.
_FINAL_SCENARIOS = (Scenario.AFTER_DIGRESSION, Scenario.OUT_OF_CONTEXT, Scenario.REPEATED_REQUEST)


class IntentContext(NamedTuple):
    """An occurrence of an intent in a story or a rule."""

    previous_action: str | None
    in_form: bool
    intent: str


class ConversationExplorer:
    """Generates and runs test cases. Each newly reached state adds cases to the queue."""

    def __init__(
        self,
        simulator: ConversationSimulator,
        catalog: MessageCatalog,
        response_texts: Mapping[str, Sequence[str]],
        intent_contexts: Sequence[IntentContext],
        index: DialogueActIndex | None,
    ) -> None:
        """`index` is that of the trained MTRLPolicy, or None if the bot has no action mask."""
        self._simulator = simulator
        self._catalog = catalog
        self._index = index
        # The responses with a question mark or buttons.
        self._interrogative_actions = {
            action for action, texts in response_texts.items() if any(map(has_question_mark, texts))
        }
        self._intent_counts = Counter(context.intent for context in intent_contexts)
        self._intents_by_context = defaultdict(set)
        for previous_action, in_form, intent in intent_contexts:
            self._intents_by_context[previous_action, in_form].add(intent)
        self._queue: deque[TestCase] = deque()
        self._visited_keys: set[tuple] = set()
        self._successful_openings: list[TurnOutcome] = []
        # The story steps that reply to a question and did not fail.
        self._successful_replies: list[TestCase] = []

    @property
    def skipped_count(self) -> int:
        """The number of queued cases that `explore` did not run."""
        return len(self._queue)

    def explore(
        self, stories: Sequence[Story], probes: Sequence[Probe], progress_bar: tqdm
    ) -> list[TestResult]:
        """Run up to `MAX_TEST_CASES` cases, those closest to the stories first."""
        self._queue += self._iter_opening_cases()
        for story in sorted(stories, key=len):
            self._enqueue_story(story)
        results = self._run_queue(MAX_TEST_CASES, progress_bar)
        self._queue += self._iter_digression_cases()
        self._queue += self._iter_probe_cases(probes)
        return results + self._run_queue(MAX_TEST_CASES - len(results), progress_bar)

    def _run_queue(self, max_cases: int, progress_bar: tqdm) -> list[TestResult]:
        results: list[TestResult] = []
        while self._queue and len(results) < max_cases:
            progress_bar.total = progress_bar.n + len(self._queue)
            case = self._queue.popleft()
            outcome = self._simulator.simulate_turn(case.state, case.message, case.story_effects)
            progress_bar.update()
            results.append(TestResult(case, outcome))
            if outcome.failure:
                continue
            if case.scenario is Scenario.OPENING:
                self._successful_openings.append(outcome)
            if case.scenario is Scenario.STORY_STEP and case.prompt:
                self._successful_replies.append(case)
            if case.scenario is Scenario.STORY_STEP and self._is_guarded_request(outcome):
                self._queue.append(TestCase(Scenario.REPEATED_REQUEST, outcome.after, case.message))
            if case.scenario not in _FINAL_SCENARIOS:
                self._expand_state(outcome.after)
        return results

    def _is_guarded_request(self, outcome: TurnOutcome) -> bool:
        """Return whether `outcome` is a mid-story request that runs a guarded action."""
        if not (self._index and outcome.before.turns and self._is_request(outcome.message.intent)):
            return False
        actions = outcome.after.last_actions
        is_guarded = not self._index.guarded_actions.isdisjoint(actions)
        return is_guarded and self._mark_visited("repetition", outcome.message.intent, actions)

    def _mark_visited(self, *key: Hashable) -> bool:
        """Mark `key` as visited, and return whether this is its first visit."""
        is_first_visit = key not in self._visited_keys
        self._visited_keys.add(key)
        return is_first_visit

    def _iter_opening_cases(self) -> Iterator[TestCase]:
        state = self._simulator.create_initial_state()
        for intent in self._catalog.dialogue_acts:
            for message in self._catalog.get_variants(intent):
                yield TestCase(Scenario.OPENING, state, message)
        yield TestCase(Scenario.RESPONSE_CHECK, state, SimulatedMessage(NLU_FALLBACK_INTENT))

    def _enqueue_story(self, story: Story) -> None:
        """Enqueue the steps of `story` that are outside forms, and the alternatives to them.

        A story omits the slot that a form requests, so only simulation reaches states in a form.
        """
        state = self._simulator.create_initial_state()
        in_form = False
        for exchange in story:
            if not in_form:
                self._queue += self._iter_story_step_cases(state, exchange)
                self._queue += self._iter_alternative_replies(state, exchange.intent)
            state = self._simulator.apply_exchange(state, exchange)
            in_form = exchange.in_form
            if not in_form:
                self._expand_state(state)

    def _iter_story_step_cases(
        self, state: ConversationState, exchange: Exchange
    ) -> Iterator[TestCase]:
        """Yield the step, and the same step without entities if those are optional."""
        message = self._catalog.create_story_message(exchange.message_events)
        entity_names = tuple(sorted(entity["entity"] for entity in message.entities))
        step_key = (state.last_actions, exchange.intent, entity_names, tuple(exchange.actions))
        if not self._mark_visited("story step", step_key):
            return
        case = TestCase(
            Scenario.STORY_STEP,
            state._replace(story_name=exchange.story_name),
            message,
            collect_action_effects([exchange.events]),
            self._find_question(state),
        )
        yield case
        simplest_message = self._catalog.get_simplest_message(exchange.intent)
        has_several_variants = len(self._catalog.get_variants(exchange.intent)) > 1
        if state.turns and has_several_variants and not simplest_message.entities:
            yield case._replace(scenario=Scenario.RESPONSE_CHECK, message=simplest_message)

    def _expand_state(self, state: ConversationState) -> None:
        """Enqueue the form answers, buttons and yes/no replies that `state` makes possible."""
        form = state.active_form
        if state.is_requesting_slot:
            if self._mark_visited("slot request", form, state.requested_slot):
                self._queue += self._iter_form_cases(state)
        elif form and self._mark_visited("interrupted form", form, state.last_action):
            for intent in sorted(self._get_next_intents(state)):
                message = self._catalog.get_simplest_message(intent)
                self._queue.append(TestCase(Scenario.RESPONSE_CHECK, state, message))

        if self._mark_visited("buttons", form, state.buttons):
            for response, payload in state.buttons:
                if button_message := parse_button_payload(payload):
                    case = TestCase(Scenario.BUTTON, state, button_message, prompt=response)
                    self._queue.append(case)

        question = None if state.is_requesting_slot else self._find_question(state)
        if (
            question
            and self._mark_visited("question", question, form)
            and self._expects_affirmation(state)
        ):
            self._queue += self._iter_yes_no_cases(state, question)

    def _get_next_intents(self, state: ConversationState) -> set[str]:
        """Return the intents that follow the last action of `state` in a story or a rule."""
        if not state.last_actions:
            return set()
        return self._intents_by_context[state.last_action, bool(state.active_form)]

    def _accepts_affirmation(self, state: ConversationState) -> bool:
        next_acts = map(self._catalog.dialogue_acts.get, self._get_next_intents(state))
        return DialogueAct.AFFIRM in next_acts

    def _expects_affirmation(self, state: ConversationState) -> bool:
        """Return whether the stories have a yes in `state`, or a no and no other answer."""
        if self._accepts_affirmation(state):
            return True
        next_acts = set(map(self._catalog.dialogue_acts.get, self._get_next_intents(state)))
        return (
            next_acts == {DialogueAct.NEGATE}
            and state.last_action in self._interrogative_actions
            and not state.buttons
        )

    def _is_request(self, intent: str) -> bool:
        return self._catalog.dialogue_acts.get(intent) in _TOPIC_ACTS

    def _find_question(self, state: ConversationState) -> str | None:
        """Return the last turn's question, identified by a question mark or by its replies."""
        for action in reversed(state.last_actions):
            if action in self._interrogative_actions:
                return action
        awaits_reply = self._index and state.last_action in self._index.question_prompts
        return state.last_action if awaits_reply or self._accepts_affirmation(state) else None

    def _iter_alternative_replies(
        self, state: ConversationState, story_intent: str
    ) -> Iterator[TestCase]:
        """Yield both a yes and a no, if `story_intent` is either one and follows a question."""
        question = self._find_question(state)
        dialogue_act = self._catalog.dialogue_acts.get(story_intent)
        if not question or dialogue_act not in (DialogueAct.AFFIRM, DialogueAct.NEGATE):
            return
        previous_intents = (turn.message.intent for turn in reversed(state.turns))
        last_request = next(filter(self._is_request, previous_intents), None)
        if self._mark_visited("reply", question, last_request):
            yield from self._iter_yes_no_cases(state, question)

    def _iter_yes_no_cases(self, state: ConversationState, question: str) -> Iterator[TestCase]:
        """Yield a no, and a yes if one is expected. The stories' intents here are preferred."""
        next_intents = self._get_next_intents(state)
        affirm_acts = [DialogueAct.AFFIRM] if self._expects_affirmation(state) else []
        for dialogue_act in (*affirm_acts, DialogueAct.NEGATE):
            if intents := self._catalog.get_intents(dialogue_act):
                intent = max(
                    intents, key=lambda name: (name in next_intents, self._intent_counts[name])
                )
                message = self._catalog.get_simplest_message(intent)
                yield TestCase(Scenario.YES_OR_NO, state, message, prompt=question)

    def _iter_form_cases(self, state: ConversationState) -> Iterator[TestCase]:
        """Yield answers for the requested slot and, once per form, exits and interruptions."""
        catalog = self._catalog
        for message in catalog.iter_slot_answers(str(state.requested_slot)):
            yield TestCase(Scenario.FORM_ANSWER, state, message)
        if not self._mark_visited("form", state.active_form):
            return
        exit_intents = [
            *catalog.get_intents(DialogueAct.STOP),
            *catalog.get_intents(DialogueAct.GOODBYE)[:1],
            *catalog.get_intents(DialogueAct.NEGATE)[:1],
            *sorted(self._get_next_intents(state) & catalog.dialogue_acts.keys()),
        ]
        for intent in dict.fromkeys(exit_intents):
            yield TestCase(Scenario.FORM_EXIT, state, catalog.get_simplest_message(intent))
        handled_intents = [
            state.turns[0].message.intent,
            *(opening.message.intent for opening in self._successful_openings),
        ]
        requests = [
            intent
            for intent in dict.fromkeys(handled_intents)
            if intent not in exit_intents and self._is_request(intent)
        ]
        stride = len(requests) // MAX_REQUESTS_PER_FORM + 1
        for intent in requests[::stride]:
            yield TestCase(Scenario.FORM_INTERRUPTION, state, catalog.get_simplest_message(intent))

    def _iter_digression_cases(self) -> Iterator[TestCase]:
        """Yield a reply to each question, with a digression between the question and the reply."""
        digression = next(filter(self._is_digression, self._successful_openings), None)
        if digression is None:
            return
        for case in self._successful_replies:
            is_reply = self._catalog.dialogue_acts.get(case.message.intent) in REPLY_ACTS
            if not is_reply or self._expires_after_digression(case):
                continue
            if self._mark_visited("digression", case.prompt):
                outcome = self._simulator.simulate_turn(case.state, digression.message)
                if not outcome.failure:
                    yield case._replace(scenario=Scenario.AFTER_DIGRESSION, state=outcome.after)

    def _expires_after_digression(self, case: TestCase) -> bool:
        """Return whether `case` is a yes to a prompt that MTRLPolicy does not repeat.

        After a digression, a fallback is the correct reaction to such a yes.
        """
        return (
            self._index is not None
            and case.message.intent in self._index.consent_intents
            and case.prompt not in self._index.repeated_prompts
        )

    def _is_digression(self, opening: TurnOutcome) -> bool:
        """Return whether `opening` is a request that only gets responses and has no follow-up."""
        return (
            self._is_request(opening.message.intent)
            and not opening.message.entities
            and opening.after.last_actions == opening.after.responses
            and not self._find_question(opening.after)
            and not self._get_next_intents(opening.after)
        )

    def _iter_probe_cases(self, probes: Sequence[Probe]) -> Iterator[TestCase]:
        for probe in probes:
            if not probe.expected_action:
                continue
            state = self._simulator.create_initial_state()
            for exchange in probe.history:
                state = self._simulator.apply_exchange(state, exchange)
            message = self._catalog.create_story_message(probe.message_events)
            yield TestCase(Scenario.OUT_OF_CONTEXT, state, message)
