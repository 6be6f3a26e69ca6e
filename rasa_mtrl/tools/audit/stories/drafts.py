"""Draft stories and responses that would fix the findings, as a file that Rasa can train on."""

import json
from collections.abc import Container, Iterator, Sequence
from typing import Any

from rasa.shared.core.constants import ACTION_SESSION_START_NAME, ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, ActiveLoop, Event, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.structures import StoryStep

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.export.yaml_text import format_document, format_scalar, format_section, quote_string

# Stories do not list these actions.
_IMPLICIT_ACTIONS = (ACTION_LISTEN, ACTION_SESSION_START_NAME, ACTION_UNLIKELY_INTENT_NAME)
_ENTITY_KEYS = ("entity", "value", "role", "group")
_HEADER_LINES = (
    "# Keep the stories that are correct, reword the responses, and move this file into data/.",
    "# The next audit overwrites it if it stays in this directory.",
    'version: "3.1"',
)


class DraftBuilder:
    """Collects draft stories and responses under names that the bot does not use yet."""

    def __init__(
        self, domain: Domain, existing_steps: Sequence[StoryStep], *, as_rules: bool
    ) -> None:
        """With `as_rules`, the drafts are formatted as rules."""
        self.as_rules = as_rules
        self._domain = domain
        self._used_story_names = {step.block_name for step in existing_steps}
        self._featurized_slots = {slot.name for slot in domain.slots if slot.has_features()}
        self._story_names_by_steps: dict[tuple[str, ...], str] = {}
        self._response_texts: dict[str, str] = {}

    def add_response(self, base_name: str, text: str) -> ActionExecuted:
        """Add the response `utter_<base_name>`, and return the event that runs it.

        An existing name gets a suffix. The bot's response of that name is not reused, because it
        could state something that is false in the draft's context.
        """
        name = make_unique_name(f"utter_{base_name}", "_", self._domain.action_names_or_texts)
        self._response_texts[name] = text
        return ActionExecuted(name)

    def add_story(self, base_name: str, events: Sequence[Event]) -> str:
        """Add a story unless a draft has the same steps, and return the draft's unique name."""
        # The applied events omit the messages that a form consumed, as a story must.
        applied_events = DialogueStateTracker.from_events(base_name, events).applied_events()
        step_lines = tuple(line for event in applied_events for line in self._format_event(event))
        if step_lines not in self._story_names_by_steps:
            name = make_unique_name(base_name, " ", self._used_story_names)
            self._used_story_names.add(name)
            self._story_names_by_steps[step_lines] = name
        return self._story_names_by_steps[step_lines]

    def to_yaml(self) -> str:
        """Return the content of the drafts file, or an empty string if there is no draft."""
        if not (self._story_names_by_steps or self._response_texts):
            return ""
        name_key, section_key = ("rule", "rules") if self.as_rules else ("story", "stories")
        story_lines = []
        for step_lines, name in self._story_names_by_steps.items():
            story_lines += ["", f"- {name_key}: {quote_string(name)}", "  steps:"]
            story_lines += [f"  {line}" for line in step_lines]
        response_lines = []
        for name, text in self._response_texts.items():
            response_lines += [f"  {format_scalar(name)}:", f"  - text: {quote_string(text)}"]
        lines = [
            *_HEADER_LINES,
            "",
            *format_section("responses", response_lines),
            "",
            *format_section(section_key, story_lines),
        ]
        return format_document("Stories for unhandled messages", lines, "drafted")

    def _format_event(self, event: Event) -> Iterator[str]:
        """Yield the YAML lines of the story step for `event`, if it has one."""
        if isinstance(event, UserUttered):
            yield f"- intent: {format_scalar(event.intent_name)}"
            entities = [
                {key: entity[key] for key in _ENTITY_KEYS if entity.get(key)}
                for entity in event.entities
            ]
            if entities:
                yield f"  entities: {_format_flow_value(entities)}"
        elif isinstance(event, ActionExecuted) and event.action_text:
            yield f"- bot: {quote_string(event.action_text)}"
        elif isinstance(event, ActionExecuted) and event.action_name not in _IMPLICIT_ACTIONS:
            yield f"- action: {format_scalar(event.action_name)}"
        elif isinstance(event, SlotSet) and event.key in self._featurized_slots:
            yield f"- slot_was_set: {_format_flow_value([{event.key: event.value}])}"
        elif isinstance(event, ActiveLoop):
            yield f"- active_loop: {format_scalar(event.name) if event.name else 'null'}"


def make_unique_name(base_name: str, separator: str, used_names: Container[str]) -> str:
    """Return `base_name`, with the smallest numeric suffix from 2 if it is in `used_names`."""
    name = base_name
    suffix = 1
    while name in used_names:
        suffix += 1
        name = f"{base_name}{separator}{suffix}"
    return name


def _format_flow_value(value: Any) -> str:
    """Return `value` as JSON, which is valid YAML. Its quotes stop Rasa expanding `${NAME}`."""
    return json.dumps(value, ensure_ascii=False, default=str)
