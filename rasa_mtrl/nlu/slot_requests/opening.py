"""The intent of a conversation's first request, which cannot be the answer to a question."""

from collections.abc import Sequence

import numpy as np

from rasa_mtrl.nlu.slot_requests.answer_intents import AnswerIntents

# An opening intent needs this probability, and half of what the value intents leave.
MIN_OPENING_PROBABILITY = 0.03


def prefer_opening_intent(
    probabilities: np.ndarray, labels: Sequence[str], answer_intents: AnswerIntents
) -> np.ndarray:
    """Return `probabilities` with those of the value intents added to the best opening intent.

    "A table for two on Friday" resembles both the request to book and an answer within its form.
    """
    opening_intents = answer_intents.opening_intents
    is_value = np.isin(labels, [*set(answer_intents.value_intents).difference(opening_intents)])
    remaining = np.where(is_value, 0, probabilities)
    remaining[0] = 0
    label_id = int(remaining.argmax())
    takes_values = any(
        labels[label_id] in names for names in answer_intents.intents_by_entity.values()
    )
    min_probability = max(MIN_OPENING_PROBABILITY, remaining.sum() / 2)
    if (
        not (takes_values and labels[label_id] in opening_intents)
        or remaining[label_id] < min_probability
    ):
        return probabilities
    result = np.where(is_value, 0, probabilities)
    result[label_id] += probabilities[is_value].sum()
    return result
