"""The parsed form of a test case, and the check of its names against a domain."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rasa.shared.core.domain import Domain

from rasa_mtrl.constants import RESPONSE_PREFIX
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.conversation_tests.assertions import Assertion, DomainReference
from rasa_mtrl.tools.conversation_tests.yaml_nodes import suggest_name
from rasa_mtrl.tools.project.action_endpoint import ActionStub
from rasa_mtrl.tools.project.directory import SourceLocation


@dataclass
class ExpectedTurn:
    """A user message with the assertions about the bot's reaction."""

    location: SourceLocation
    # None for the start of the session.
    user_text: str | None
    metadata: Mapping[str, Any]
    assertions: list[Assertion] = field(default_factory=list)
    # The subset of `assertions` that must match in the given order.
    ordered_assertions: list[Assertion] = field(default_factory=list)


@dataclass(frozen=True)
class ConversationCase:
    """A test case. Its first turn is the start of the session."""

    name: str
    location: SourceLocation
    turns: list[ExpectedTurn]
    initial_slots: Mapping[str, Any]
    stubs: Mapping[str, ActionStub]
    references: list[DomainReference]


def validate_references(cases: Iterable[ConversationCase], domain: Domain) -> None:
    """Raise `InputError` for all names that `domain` lacks.

    A negated assertion with a misspelled name would otherwise always hold.
    """
    actions = set(domain.action_names_or_texts)
    responses = {name for name in actions if name.startswith(RESPONSE_PREFIX)}
    names_by_category = {
        "slot": {slot.name for slot in domain.slots},
        "response": responses.union(domain.responses),
        "action": actions,
        "custom action": set(domain.user_actions) - responses,
    }
    errors = [
        f"{location}: the model's domain has no {category} `{name}`."
        f"{suggest_name(name, names_by_category[category])} "
        "Correct the name, or add it to the domain and train again."
        for case in cases
        for category, name, location in case.references
        if name not in names_by_category[category]
    ]
    if errors:
        raise InputError("\n".join(dict.fromkeys(errors)))
