"""Stories as sequences of exchanges, each of which holds its Rasa events."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from rasa.shared.core.constants import SHOULD_NOT_BE_SET
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, ActiveLoop, Event, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.structures import StoryGraph

from rasa_mtrl.components.trackers.stories import generate_story_trackers
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import split_exchanges


class Exchange(NamedTuple):
    """One user message and the bot's reaction to it."""

    intent: str
    # From the `UserUttered` event through `action_listen`.
    events: list[Event]
    # The last one is `action_listen`.
    actions: list[str]
    # Whether a form is active after the exchange.
    in_form: bool
    story_name: str

    @property
    def message_events(self) -> list[Event]:
        """The `UserUttered` event and the slot events that precede the first action."""
        return list(takewhile(lambda event: not isinstance(event, ActionExecuted), self.events))


Story = list[Exchange]


def extract_stories(graph: StoryGraph, domain: Domain) -> list[Story]:
    """Return the stories of `graph`, sorted because Rasa's order depends on random IDs."""
    stories = filter(None, map(_extract_story, generate_story_trackers(graph, domain)))
    return sorted(stories, key=lambda story: (get_story_signature(story), story[0].story_name))


def get_story_events(story: Sequence[Exchange]) -> list[Event]:
    """Return the events of a tracker that holds `story`."""
    events = (event for exchange in story for event in exchange.events)
    return [ActionExecuted(ACTION_LISTEN), *events]


def get_story_signature(story: Story) -> str:
    """Return a sortable key made of the intent, actions and event count of each exchange."""
    return repr([(exchange.intent, exchange.actions, len(exchange.events)) for exchange in story])


def collect_action_effects(step_events: Iterable[Sequence[Event]]) -> dict[str, list[Event]]:
    """Return the slot and loop events that follow the first occurrence of each action."""
    effects: dict[str, list[Event]] = {}
    for events in step_events:
        current_effects: list[Event] = []
        for event in events:
            if isinstance(event, ActionExecuted | UserUttered):
                current_effects = []
                if isinstance(event, ActionExecuted) and event.action_name:
                    effects.setdefault(event.action_name, current_effects)
            elif isinstance(event, SlotSet):
                current_effects.append(SlotSet(event.key, restore_none(event.value)))
            elif isinstance(event, ActiveLoop):
                current_effects.append(ActiveLoop(restore_none(event.name)))
    return effects


def restore_none(value: Any) -> Any:
    """Undo Rasa's training, which replaces each None in a rule with `SHOULD_NOT_BE_SET`."""
    return None if value == SHOULD_NOT_BE_SET else value


def _extract_story(tracker: DialogueStateTracker) -> Story:
    """Return the exchanges before the first end-to-end message or incomplete exchange.

    The result is empty unless the story starts with a user message.
    """
    events = list(tracker.events)
    # The first event of a story tracker is `action_listen`.
    if len(events) < 2 or _is_user_message(events[0]) or not _is_user_message(events[1]):
        return []
    story = []
    in_form = False
    for exchange_events in split_exchanges(events[1:], _is_user_message):
        intent = exchange_events[0].intent_name
        actions = [
            event.action_name or event.action_text
            for event in exchange_events
            if isinstance(event, ActionExecuted)
        ]
        if not intent or actions[-1:] != [ACTION_LISTEN]:
            break
        for event in exchange_events:
            if isinstance(event, ActiveLoop):
                in_form = bool(event.name)
        story.append(Exchange(intent, exchange_events, actions, in_form, tracker.sender_id))
    return story


def _is_user_message(event: Event) -> bool:
    return isinstance(event, UserUttered)
