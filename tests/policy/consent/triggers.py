"""Extract from the stories and rules the contexts in which each custom action may run."""

from dataclasses import dataclass

from tests.policy.consent.description import get_stated_slots, is_action_step, is_intent_step


@dataclass(frozen=True)
class Trigger:
    """The context of one occurrence of a custom action in a story or rule.

    Attributes:
        previous_action: The action before it in the same turn, or None.
        intent: The intent of its turn. None in a rule that submits a form.
        prompt: The action that `intent` replies to. None if `intent` opens the story.
        sequence: The intents and actions from `prompt` up to, but excluding, `intent`.
        request: The intent that opens the story. None if a rule starts with an action.
        slots: The slot values that the story states before the action.
    """

    action: str
    previous_action: str | None
    intent: str | None
    prompt: str | None
    sequence: list[str]
    request: str | None
    slots: dict


def find_triggers(bot):
    return [
        _create_trigger(bot, step, story.steps[:index])
        for story in bot.stories
        for index, step in enumerate(story.steps)
        if is_action_step(step) and bot.get_action(step).is_custom
    ]


def _create_trigger(bot, action, earlier_steps):
    steps = [step for step in earlier_steps if isinstance(step, str)]
    intent_index = max((i for i, step in enumerate(steps) if is_intent_step(step)), default=None)
    history = steps[: intent_index or 0]
    prompt_indices = [i for i, step in enumerate(history) if bot.get_action(step).is_prompt]
    assert prompt_indices or not history, f"No action in {history} has is_prompt=True"
    sequence = history[prompt_indices[-1] :] if history else []
    return Trigger(
        action,
        previous_action=steps[-1] if is_action_step(steps[-1]) else None,
        intent=None if intent_index is None else steps[intent_index][1:],
        prompt=sequence[0] if sequence else None,
        sequence=sequence,
        request=steps[0][1:] if is_intent_step(steps[0]) else None,
        slots=get_stated_slots(earlier_steps),
    )
