"""Probes: conversations that deviate from a written story by one step, with the expected action.

Probes are generated without the action mask, so they can test it. They share only the dialogue
acts of the intents with it.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import AllSlotsReset, Event, UserUttered
from rasa.shared.core.training_data.structures import RuleStep, StoryGraph
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.components.trackers.metadata import get_response_texts
from rasa_mtrl.dialogue_acts import REPLY_ACTS, DialogueAct
from rasa_mtrl.text.clauses import has_question_mark
from rasa_mtrl.tools.project.story_events import (
    Exchange,
    Story,
    get_story_events,
    get_story_signature,
)

# The probe categories. These strings are keys in the results.json of `rasa-mtrl compare`.
OUT_OF_CONTEXT_REQUEST = "a request out of place"
REPEATED_REQUEST = "a request made twice"
UNPROMPTED_YES_NO = "a yes or no to nothing"
CONSECUTIVE_STORIES = "a story after another"

MAX_REQUESTS_PER_PREFIX = 5
# A yes or no is unprompted if none of this many preceding exchanges can contain a question.
QUESTION_LOOKBACK = 4
# An intent with one of these acts can be a reply. None stands for an intent that is not probed.
_POSSIBLE_REPLY_ACTS = (*REPLY_ACTS, DialogueAct.UNKNOWN, None)


class Probe(NamedTuple):
    """A dialogue history, the next user message, and the action that should follow."""

    category: str
    history: Story
    # The `UserUttered` event and its slot events.
    message_events: list[Event]
    # None if the bot should not act on the message.
    expected_action: str | None
    # The story that the probe is derived from. Probes of one story are not independent samples.
    story_index: int = 0
    # The questions of `history`. Asking one again is as correct as not acting on the message.
    repeatable_questions: tuple[str, ...] = ()

    @property
    def intents(self) -> list[str]:
        """The intents of the history, followed by the intent of the message."""
        return [*(exchange.intent for exchange in self.history), self.message_events[0].intent_name]

    @property
    def events(self) -> list[Event]:
        """The events of a tracker that ends with the message."""
        return get_story_events(self.history) + self.message_events


def generate_probes(
    importer: TrainingDataImporter,
    stories: Sequence[Story],
    intent_acts: Mapping[str, DialogueAct],
    max_per_category: int = 150,
) -> list[Probe]:
    """Return a deterministic sample of the probes for `stories`, grouped by category."""
    rng = random.Random(0)
    story_intents = {exchange.intent for story in stories for exchange in story}
    probed_intents = story_intents - _collect_rule_intents(importer.get_stories())
    dialogue_acts = {
        intent: dialogue_act
        for intent, dialogue_act in intent_acts.items()
        if intent in probed_intents
    }
    probes_by_category = defaultdict(list)
    for probe in _ProbeGenerator(stories, dialogue_acts, importer.get_domain(), rng).iter_probes():
        probes_by_category[probe.category].append(probe)
    sampled_probes = []
    for probes in probes_by_category.values():
        sampled_probes += rng.sample(probes, min(len(probes), max_per_category))
    return sampled_probes


def _collect_rule_intents(graph: StoryGraph) -> set[str]:
    return {
        event.intent_name
        for step in graph.story_steps
        if isinstance(step, RuleStep)
        for event in step.events
        if isinstance(event, UserUttered)
    }


class _ProbeGenerator:
    def __init__(
        self,
        stories: Sequence[Story],
        dialogue_acts: dict[str, DialogueAct],
        domain: Domain,
        rng: random.Random,
    ) -> None:
        """`dialogue_acts` holds only the intents that may be probed."""
        self._stories = stories
        self._dialogue_acts = dialogue_acts
        self._rng = rng
        self._response_texts = get_response_texts(domain)
        self._opening_intents = {story[0].intent for story in stories}
        # The intents that follow each sequence of actions.
        self._next_intents: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for story in stories:
            for exchange, next_exchange in pairwise(story):
                self._next_intents[tuple(exchange.actions)].add(next_exchange.intent)
        self._requests = self._find_requests()
        self._request_exchanges = list(self._requests.values())
        self._yes_no_replies = sorted(
            intent
            for intent, dialogue_act in dialogue_acts.items()
            if dialogue_act in (DialogueAct.AFFIRM, DialogueAct.NEGATE)
            and intent not in self._opening_intents
        )

    def iter_probes(self) -> Iterator[Probe]:
        finished_stories = [story for story in self._stories if not story[-1].in_form]
        seen_signatures = set()
        for story_index, story in enumerate(self._stories):
            probes: list[Probe] = []
            if finished_stories:
                probes += self._iter_consecutive_probes(self._rng.choice(finished_stories), story)
            for length, exchange in enumerate(story, start=1):
                if exchange.in_form:
                    continue
                prefix = story[:length]
                signature = get_story_signature(prefix)
                if signature not in seen_signatures:
                    seen_signatures.add(signature)
                    probes += self._iter_request_probes(prefix)
                    probes += self._iter_unprompted_reply_probes(prefix)
            yield from (probe._replace(story_index=story_index) for probe in probes)

    def _find_requests(self) -> dict[str, Exchange]:
        """Return the context-independent requests, by intent.

        Such a request opens a story, sets no slot, and has the same first action in every story.
        """
        first_actions = defaultdict(set)
        for story in self._stories:
            for exchange in story:
                first_actions[exchange.intent].add(exchange.actions[0])
        return {
            opening.intent: opening
            for opening in map(self._get_opening_exchange, self._stories)
            if len(first_actions[opening.intent]) == 1
            and len(opening.message_events) == 1
            and self._dialogue_acts.get(opening.intent) not in (None, *REPLY_ACTS)
        }

    def _get_opening_exchange(self, story: Story) -> Exchange:
        """Return the first exchange, or the second one if the first is a greeting."""
        starts_with_greeting = self._dialogue_acts.get(story[0].intent) is DialogueAct.GREETING
        return story[1] if starts_with_greeting and len(story) > 1 else story[0]

    def _iter_request_probes(self, history: Story) -> Iterator[Probe]:
        requests = self._request_exchanges
        for request in self._rng.sample(requests, min(len(requests), MAX_REQUESTS_PER_PREFIX)):
            if self._is_unseen_after(history, request.intent):
                yield _create_probe(OUT_OF_CONTEXT_REQUEST, history, request)
        if last_request := self._requests.get(history[-1].intent):
            yield _create_probe(REPEATED_REQUEST, history, last_request)

    def _iter_unprompted_reply_probes(self, history: Story) -> Iterator[Probe]:
        if any(map(self._can_contain_question, history[-QUESTION_LOOKBACK:])):
            return
        questions = {
            action
            for exchange in filter(self._can_contain_question, history)
            for action in exchange.actions
            if self._has_question_mark(action) or action == exchange.actions[-2:][0]
        }
        # A custom action must not run again.
        repeatable_questions = tuple(sorted(questions & self._response_texts.keys()))
        for intent in self._yes_no_replies:
            message = UserUttered(f"/{intent}", {"name": intent, "confidence": 1.0})
            yield Probe(
                UNPROMPTED_YES_NO,
                history,
                [message],
                None,
                repeatable_questions=repeatable_questions,
            )

    def _iter_consecutive_probes(self, previous_story: Story, story: Story) -> Iterator[Probe]:
        """Yield the steps of `story` as they follow `previous_story` and a reset of all slots."""
        first_intent = story[0].intent
        if first_intent not in self._requests:
            return
        if not self._is_unseen_after(previous_story, first_intent):
            return
        *earlier_exchanges, last_exchange = previous_story
        *earlier_events, listen_event = last_exchange.events
        reset_exchange = last_exchange._replace(
            events=[*earlier_events, AllSlotsReset(), listen_event]
        )
        for index, exchange in enumerate(story):
            starts_in_form = index > 0 and story[index - 1].in_form
            if exchange.intent in self._dialogue_acts and not starts_in_form:
                history = [*earlier_exchanges, reset_exchange, *story[:index]]
                yield _create_probe(CONSECUTIVE_STORIES, history, exchange)

    def _is_unseen_after(self, history: Story, intent: str) -> bool:
        """Return whether no story has `intent` after the last actions of `history`."""
        return intent not in self._next_intents[tuple(history[-1].actions)]

    def _can_contain_question(self, exchange: Exchange) -> bool:
        """Return whether an action has a question mark, or a story may continue with a reply."""
        next_acts = map(self._dialogue_acts.get, self._next_intents[tuple(exchange.actions)])
        if any(act in _POSSIBLE_REPLY_ACTS for act in next_acts):
            return True
        return any(map(self._has_question_mark, exchange.actions))

    def _has_question_mark(self, action: str) -> bool:
        """Return whether `action` is a response with a question mark or buttons."""
        return any(map(has_question_mark, self._response_texts.get(action, ())))


def _create_probe(category: str, history: Story, next_exchange: Exchange) -> Probe:
    return Probe(category, history, next_exchange.message_events, next_exchange.actions[0])
