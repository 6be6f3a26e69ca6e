"""Parse COMMUNICATOR's information states, which are blocks of `Attribute: value` lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rasa_mtrl.corpora.reading import Reading
from rasa_mtrl.corpora.source import SourceFile
from rasa_mtrl.errors import InputError

_ATTRIBUTE_PATTERN = re.compile(r"(\w+)\s*:\s*(.*)")
_LEVEL_HEADING_PATTERN = re.compile(r"(\w+)\s+LEVEL:?", re.IGNORECASE)
# In order of preference.
_COUNTER_ATTRIBUTES = ("StateNumber", "TurnNumber")


@dataclass
class InformationState:
    """The annotation after one utterance. Attribute names are case-insensitive."""

    # The file and line at which the state starts.
    location: str
    attributes: dict[str, str] = field(default_factory=dict)

    def create_error(self, problem: str) -> InputError:
        """Return an error whose message is this state's location followed by `problem`."""
        return InputError(f"{self.location}: {problem}.")

    def get(self, name: str) -> str | None:
        """Return the value of the attribute `name`, or None if it is absent."""
        return self.attributes.get(name.lower())

    def get_required(self, name: str) -> str:
        """Return the value of the attribute `name`. Raise `InputError` if it is absent."""
        value = self.get(name)
        if value is None:
            raise self.create_error(f"the state that starts here has no {name}")
        return value

    def get_list(self, name: str) -> list[str]:
        """Return the items of `[a,b]` or of a scalar. A nested list is one item, unbracketed."""
        value = self.get(name) or ""
        if not value.startswith("["):
            return [value] if value else []
        items = [""]
        depth = 0
        for character in value:
            if character == "[":
                depth += 1
            elif character == "]":
                depth -= 1
            elif character == "," and depth == 1:
                items.append("")
            else:
                items[-1] += character
        if depth != 0:
            raise self.create_error(f"the brackets of {name} do not match in {value!r:.60}")
        items = [item.strip() for item in items]
        return items if any(items) else []

    def get_integer(self, name: str) -> int:
        """Return the required attribute `name` as an integer."""
        value = self.get_required(name)
        if not re.fullmatch(r"-?[0-9]{1,9}", value):
            raise self.create_error(f"{name} must be an integer, but is {value!r:.40}")
        return int(value)


def read_dialogue_states(file: SourceFile, reading: Reading) -> list[list[InformationState]]:
    """Return the states of each dialogue in `file`. A dialogue ends where the counter decreases."""
    states = list(_iter_states(file, reading))
    counter_names = [
        name for name in _COUNTER_ATTRIBUTES if any(state.get(name) for state in states)
    ]
    if not counter_names:
        missing_names = " or ".join(_COUNTER_ATTRIBUTES)
        reading.notes[f"files read as one dialogue, because they have no {missing_names}"] += 1
        return [states] if states else []

    counter_name = counter_names[0]
    dialogues = [states[:1]]
    for previous_state, state in zip(states, states[1:]):
        if state.get_integer(counter_name) < previous_state.get_integer(counter_name):
            dialogues.append([])
        dialogues[-1].append(state)
    return dialogues


def _iter_states(file: SourceFile, reading: Reading) -> Iterator[InformationState]:
    """Yield each state. It ends at the next DIALOGUE LEVEL heading or repeated attribute."""
    state = None
    for line_number, line in file.read_lines():
        if heading := _LEVEL_HEADING_PATTERN.fullmatch(line):
            if heading[1].upper() == "DIALOGUE" and state and state.get("Speaker") is not None:
                yield state
                state = None
        elif attribute := _ATTRIBUTE_PATTERN.fullmatch(line):
            name, value = attribute.groups()
            if state and state.get(name) is not None:
                yield state
                state = None
            state = state or InformationState(f"{file.path}, line {line_number}")
            state.attributes[name.lower()] = value
        elif any(character.isalnum() for character in line):
            reading.notes["ignored lines that are neither an attribute nor a heading"] += 1
    if state:
        yield state
