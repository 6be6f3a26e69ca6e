"""What the domain's slot mappings say about the meaning of a user's values."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from rasa.shared.core.domain import Domain

from rasa_mtrl.tools.simulation.messages import EntityValue

SlotMapping = Mapping[str, Any]


class SlotMappingIndex:
    """Finds the mappings of a slot, and the slot of a value."""

    def __init__(self, domain: Domain) -> None:
        self._mappings = {slot.name: slot.mappings for slot in domain.slots}
        self.featurized_slots = {slot.name for slot in domain.slots if slot.has_features()}
        # Stories can branch on the value of these slots, and not only on whether they are set.
        self.branching_slots = {
            slot.name
            for slot in domain.slots
            if slot.has_features() and slot.type_name not in ("text", "list")
        }
        self.slots_by_form = {
            form: domain.required_slots_for_form(form) for form in domain.form_names
        }

    def get_mappings(self, slot: str, mapping_type: str) -> list[SlotMapping]:
        """Return the mappings of `slot` with `mapping_type`, whatever their conditions are."""
        return [
            mapping for mapping in self._mappings.get(slot, ()) if mapping["type"] == mapping_type
        ]

    def get_form_slots(self, actions: Iterable[str]) -> list[str]:
        """Return the distinct required slots of the forms among `actions`."""
        slots = (slot for action in actions for slot in self.slots_by_form.get(action, ()))
        return list(dict.fromkeys(slots))

    def get_entities(self, slot: str) -> list[str]:
        """Return the distinct entities that can fill `slot`."""
        mappings = self.get_mappings(slot, "from_entity")
        return list(dict.fromkeys(mapping["entity"] for mapping in mappings))

    def get_value_intents(self) -> set[str]:
        """Return the intents to which a mapping restricts the text or entity of a form's slot."""
        return {
            intent
            for slot in self.get_form_slots(self.slots_by_form)
            for mapping_type in ("from_entity", "from_text")
            for mapping in self.get_mappings(slot, mapping_type)
            for intent in get_mapping_intents(mapping)[:1]
        }

    def find_slots(self, value: EntityValue, slots: Iterable[str] | None = None) -> list[str]:
        """Return those of `slots`, or of all slots, that map the entity and role of `value`."""
        return [
            slot
            for slot in (self._mappings if slots is None else slots)
            if any(
                (mapping["entity"], mapping.get("role")) == (value.entity, value.role)
                for mapping in self.get_mappings(slot, "from_entity")
            )
        ]

    def needs_user_value(self, slot: str) -> bool:
        """Return whether `slot` should stay empty until the user states a value for it."""
        return all(
            mapping["type"] == "from_entity"
            or (mapping["type"] == "from_text" and not get_mapping_intents(mapping))
            for mapping in self._mappings[slot]
        )

    def is_custom_slot(self, slot: str) -> bool:
        """Return whether only custom code can fill `slot`."""
        return all(mapping["type"] == "custom" for mapping in self._mappings.get(slot, ()))

    def is_confirmation_slot(self, slot: str, yes_intents: Container[str]) -> bool:
        """Return whether a yes fills `slot`, and no entity does."""
        return not self.get_entities(slot) and bool(self.get_intent_values(slot, yes_intents))

    def get_intent_values(self, slot: str, intents: Container[str]) -> list[Any]:
        """Return the values that the `from_intent` mappings of `slot` have for `intents`."""
        return [
            mapping["value"]
            for mapping in self.get_mappings(slot, "from_intent")
            if any(intent in intents for intent in get_mapping_intents(mapping))
        ]


def get_mapping_intents(mapping: SlotMapping) -> list[str]:
    """Return the `intent` of a slot mapping as a list. An empty list means any intent."""
    intents = mapping.get("intent")
    return [intents] if isinstance(intents, str) else list(intents or ())
