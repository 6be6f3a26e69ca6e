"""The dialogue acts of user messages, which are the same for every bot and language."""

from enum import Enum

# The key of the parse data under which MTRLClassifier reports the act of a message.
DIALOGUE_ACT_KEY = "dialogue_act"


class DialogueAct(str, Enum):
    """The function of a message or an intent. The values are used in options and saved models."""

    AFFIRM = "affirm"  # a clear, unconditional yes
    NEGATE = "negate"
    HEDGE = "hedge"  # an uncertain or conditional answer
    WAIT = "wait"
    QUESTION = "question"
    STOP = "stop"
    FOLLOW_UP = "follow_up"  # a reaction to the previous response, such as "why?"
    REPEAT = "repeat"  # a request to say the previous response again, such as "Pardon?"
    GREETING = "greeting"
    GOODBYE = "goodbye"
    INFORM = "inform"  # a value, such as "Paris"
    OTHER = "other"
    # The intent has examples in a language without resources, so it could have any act.
    UNKNOWN = "unknown"


# Acts whose meaning depends on the preceding prompt.
REPLY_ACTS = (
    DialogueAct.AFFIRM,
    DialogueAct.NEGATE,
    DialogueAct.HEDGE,
    DialogueAct.WAIT,
    DialogueAct.INFORM,
    DialogueAct.FOLLOW_UP,
)
# Acts whose meaning is the same after any prompt.
REQUEST_ACTS = (DialogueAct.GREETING, DialogueAct.GOODBYE, DialogueAct.QUESTION)
