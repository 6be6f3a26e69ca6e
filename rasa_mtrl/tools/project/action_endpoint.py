"""An action endpoint that answers from stubs or forwards to an action server."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import aiohttp
from rasa.shared.exceptions import RasaException
from rasa.utils.endpoints import ClientResponseError, EndpointConfig


@dataclass(frozen=True)
class ActionStub:
    """The result of a custom action, in the JSON format of an action server."""

    events: Sequence[Mapping[str, Any]] = ()
    responses: Sequence[Mapping[str, Any]] = ()
    # If True, the action behaves like one that raised an exception.
    fails: bool = False


class CustomActionError(RasaException):
    """A custom action returned no result. Rasa continues the conversation without its events."""


class ObservedActionEndpoint(EndpointConfig):
    """Receives every custom action call, including slot extraction, validation and prompts."""

    def __init__(
        self,
        server: EndpointConfig | None,
        stubs: Mapping[str, ActionStub],
        on_call: Callable[[str], None],
        on_error: Callable[[str], None],
    ) -> None:
        """If there are `stubs`, `server` is never called, so a missing stub has no side effect.

        `on_call` receives the name of each action, and `on_error` the description of each failure
        that no stub asked for.
        """
        # Rasa reads `enable_selective_domain` from the keyword arguments.
        super().__init__(**(server.kwargs if server else {}))
        self._server = server
        self._stubs = stubs
        self._on_call = on_call
        self._on_error = on_error

    async def request(self, *, json: dict[str, Any], **options: Any) -> Any:
        """Return the result of the action that the request body `json` names."""
        action = json["next_action"]
        self._on_call(action)
        if stub := self._stubs.get(action):
            if stub.fails:
                raise CustomActionError(f"The stub of {action} fails.")
            # Rasa modifies the responses.
            return copy.deepcopy({"events": list(stub.events), "responses": list(stub.responses)})
        if self._stubs:
            reason = "it has no stub, although other actions do. Add it to `stub_custom_actions`."
        elif not self._server:
            reason = (
                "no action server is configured. Add `action_endpoint` to endpoints.yml, or add "
                "the action to `stub_custom_actions`."
            )
        else:
            try:
                return await self._server.request(json=json, **options)
            except ClientResponseError as error:
                # With this status the action rejects its execution, and another action runs.
                if error.status == HTTPStatus.BAD_REQUEST:
                    raise
                reason = f"the action server answered {error.status} {error.message}. See its log."
            except aiohttp.ClientError as error:
                reason = (
                    f"the request to the action server failed ({error}). Start it with "
                    "`rasa run actions`, or correct `action_endpoint` in endpoints.yml."
                )
        description = f"The custom action {action} failed: {reason}"
        self._on_error(description)
        raise CustomActionError(description)
