"""The result of a repair, and the constructors of the events that it inserts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rasa.shared.core.events import ActionExecuted, Event, UserUttered

from rasa_mtrl.components.trackers.repair_events import INSERTED_KEY, REPAIR_KEY, RepairType
from rasa_mtrl.constants import SECONDARY_INTENTS_KEY


@dataclass(frozen=True)
class Step:
    """An action to predict, and the events that Rasa logs before it."""

    action: str
    events: Sequence[Event] = ()
    metadata: dict[str, Any] = field(default_factory=dict)
    # Rasa's flag for a turn that only rules have.
    hide_rule_turn: bool = False
    is_rule: bool = False

    def to_events(self) -> list[Event]:
        """Return `events`, followed by the event that records the action as executed."""
        event = ActionExecuted(
            self.action, metadata=dict(self.metadata), hide_rule_turn=self.hide_rule_turn
        )
        return [*self.events, event]


def create_step(
    repair_type: RepairType,
    actions: Sequence[str],
    events: Sequence[Event] = (),
    *,
    is_rerun: bool = False,
) -> Step:
    """Return the step for the first of `actions`, with the others as its script."""
    record: dict[str, Any] = {"type": repair_type.value}
    if is_rerun:
        record["is_rerun"] = True
    if len(actions) > 1:
        record["next_actions"] = list(actions[1:])
    return Step(actions[0], mark_inserted(events), {REPAIR_KEY: record})


def prepend_events(step: Step, events: Sequence[Event], repair_type: RepairType) -> Step:
    """Return `step` as a repair of `repair_type` that first inserts `events`."""
    inserted_events = mark_inserted([*events, *step.events])
    return replace(step, events=inserted_events, metadata={REPAIR_KEY: {"type": repair_type.value}})


def mark_inserted(events: Sequence[Event]) -> list[Event]:
    """Mark `events` as inserted by a repair, in place, and return them."""
    for event in events:
        event.metadata = {**event.metadata, INSERTED_KEY: True}
    return list(events)


def derive_message(
    message: UserUttered,
    intent: Mapping[str, Any],
    entities: Sequence[Mapping[str, Any]],
    text: str | None = None,
) -> UserUttered:
    """Return a copy of `message` with `intent`, `entities` and `text`, and no secondary intents."""
    text = message.text if text is None else text
    parse_data = dict(message.parse_data)
    parse_data.pop(SECONDARY_INTENTS_KEY, None)
    parse_data.update(text=text, intent=dict(intent), entities=list(map(dict, entities)))
    return UserUttered(
        text,
        parse_data["intent"],
        parse_data["entities"],
        parse_data,
        input_channel=message.input_channel,
        message_id=message.message_id,
        # Custom actions read the channel's metadata from the latest message.
        metadata=dict(message.metadata),
    )
