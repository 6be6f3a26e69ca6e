"""Replacement of the bot utterances in tracker events by response templates."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rasa.shared.core.events import Event, SlotSet

from rasa_mtrl.components.responses.slot_values import (
    get_assignments,
    get_value_spellings,
    is_scalar_value,
    iter_all_values,
)
from rasa_mtrl.components.trackers.events import get_event_type
from rasa_mtrl.constants import UTTERANCE_SLOT
from rasa_mtrl.nlg.screening import find_coincidental_templates
from rasa_mtrl.nlg.templates import (
    UNFILLABLE_PREFIX,
    delexicalize_text,
    has_partial_value,
    is_fillable,
    mark_unfillable,
)

# Key of the event metadata in which the policy stores the template of a generated utterance.
TEMPLATE_METADATA_KEY = "template"


def delexicalize_events(events: Sequence[Event]) -> Sequence[Event]:
    """Return a copy of `events` in which every bot utterance is replaced by its template."""
    return _replace_utterances(events, _get_templates(events))


def delexicalize_stories(
    stories: Sequence[Sequence[Event]], language: str
) -> list[Sequence[Event]]:
    """Return the delexicalized events of every story.

    A template is marked as unfillable if a comparison across the stories suggests that its text
    matched a slot value by coincidence.
    """
    story_templates = [_get_templates(events) for events in stories]
    utterance_template_pairs = (
        (str(events[index].value), template)
        for events, templates in zip(stories, story_templates)
        for index, template in templates.items()
    )
    coincidental_templates = find_coincidental_templates(utterance_template_pairs, language)
    for templates in story_templates:
        for index, template in templates.items():
            if template in coincidental_templates and is_fillable(template):
                templates[index] = mark_unfillable(template)
    return list(map(_replace_utterances, stories, story_templates))


def _get_templates(events: Sequence[Event]) -> dict[int, str]:
    """Return the template of every utterance by event index, from its metadata if present."""
    templates = {
        index: event.metadata.get(TEMPLATE_METADATA_KEY)
        for index, event in enumerate(events)
        if _is_utterance(event)
    }
    missing_indices = {index for index, template in templates.items() if not template}
    if missing_indices:
        templates |= _infer_templates(events, missing_indices)
    return templates


def _replace_utterances(events: Sequence[Event], templates: Mapping[int, str]) -> Sequence[Event]:
    replaced_events = list(events)
    for index, template in templates.items():
        replaced_events[index] = SlotSet(UTTERANCE_SLOT, template)
    return replaced_events


def _infer_templates(events: Sequence[Event], indices: Collection[int]) -> dict[int, str]:
    """Delexicalize the utterances at `indices` with the values that are current at that event.

    Earlier and later values of the conversation become unfillable placeholders.
    """
    unfillable_values = [
        (UNFILLABLE_PREFIX + name, text) for name, text in dict.fromkeys(iter_all_values(events))
    ]
    slots: dict[str, Any] = {}
    entities: dict[str, Any] = {}
    surface_forms: dict[str, list[str]] = {}
    templates = {}
    for index, event in enumerate(events):
        for assignment in get_assignments(event):
            values = slots if assignment.is_slot else entities
            values[assignment.name] = assignment.value
            surface_forms.setdefault(str(assignment.value), []).extend(assignment.surface_forms)
        if index in indices:
            fillable_values = _collect_fillable_values(slots, entities, surface_forms)
            template = delexicalize_text(str(event.value), fillable_values + unfillable_values)
            if has_partial_value(template, (text for _, text in unfillable_values)):
                template = mark_unfillable(template)
            templates[index] = template
    return templates


def _collect_fillable_values(
    slots: Mapping[str, Any], entities: Mapping[str, Any], surface_forms: Mapping[str, list[str]]
) -> list[tuple[str, str]]:
    """Return (placeholder name, spelling) pairs for the current slot and entity values."""
    # An entity that has filled a slot is represented by the name of the slot.
    unmapped_entities = [
        (name, value)
        for name, value in entities.items()
        if name not in slots and value not in slots.values()
    ]
    return [
        (name, spelling)
        for name, value in (*slots.items(), *unmapped_entities)
        if is_scalar_value(value)
        for spelling in (*get_value_spellings(value), *surface_forms[str(value)])
    ]


def _is_utterance(event: Event) -> bool:
    is_slot_event = get_event_type(event.__class__) == "slot"
    return is_slot_event and event.key == UTTERANCE_SLOT and bool(event.value)
