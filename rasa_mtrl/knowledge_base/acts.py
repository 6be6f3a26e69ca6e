"""DSTC2's dialogue acts, parsed from the `+`-separated parts of intent and action names."""

from enum import Enum, auto

from rasa_mtrl.constants import DONT_CARE_VALUE, NLU_FALLBACK_INTENT, NO_ACT_LABEL

# User acts.
HELLO = "hello"
BYE = "bye"
INFORM = "inform"
REQUEST_ALTERNATIVES = "reqalts"
CONFIRM = "confirm"
DENY = "deny"
NEGATE = "negate"
# Both the user and the system have this act.
REQUEST = "request"

RESTART_ACTS = frozenset({"user_restart", "restart", "session_start"})
# User acts that request nothing.
ACKNOWLEDGEMENT_ACTS = frozenset({"thankyou", "ack", NEGATE, NO_ACT_LABEL})
# User acts after which the search continues.
SEARCH_ACTS = frozenset(
    {HELLO, INFORM, REQUEST_ALTERNATIVES, DENY, DONT_CARE_VALUE, "affirm", "repeat", "reqmore"}
)
_SUPPORTED_USER_ACTS = frozenset(
    {BYE, CONFIRM, NLU_FALLBACK_INTENT, *RESTART_ACTS, *ACKNOWLEDGEMENT_ACTS, *SEARCH_ACTS}
)


class SystemAct(Enum):
    """The function of a system action in a table search."""

    NO_ALTERNATIVE = auto()
    NO_MATCH = auto()
    OFFER = auto()
    REQUEST_SLOT = auto()
    GREET = auto()
    GOODBYE = auto()
    REPEAT = auto()
    REQUEST_MORE = auto()
    # Resolves uncertain speech recognition, so it is never valid for typed input.
    CONFIRM = auto()


# In order of precedence. A key that ends in "_" matches that act followed by any slot name.
_SYSTEM_ACTS_BY_NAME = {
    "canthelp_exception": SystemAct.NO_ALTERNATIVE,
    "canthelp": SystemAct.NO_MATCH,
    "offer": SystemAct.OFFER,
    "request_": SystemAct.REQUEST_SLOT,
    "welcomemsg": SystemAct.GREET,
    "bye": SystemAct.GOODBYE,
    "repeat": SystemAct.REPEAT,
    "reqmore": SystemAct.REQUEST_MORE,
    "expl_conf_": SystemAct.CONFIRM,
    "select_": SystemAct.CONFIRM,
    "confirm_domain": SystemAct.CONFIRM,
}


def split_acts(label: str) -> frozenset[str]:
    """Return the acts in the intent or action name `label`."""
    return frozenset(label.removeprefix("utter_").split("+"))


def get_act_slots(act_name: str, acts: frozenset[str]) -> list[str]:
    """Return the sorted slots of `act_name`: area and food for `request_area+request_food`."""
    prefix = f"{act_name}_"
    return sorted(act.removeprefix(prefix) for act in acts if act.startswith(prefix))


def get_requested_slots(label: str) -> list[str]:
    """Return the sorted slots that the intent or action `label` requests."""
    return get_act_slots(REQUEST, split_acts(label))


def has_supported_act(user_acts: frozenset[str]) -> bool:
    """Return whether the search handles an intent with `user_acts`. Others are user-defined."""
    if user_acts & _SUPPORTED_USER_ACTS:
        return True
    return any(get_act_slots(act_name, user_acts) for act_name in (REQUEST, DONT_CARE_VALUE))


def get_system_act(action: str) -> SystemAct | None:
    """Return the function of `action`, or None if its name contains no DSTC2 system act."""
    acts = split_acts(action)
    for name, system_act in _SYSTEM_ACTS_BY_NAME.items():
        if name.endswith("_"):
            if get_act_slots(name.removesuffix("_"), acts):
                return system_act
        elif name in acts:
            return system_act
    return None
