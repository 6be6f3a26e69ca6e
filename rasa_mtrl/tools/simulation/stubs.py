"""Stand-ins for a bot's custom actions, so that a simulation needs no action server."""

from collections.abc import Iterable, Mapping, Sequence

from rasa.shared.core.constants import (
    ACTION_DEFAULT_FALLBACK_NAME,
    ACTION_RESTART_NAME,
    ACTION_SESSION_START_NAME,
    DEFAULT_ACTION_NAMES,
)
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    Event,
    Restarted,
    SessionStarted,
    UserUtteranceReverted,
)

from rasa_mtrl.components.trackers.metadata import get_custom_actions
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.tools.project.action_endpoint import ActionStub

VALIDATION_PREFIX = "validate_"
# Rasa itself calls the actions with these prefixes, to validate and to request slots.
_FORM_HELPER_PREFIXES = (VALIDATION_PREFIX, "action_ask_", "action_validate_slot_mappings")


def create_default_stubs(domain: Domain) -> dict[str, ActionStub]:
    """Return a stub for each custom action. One that overrides Rasa's action imitates that."""
    stubs = {action: ActionStub() for action in domain.user_actions}
    return stubs | create_stubs(
        {
            ACTION_SESSION_START_NAME: [SessionStarted(), ActionExecuted(ACTION_LISTEN)],
            ACTION_RESTART_NAME: [Restarted()],
            ACTION_DEFAULT_FALLBACK_NAME: [UserUtteranceReverted()],
        }
    )


def create_stubs(events_by_action: Mapping[str, Sequence[Event]]) -> dict[str, ActionStub]:
    """Return stubs that return the events of their action."""
    return {
        action: ActionStub([event.as_dict() | {"timestamp": None} for event in events])
        for action, events in events_by_action.items()
    }


def find_judged_actions(domain: Domain, story_actions: Iterable[str]) -> set[str]:
    """Return the custom actions that a policy chooses, as opposed to those that Rasa calls."""
    mappings = [mapping for slot in domain.slots for mapping in slot.mappings]
    extraction_actions = {mapping.get("action") for mapping in mappings}
    explicit_actions = set(story_actions).difference(DEFAULT_ACTION_NAMES)
    return {
        action
        for action in get_custom_actions(domain)
        if action not in extraction_actions
        and (action in explicit_actions or not action.startswith(_FORM_HELPER_PREFIXES))
    }
