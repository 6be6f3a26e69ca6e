"""Key functions for the indexes of a `TransitionSet`."""

from operator import attrgetter

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.policy.action_mask.exchanges import is_form_prompt
from rasa_mtrl.policy.action_mask.transitions import StoryTransition

get_action = attrgetter("action")
get_active_form = attrgetter("active_form")
get_condition = attrgetter("condition")
get_pending_prompt = attrgetter("pending_prompt")
get_prompt = attrgetter("prompt")
get_reply_intent = attrgetter("reply_intent")
get_request = attrgetter("request")
get_supplied_feature_names = attrgetter("supplied_feature_names")
get_topic_feature_names = attrgetter("topic_feature_names")
is_resumption = attrgetter("is_resumption")
is_topic_specific = attrgetter("is_topic_specific")
repeats_prompt = attrgetter("repeats_prompt")


def ends_answer(transition: StoryTransition) -> bool:
    """Return whether the action of `transition` is a resumption or `action_listen`."""
    return transition.is_resumption or transition.action == ACTION_LISTEN


def has_form_prompt(transition: StoryTransition) -> bool:
    """Return whether `transition` depends on a reply to a form."""
    return is_form_prompt(transition.prompt)
