"""The slot requests of the bot's last turn, from the active form, action names and the stories."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rasa.shared.core import events
from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.domain import Domain
from rasa.shared.core.slots import BooleanSlot, CategoricalSlot, FloatSlot, Slot
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.messages.domain_values import get_categorical_values
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import encode_intent_label
from rasa_mtrl.features.entity_tags import EntityLabel
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest
from rasa_mtrl.text.matching import find_phrase_spans, get_value_key

# The intent, entity, role and group of a story message that supplies a value after an action.
StoryAnswer = Sequence[Any]

_ASK_ACTION_PATTERN = re.compile(r"(?:utter|action)_ask_(.+)")


def get_slot_requests(
    tracker: DialogueStateTracker,
    actions: Sequence[str],
    story_answers: Mapping[str, Sequence[StoryAnswer]],
) -> list[SlotRequest]:
    """Return the entities that the bot has just asked for with its last `actions`.

    These come from the active form's requested slot, if there is one. Otherwise they come from the
    last turn's `utter_ask_<slot>` and `action_ask_<slot>` actions, and from the `story_answers`
    (keyed by action) to the action that ends the turn.
    """
    active_form = tracker.active_loop_name
    if active_form and (slot := _get_requested_slot(tracker)):
        return list(_iter_mapping_requests(slot, active_form, ()))
    requests: list[SlotRequest] = []
    for action in actions:
        answers = story_answers.get(action, ())
        if slot := _get_slot_of_ask_action(tracker, action):
            intents = tuple(intent for intent, *_ in answers)
            requests += _iter_mapping_requests(slot, active_form, intents)
        elif action == actions[-1]:
            requests += _iter_story_requests(tracker, answers)
    return list(dict.fromkeys(requests))


def collect_domain_requests(domain: Domain) -> dict[str, list[SlotRequest]]:
    """Return the requests that each form and `utter_ask_<slot>` action of `domain` can make."""
    slots = {slot.name: slot for slot in domain.slots}
    # Each item has an action, a slot that it asks for, and the form that is then active.
    questions: list[tuple[str, str, str | None]] = [
        (form, name, form)
        for form in domain.form_names
        for name in domain.required_slots_for_form(form)
    ]
    for action in domain.action_names_or_texts:
        if match := _ASK_ACTION_PATTERN.fullmatch(action):
            questions += [(action, match[1], form) for form in (None, *domain.form_names)]
    requests_by_action: dict[str, set[SlotRequest]] = defaultdict(set)
    for action, name, form in questions:
        if name in slots:
            requests_by_action[action].update(_iter_mapping_requests(slots[name], form, ()))
    return {action: sorted(requests, key=repr) for action, requests in requests_by_action.items()}


def collect_slot_labels(tracker: DialogueStateTracker) -> dict[str, EntityLabel]:
    """Return the label that fills each slot with a role or a group, keyed by the slot's value."""
    return {
        get_value_key(value): label
        for value, label in _iter_filled_labels(tracker)
        if isinstance(value, str) and any(label[1:])
    }


def collect_shown_labels(tracker: DialogueStateTracker, text: str) -> set[EntityLabel]:
    """Return the labels of the entities that can fill a slot whose value occurs in `text`."""
    return {
        label
        for value, label in _iter_filled_labels(tracker)
        if any(find_phrase_spans(str(value), text))
    }


def _iter_filled_labels(tracker: DialogueStateTracker) -> Iterator[tuple[Any, EntityLabel]]:
    """Yield the value of each filled slot with the label of each of its entity mappings."""
    for slot in tracker.slots.values():
        for mapping in slot.mappings if slot.value is not None else ():
            if mapping.get("entity"):
                yield slot.value, (mapping["entity"], mapping.get("role"), mapping.get("group"))


def is_entity_unfilled(tracker: DialogueStateTracker, entity: str) -> bool:
    """Return whether no slot that `entity` fills has a value."""
    return all(slot.value is None for slot in _iter_slots_for_entity(tracker, entity))


def _get_requested_slot(tracker: DialogueStateTracker) -> Slot | None:
    name_slot = tracker.slots.get(REQUESTED_SLOT)
    if name_slot and isinstance(name_slot.value, str):
        return tracker.slots.get(name_slot.value)
    return None


def _get_slot_of_ask_action(tracker: DialogueStateTracker, action: str) -> Slot | None:
    match = _ASK_ACTION_PATTERN.fullmatch(action)
    return tracker.slots.get(match[1]) if match else None


def get_last_bot_actions(tracker: DialogueStateTracker, skipped_turn_count: int = 0) -> list[str]:
    """Return the bot's actions since the last user message that was not reverted.

    The actions are in chronological order. The bot's reply to a reverted message is omitted, so a
    request remains in effect after a fallback. So are the last `skipped_turn_count` turns.
    """
    actions = []
    pending_revert_count = skipped_turn_count
    for event in reversed(tracker.events):
        if isinstance(event, events.Restarted | events.SessionStarted):
            break
        if isinstance(event, events.UserUtteranceReverted):
            pending_revert_count += 1
        elif isinstance(event, events.UserUttered):
            if not pending_revert_count:
                break
            pending_revert_count -= 1
        elif isinstance(event, events.ActionExecuted) and not pending_revert_count:
            actions.append(event.action_name or event.action_text)
        elif isinstance(event, events.BotUttered) and not pending_revert_count:
            # A response that a custom action sends has no ActionExecuted event.
            actions.append(event.metadata.get("utter_action"))
    return [action for action in reversed(actions) if action not in (None, ACTION_LISTEN)]


def _iter_mapping_requests(
    slot: Slot, active_form: str | None, default_intents: tuple[str, ...]
) -> Iterator[SlotRequest]:
    """Yield a request for each applicable `from_entity` mapping of `slot`.

    `default_intents` are the expected intents for a mapping that names none.
    """
    for mapping in slot.mappings:
        if mapping.get("type") != "from_entity" or not mapping.get("entity"):
            continue
        conditions = mapping.get("conditions")
        if conditions and not any(
            condition.get("active_loop") == active_form
            and condition.get(REQUESTED_SLOT) in (None, slot.name)
            for condition in conditions
        ):
            continue
        intent_names = mapping.get("intent") or []
        if isinstance(intent_names, str):
            intent_names = [intent_names]
        request = SlotRequest(
            mapping["entity"],
            mapping.get("role"),
            mapping.get("group"),
            intents=tuple(map(encode_intent_label, intent_names)) or default_intents,
        )
        yield _add_slot_constraints(request, slot)


def _iter_story_requests(
    tracker: DialogueStateTracker, answers: Sequence[StoryAnswer]
) -> Iterator[SlotRequest]:
    """Yield a request for each distinct entity, role and group in `answers`."""
    intents_by_request: dict[SlotRequest, list[str]] = defaultdict(list)
    for intent, *entity_label in answers:
        intents_by_request[SlotRequest(*entity_label)].append(intent)
    for request, intents in intents_by_request.items():
        request = request._replace(intents=tuple(intents))
        slot = next(_iter_slots_for_entity(tracker, request.entity), None)
        yield _add_slot_constraints(request, slot) if slot else request


def _iter_slots_for_entity(tracker: DialogueStateTracker, entity: str) -> Iterator[Slot]:
    for slot in tracker.slots.values():
        if any(mapping.get("entity") == entity for mapping in slot.mappings):
            yield slot


def _add_slot_constraints(request: SlotRequest, slot: Slot) -> SlotRequest:
    """Return `request` restricted to the type of `slot`. A boolean slot gets no valid choice."""
    if isinstance(slot, CategoricalSlot | BooleanSlot):
        return request._replace(choices=tuple(get_categorical_values(slot)))
    return request._replace(is_numeric=isinstance(slot, FloatSlot))
