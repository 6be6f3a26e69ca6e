"""Conversion of a Rasa tracker to a `Dialogue`.

Training and inference both use this reader, so their inputs cannot diverge. It produces the states
that TEDPolicy receives, but recomputes the features of a slot only when the slot changes.
"""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.core import constants
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActiveLoop, Event, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.responses.delexicalization import delexicalize_events
from rasa_mtrl.components.trackers.events import entities_to_spans, get_event_type
from rasa_mtrl.components.trackers.repair_events import collapse_reruns
from rasa_mtrl.components.trackers.reverted_events import RevertedExchange, find_reverted_exchanges
from rasa_mtrl.constants import (
    ACTIVE_LOOP_PREFIX,
    MAX_MESSAGE_LENGTH,
    NLU_FALLBACK_INTENT,
    RESERVED_SLOTS,
    UNKNOWN_LABEL,
    UTTERANCE_SLOT,
)
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, SlotState, Turn, encode_intent_label
from rasa_mtrl.dialogue_acts import DIALOGUE_ACT_KEY

# About 250 turns. Older events contribute only the slot values and the active form.
MAX_EVENTS = 1280
# `tracker.applied_events()` is slow, and drops events only if one of these types is present.
REVERTING_EVENT_TYPES = {"restart", "session_started", "undo", "rewind", "active_loop"}


class _PendingMessage:
    """A user message and the changes that later events make to it. The event is not mutated."""

    __slots__ = ("entities", "event", "is_end_to_end")

    def __init__(self, event: UserUttered) -> None:
        self.event = event
        self.entities = event.entities
        self.is_end_to_end = False


class TrackerReader:
    """Converts the trackers and event lists of one domain to `Dialogue` objects."""

    def __init__(
        self,
        domain: Domain,
        rule_only_data: Mapping[str, Any] | None = None,
        *,
        use_templates: bool = True,
    ) -> None:
        """Create a reader that hides the slots and forms in `rule_only_data` from the state.

        If `use_templates` is true, bot utterances are delexicalized. Otherwise they are unchanged.
        """
        self.domain = domain
        self.rule_only_data = rule_only_data
        has_utterance_slot = any(slot.name == UTTERANCE_SLOT for slot in domain.slots)
        self._use_templates = use_templates and has_utterance_slot
        rule_only_data = rule_only_data or {}
        rule_only_slots = rule_only_data.get(constants.RULE_ONLY_SLOTS, ())
        self._rule_only_loops = rule_only_data.get(constants.RULE_ONLY_LOOPS, ())
        self._slots = {
            slot.name: copy.copy(slot)
            for slot in domain.slots
            if slot.has_features() and slot.name not in rule_only_slots
        }
        self._initial_features = {
            name: self._featurize_slot(name, slot.initial_value)
            for name, slot in self._slots.items()
        }
        self._slots_by_entity: dict[str | None, set[str]] = defaultdict(set)
        for name, slot in self._slots.items():
            for mapping in slot.mappings:
                self._slots_by_entity[mapping.get("entity")].add(name)

    def read_tracker(
        self, tracker: DialogueStateTracker, pending_events: Sequence[Event] = ()
    ) -> Dialogue:
        """Return the dialogue of `tracker`, limited to its last `MAX_EVENTS` events.

        `pending_events` are not in the tracker yet, but will be applied before the next action.
        """
        if len(tracker.events) <= MAX_EVENTS:
            events, applied_events, older_events = tracker.events, tracker.applied_events(), []
        else:
            events, applied_events = _get_recent_events(tracker)
            older_events = self._restore_older_slots(tracker, applied_events)
        applied_events = collapse_reruns(applied_events, self.domain.forms)
        reverted_turns = {}
        if len(applied_events) < len(events):
            exchanges = find_reverted_exchanges(events, applied_events, self.domain.forms)
            reverted_turns = {
                len(older_events) + index: self._create_reverted_turns(exchanges[index])
                for index in exchanges
            }
        all_events = [*older_events, *applied_events, *pending_events]
        return self.read_events(tracker.sender_id, all_events, reverted_turns)

    def read_events(
        self,
        name: str,
        applied_events: Sequence[Event],
        reverted_turns: Mapping[int, tuple[Turn, ...]] | None = None,
    ) -> Dialogue:
        """Return the dialogue of `applied_events`.

        Its last turn is a system turn without a label, which stands for the action to predict.
        `reverted_turns` are keyed by the index of the event that follows them.
        """
        reverted_turns = reverted_turns or {}
        turns: list[Turn] = []
        rule_turns: list[Turn] = []
        slot_features = {
            slot: features for slot, features in self._initial_features.items() if features
        }
        # Cached sorted items of `slot_features`, reset to None when those change.
        state: SlotState | None = None
        message = active_loop = previous_action = None
        is_rule_turn = False
        # Collects what the events before the next action say about its turn.
        next_turn = Turn(SYSTEM, None)
        # The slots that the entities of the pending message fill.
        entity_slots: set[str] = set()

        def append_step(action_turn: Turn, is_hidden: bool) -> None:
            step = [self._create_user_turn(message), action_turn] if message else [action_turn]
            if is_hidden:
                rule_turns.extend(step)
                return
            if rule_turns:
                step[0].rule_turns = tuple(rule_turns)
                rule_turns.clear()
            turns.extend(step)

        if self._use_templates:
            applied_events = delexicalize_events(applied_events)
        for index, event in enumerate(applied_events):
            if index in reverted_turns:
                next_turn.reverted_turns += reverted_turns[index]
            event_type = get_event_type(event.__class__)
            if next_turn.follows_empty_action and _is_action_output(event, event_type):
                next_turn.follows_empty_action = False
            if event_type == "action":
                # An action that no policy predicted inherits the flag of the preceding action.
                if not next_turn.is_followup and previous_action != active_loop:
                    is_rule_turn = event.hide_rule_turn
                previous_action = event.action_name or event.action_text
                if previous_action == constants.ACTION_UNLIKELY_INTENT_NAME:
                    continue
                state = state or tuple(sorted(slot_features.items()))
                next_turn.label = previous_action
                next_turn.state = state
                next_turn.active_form = active_loop
                next_turn.is_predictable = not event.unpredictable
                append_step(next_turn, is_rule_turn)
                next_turn = Turn(SYSTEM, None, follows_empty_action=True)
                message = None
                entity_slots = set()
            elif event_type == "user":
                message = _PendingMessage(event)
                next_turn.is_followup = False
                entity_slots = self._get_entity_slots(event.entities)
            elif event_type == "slot":
                if event.key == UTTERANCE_SLOT:
                    next_turn.text = str(event.value) if event.value else None
                elif event.key in self._slots:
                    slot_features[event.key] = self._featurize_slot(event.key, event.value)
                    state = None
                    if event.key in entity_slots:
                        entity_slots.remove(event.key)
                    else:
                        next_turn.updated_slots += (event.key,)
            elif event_type == "active_loop":
                slot_features.pop(f"{ACTIVE_LOOP_PREFIX}{active_loop}", None)
                active_loop = event.name
                if active_loop and active_loop not in self._rule_only_loops:
                    slot_features[f"{ACTIVE_LOOP_PREFIX}{active_loop}"] = (1.0,)
                state = None
            elif event_type == "reset_slots":
                slot_features |= self._initial_features
                state = None
            elif event_type == "followup":
                next_turn.is_followup = True
            elif event_type == "user_featurization" and message:
                message.is_end_to_end = event.use_text_for_featurization
            elif event_type == "entities" and message:
                message.entities = message.entities + event.entities
        # A pending utterance is omitted: `rasa test core` sets it before the action to predict, so
        # it would leak the label.
        next_turn.text = None
        next_turn.state = state or tuple(sorted(slot_features.items()))
        next_turn.active_form = active_loop
        next_turn.reverted_turns += reverted_turns.get(len(applied_events), ())
        append_step(next_turn, False)
        return Dialogue(name, turns)

    def _restore_older_slots(
        self, tracker: DialogueStateTracker, recent_events: Sequence[Event]
    ) -> list[Event]:
        """Return events that set the slots which `recent_events` do not change."""
        changed_slots = {
            event.key for event in recent_events if get_event_type(event.__class__) == "slot"
        }
        return [
            SlotSet(name, tracker.get_slot(name))
            for name in self._slots
            if name not in changed_slots
        ]

    def _get_entity_slots(self, entities: Sequence[Mapping[str, Any]]) -> set[str]:
        """Return the featurized slots that have a mapping from one of `entities`."""
        names = (entity["entity"] for entity in entities if "entity" in entity)
        return {slot for name in names for slot in self._slots_by_entity.get(name, ())}

    def _create_reverted_turns(self, exchanges: Sequence[RevertedExchange]) -> tuple[Turn, ...]:
        turns = []
        for exchange in exchanges:
            if exchange.message:
                turns.append(self._create_user_turn(_PendingMessage(exchange.message)))
            else:
                turns.append(Turn(USER, NLU_FALLBACK_INTENT))
            turns += [Turn(SYSTEM, action) for action in exchange.actions]
        return tuple(turns)

    def _featurize_slot(self, name: str, value: Any) -> tuple[float, ...]:
        """Return Rasa's features for a slot value, or an empty tuple if all are zero."""
        slot = self._slots[name]
        slot.value = value
        features = slot.as_feature()
        return tuple(features) if any(features) else ()

    def _create_user_turn(self, message: _PendingMessage) -> Turn:
        event = message.event
        intent = event.intent.get("name")
        text = event.text
        if text and _is_payload(event):
            text = None
        elif text and len(text) > MAX_MESSAGE_LENGTH:
            return Turn(USER, intent if intent == NLU_FALLBACK_INTENT else UNKNOWN_LABEL)
        if message.is_end_to_end or (event.text and not intent):
            return Turn(USER, None, event.text, spans=entities_to_spans(message.entities))
        turn = Turn(USER, intent and encode_intent_label(intent), text)
        turn.dialogue_act = (event.parse_data.get(DIALOGUE_ACT_KEY) or {}).get("name")
        confidence = event.intent.get("confidence")
        if confidence is not None:
            turn.confidence = confidence
        if message.entities:
            turn.spans = entities_to_spans(message.entities) if text else ()
            turn.entities = self._get_entity_names(intent, message.entities)
        return turn

    def _get_entity_names(
        self, intent: str, entities: Sequence[Mapping[str, Any]]
    ) -> tuple[str, ...]:
        """Return the entity, role and group names that the domain featurizes for `intent`."""
        names = {entity["entity"] for entity in entities if "entity" in entity}
        names |= {
            f"{entity['entity']}{constants.ENTITY_LABEL_SEPARATOR}{entity[key]}"
            for entity in entities
            for key in ("role", "group")
            if key in entity
        }
        used_entities = self.domain.intent_config(intent).get("used_entities", names)
        return tuple(sorted(names.intersection(used_entities)))


def _get_recent_events(tracker: DialogueStateTracker) -> tuple[list[Event], list[Event]]:
    """Return the last `MAX_EVENTS` events of `tracker`, and those of them that are applied."""
    truncated = copy.copy(tracker)
    truncated.events = list(islice(tracker.events, len(tracker.events) - MAX_EVENTS, None))
    event_types = set(map(get_event_type, {event.__class__ for event in truncated.events}))
    if "active_loop" not in event_types and tracker.active_loop_name:
        truncated.events.insert(0, ActiveLoop(tracker.active_loop_name))
        event_types.add("active_loop")
    if event_types & REVERTING_EVENT_TYPES:
        return truncated.events, truncated.applied_events()
    return truncated.events, truncated.events


def _is_action_output(event: Event, event_type: str) -> bool:
    """Return false for an action, and for an event that a policy adds before the next action."""
    if event_type == "slot":
        return event.key not in RESERVED_SLOTS
    return event_type not in ("action", "loop_interrupted")


def _is_payload(event: UserUttered) -> bool:
    """Return whether the text is a `/intent` payload or comes from an external trigger."""
    if event.text.lstrip().startswith(INTENT_MESSAGE_PREFIX):
        return True
    return bool(event.metadata.get(constants.IS_EXTERNAL))
