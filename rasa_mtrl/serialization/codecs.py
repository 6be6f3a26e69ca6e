"""The building blocks of the schema: converters between Python objects and stored values."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol


class SchemaError(ValueError):
    """A stored object does not have the keys that the schema declares."""


class Codec(Protocol):
    """Converts a value to JSON types and NumPy arrays, and back."""

    def encode(self, value: Any, /) -> Any:
        """Return the stored form of `value`."""

    def decode(self, stored: Any, /) -> Any:
        """Return the value whose stored form is `stored`."""


@dataclass(frozen=True)
class FunctionCodec:
    """A codec that consists of two functions."""

    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


IDENTITY = FunctionCodec(lambda value: value, lambda stored: stored)
STRING_SET = FunctionCodec(sorted, frozenset)
TUPLE_SET = FunctionCodec(sorted, lambda stored: frozenset(map(tuple, stored)))
TUPLE = FunctionCodec(list, tuple)


def make_nullable(codec: Codec) -> Codec:
    """Return a codec that stores None as null, and any other value as `codec` does."""
    return FunctionCodec(
        lambda value: None if value is None else codec.encode(value),
        lambda stored: None if stored is None else codec.decode(stored),
    )


def make_list(codec: Codec) -> Codec:
    """Return a codec that stores a list whose items `codec` stores."""
    return FunctionCodec(
        lambda items: list(map(codec.encode, items)),
        lambda stored: list(map(codec.decode, stored)),
    )


class Field(NamedTuple):
    """The attribute that a stored key holds."""

    attribute: str
    codec: Codec = IDENTITY
    # Whether the key is left out when the attribute is None.
    omit_if_none: bool = False


class Constant(NamedTuple):
    """A key that the format requires, and that no attribute corresponds to."""

    value: Any


class Record:
    """Stores a dataclass or a named tuple as an object with exactly the declared keys."""

    def __init__(
        self,
        record_class: type,
        fields: Mapping[str, str | Field | Constant],
        flattened: Mapping[str, "Record"] | None = None,
    ) -> None:
        """`fields` maps each stored key to the name of an attribute, a `Field` or a `Constant`.

        `flattened` maps an attribute to a record whose keys are stored directly in this object.
        Raises TypeError unless the attributes are the constructor parameters of `record_class`,
        so that no field is added or renamed without a decision about the format.
        """
        self.record_class = record_class
        self._flattened = flattened or {}
        self._entries = {
            key: Field(entry) if isinstance(entry, str) else entry for key, entry in fields.items()
        }
        self.fields = {
            key: entry for key, entry in self._entries.items() if isinstance(entry, Field)
        }
        self._keys: set[str] = set(fields)
        self._optional_keys = {key for key, field in self.fields.items() if field.omit_if_none}
        for record in self._flattened.values():
            self._keys |= record._keys
            self._optional_keys |= record._optional_keys
        attributes = {*self._flattened, *(field.attribute for field in self.fields.values())}
        if mismatches := attributes ^ inspect.signature(record_class).parameters.keys():
            raise TypeError(
                f"The class {record_class.__name__} and its schema differ in the attributes "
                f"{sorted(mismatches)}. Update the schema in rasa_mtrl/serialization/."
            )

    def encode(self, instance: Any) -> dict[str, Any]:
        """Return the stored object for `instance`."""
        stored = {}
        for attribute, record in self._flattened.items():
            stored.update(record.encode(getattr(instance, attribute)))
        for key, entry in self._entries.items():
            if isinstance(entry, Constant):
                stored[key] = entry.value
                continue
            value = getattr(instance, entry.attribute)
            if value is not None or not entry.omit_if_none:
                stored[key] = entry.codec.encode(value)
        return stored

    def decode(self, stored: Any) -> Any:
        """Return the instance in `stored`. Raises SchemaError for a missing or unknown key."""
        validate_keys(stored, self._keys, self.record_class.__name__, self._optional_keys)
        return self._create_instance(stored)

    def _create_instance(self, stored: dict[str, Any]) -> Any:
        arguments = {
            attribute: record._create_instance(stored)
            for attribute, record in self._flattened.items()
        }
        for key, field in self.fields.items():
            arguments[field.attribute] = field.codec.decode(stored[key]) if key in stored else None
        return self.record_class(**arguments)


def validate_keys(
    stored: Any, keys: Collection[str], name: str, optional_keys: Collection[str] = ()
) -> None:
    """Raise SchemaError unless `stored` is an object with `keys` and no others.

    Those of `keys` that are in `optional_keys` may be absent. `name` is for the error message.
    """
    if not isinstance(stored, dict):
        raise SchemaError(f"{name} is of type {type(stored).__name__}, and must be an object")
    if missing_keys := set(keys).difference(stored, optional_keys):
        raise SchemaError(f"{name} lacks the key {min(missing_keys)!r}")
    if unknown_keys := set(stored).difference(keys):
        raise SchemaError(f"{name} has the unknown key {min(unknown_keys)!r}")
