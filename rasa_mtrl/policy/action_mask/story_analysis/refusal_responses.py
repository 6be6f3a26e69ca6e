"""Finds the responses with which a bot acknowledges that the user declines or stops."""

from collections import defaultdict
from collections.abc import Container, Iterable

from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.transitions import StoryTransition

# A response that follows a refusal at only one prompt may be about that prompt's subject.
MIN_REFUSED_PROMPTS = 2


def rank_refusal_responses(
    transitions: Iterable[StoryTransition],
    index: DialogueActIndex,
    confirmation_prompts: Container[str | None],
) -> list[str]:
    """Return the responses to a stop, or to a no at a confirmation, that several prompts share.

    They are ordered by the number of those prompts, in descending order.
    """
    deny_intents = index.yes_no_intents - index.affirm_intents
    prompts_by_response = defaultdict(set)
    for transition in transitions:
        # The latest message of the story. `reply_intent` is None if that is a request.
        intent = transition.reply_intent or transition.request
        is_denial = intent in deny_intents and transition.prompt in confirmation_prompts
        if (is_denial or intent in index.stop_intents) and transition.action in index.responses:
            prompts_by_response[transition.action].add(transition.prompt)
    counts = {response: len(prompts) for response, prompts in prompts_by_response.items()}
    responses = [response for response in counts if counts[response] >= MIN_REFUSED_PROMPTS]
    return sorted(responses, key=lambda response: -counts[response])
