"""The entity values that the domain lists: those of categorical slots, and those of buttons."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from rasa.shared.core.constants import DEFAULT_CATEGORICAL_SLOT_VALUE
from rasa.shared.core.domain import Domain
from rasa.shared.core.slots import Slot


def read_domain_values(domain: Domain) -> dict[str, dict[str, str]]:
    """Return, for each entity, the value that a categorical value or a button title stands for."""
    values_by_entity: dict[str, dict[str, str]] = defaultdict(dict)
    for entity, title, value in sorted(_iter_button_values(domain)):
        values_by_entity[entity] |= {title: value, value: value}
    for slot in domain.slots:
        for mapping in slot.mappings:
            if mapping.get("type") == "from_entity" and mapping.get("entity"):
                for value in get_categorical_values(slot):
                    values_by_entity[mapping["entity"]][value] = value
    return dict(sorted(values_by_entity.items()))


def get_categorical_values(slot: Slot) -> list[str]:
    """Return the values that the author gave `slot`. Only a categorical slot has any."""
    values = map(str, getattr(slot, "values", ()))
    return [value for value in values if value != DEFAULT_CATEGORICAL_SLOT_VALUE]


def _iter_button_values(domain: Domain) -> Iterator[tuple[str, str, str]]:
    """Yield the entity, title and value of each button whose payload has one text value."""
    for variations in domain.responses.values():
        for button in (item for variation in variations for item in variation.get("buttons") or ()):
            # Rasa formats a payload as a template, so the author doubles its braces.
            payload = str(button.get("payload", "")).replace("{{", "{").replace("}}", "}")
            with suppress(ValueError):
                ((entity, value),) = json.loads(payload[payload.index("{") :]).items()
                if isinstance(value, str) and "{" not in value:
                    yield entity, str(button.get("title", value)), value
