"""Labels and slot names that the package reserves. Saved models and users' projects store them."""

from typing import Final

# The maximum length of a message, in characters. A longer message is treated as not understood.
MAX_MESSAGE_LENGTH: Final = 10_000

# The action with which the bot ends its turn.
ACTION_LISTEN: Final = "action_listen"
# Rasa treats every action whose name has this prefix as a response.
RESPONSE_PREFIX: Final = "utter_"
# The intent of a message that FallbackClassifier rejected.
NLU_FALLBACK_INTENT: Final = "nlu_fallback"
# The intents that Rasa reserves for a message that the bot cannot handle.
REJECTION_INTENTS: Final = ("out_of_scope", NLU_FALLBACK_INTENT)
# Class 0 of the intent head and of the action head: the input is unlike all training data.
UNKNOWN_LABEL: Final = "<unknown>"
# The intent of an end-to-end turn, which has a text and no label.
END_TO_END_INTENT: Final = "<text>"
# The label of a corpus turn that has no dialogue act.
NO_ACT_LABEL: Final = "no_act"
# The value of a slot for which the user accepts any value.
DONT_CARE_VALUE: Final = "dontcare"
# The active form is stored like a slot, under this prefix followed by the name of the form.
ACTIVE_LOOP_PREFIX: Final = "active_loop:"

# The key of the parse data that lists the further requests of a message, in text order. Each item
# has the keys "name", "confidence", "start" and "end".
SECONDARY_INTENTS_KEY: Final = "secondary_intents"

# The bot's utterance. A story sets it before the action; at inference the policy sets it.
UTTERANCE_SLOT: Final = "mtrl_utterance"
# The action for which the policy selected the utterance. A response prints the utterance only if
# this slot names it, so an action that another policy predicted never prints a stale utterance.
UTTERANCE_ACTION_SLOT: Final = "mtrl_utterance_action"
# How many knowledge base rows match the user's constraints.
MATCHES_SLOT: Final = "mtrl_matches"
# Whether the latest offer still matches the constraints.
OFFER_SLOT: Final = "mtrl_offer"
# The names of the rows that were offered so far.
OFFERS_SLOT: Final = "mtrl_offers"
RESERVED_SLOTS: Final = (
    UTTERANCE_SLOT,
    UTTERANCE_ACTION_SLOT,
    MATCHES_SLOT,
    OFFER_SLOT,
    OFFERS_SLOT,
)

# The language of a config.yml that names none, as in Rasa, and of the converted corpora.
DEFAULT_LANGUAGE = "en"
