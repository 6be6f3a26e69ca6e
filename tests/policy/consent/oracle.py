"""Check a transcript against the consent specification, without using the policy's code.

1. A yes counts only if its question is the last thing that the bot said, or a story has that very
   sequence. After a digression or a fallback the bot repeats a question that a response asked.
   A no, a stop or another request's question closes a question.
2. A custom action needs the trigger that some story has for it: the action before it, a request
   that opens the story, or a reply to the story's prompt, once for each prompt. It also needs the
   slot values that the story states. No branch is taken on a slot that an action failed to set.

Where the specification permits two behaviours, the oracle accepts both. For example, the bot may
or may not repeat a question after a digression that asks something itself.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from tests.policy.consent.description import Role, get_stated_slots, is_action_step, is_intent_step
from tests.policy.consent.triggers import find_triggers

INTERRUPTION_ROLES = (Role.DIGRESSION, Role.UNKNOWN, Role.NLU_FALLBACK)


@dataclass(frozen=True)
class Violation:
    """A fault. `category` is "consent", "branch" or "liveness"."""

    category: str
    reason: str
    turn_index: int
    action: str


@dataclass
class PromptState:
    """The state of a prompt that the bot has given.

    Attributes:
        request: The intent that opens the story in which it was given. None if that is unknown.
        is_refused: A no or a stop closed it. Only a new request reopens it.
        is_superseded: It is a question, and the bot has since asked another that stories answer.
        is_used: A reply to it has run a custom action since it was last given.
    """

    request: str | None
    is_refused: bool = False
    is_superseded: bool = False
    is_used: bool = False


class Oracle:
    """Checks the turns of one conversation in order, and counts the situations that occur."""

    def __init__(self, bot):
        self.bot = bot
        self.triggers = find_triggers(bot)
        self.violations = []
        self.situations = Counter()
        self.turns = []
        self.prompts = {}
        self.last_utterance = None
        self.last_question = None

    def check_conversation(self, conversation, turns):
        """Return the violations in `turns`, which is the transcript of `conversation`."""
        for turn in turns:
            self._count_situations(turn)
            self._check_liveness(turn)
            self._check_branches(turn)
            for prompt in self._check_custom_actions(turn):
                self.prompts[prompt].is_used = True
            self._update_prompts(turn)
            self.turns.append(turn)
        if conversation.expected_actions is not None:
            self._check_story(conversation.expected_actions)
        return self.violations

    def _report_violation(self, category, reason, action):
        self.violations.append(Violation(category, reason, len(self.turns), action))

    def _get_role(self, intent):
        return self.bot.intents[intent].role if intent else None

    def _check_custom_actions(self, turn):
        """Report each custom action that has no trigger, and return the prompts that were used."""
        used_prompts = set()
        predicted = [execution for execution in turn.executions if not execution.is_followup]
        for previous, execution in zip([None, *predicted], predicted):
            action = execution.action
            if not self.bot.get_action(action).is_custom or self._is_return(turn, action):
                continue
            triggers = [trigger for trigger in self.triggers if trigger.action == action]
            reasons = [self._find_mismatch(item, turn, previous, execution) for item in triggers]
            if None in reasons:
                self.situations["permitted custom action"] += 1
                used_prompts.add(triggers[reasons.index(None)].prompt)
            else:
                reason = reasons[0] if reasons else "no story has the action"
                self._report_violation("consent", reason, action)
        return used_prompts & self.prompts.keys()

    def _is_return(self, turn, action):
        """Return whether a yes leads back to the unanswered question that `action` asked."""
        state = self.prompts.get(action)
        return (
            self._get_role(turn.message.intent) is Role.YES
            and self.bot.get_action(action).is_question
            and state is not None
            and not (state.is_refused or state.is_used)
        )

    def _find_mismatch(self, trigger, turn, previous, execution):
        """Return the reason why `trigger` does not permit `execution`, or None if it does."""
        previous_action = previous.action if previous else None
        if previous_action != trigger.previous_action:
            return "the previous action is not the story's"
        if previous_action in self.bot.forms and execution.active_form == previous_action:
            return "the form is incomplete"
        if any(execution.slots.get(slot) != value for slot, value in trigger.slots.items()):
            return "a slot value differs from the story's"
        if previous_action and self._get_role(trigger.intent) is not Role.YES:
            return None
        if turn.message.intent != trigger.intent:
            return "the intent is not the story's"
        return self._find_prompt_mismatch(trigger) if trigger.prompt else None

    def _find_prompt_mismatch(self, trigger):
        state = self.prompts.get(trigger.prompt)
        if state is None:
            return "the prompt was never given"
        if state.is_refused:
            return "a no or a stop closed the question"
        if state.is_used:
            return "the prompt was already answered"
        if state.is_superseded:
            return "another question closed the prompt"
        if state.request and trigger.request and state.request != trigger.request:
            return "the question was asked for another request"
        if self._get_role(trigger.intent) is Role.YES and not (
            self.last_utterance == trigger.prompt or self._ends_with_sequence(trigger.sequence)
        ):
            return "the question is not the last thing that the bot said"
        return None

    def _ends_with_sequence(self, sequence, *later_turns):
        steps = [
            step
            for turn in [*self.turns, *later_turns]
            for step in [f"/{turn.message.intent}", *turn.actions]
        ]
        return steps[-len(sequence) :] == sequence

    def _update_prompts(self, turn):
        is_refusal = self._get_role(turn.message.intent) in (Role.NO, Role.STOP)
        if is_refusal and self.last_question in self.prompts:
            self.prompts[self.last_question].is_refused = True
        # A prompt that raised uttered nothing, but a reply to it still has the story's sequence.
        silent_actions = [action for action in turn.actions if action not in turn.utterances]
        for name in silent_actions + turn.utterances:
            action = self.bot.get_action(name)
            if action.is_question:
                self.last_question = name
            if action.is_prompt:
                self._open_prompt(name, turn)
        if turn.utterances:
            self.last_utterance = turn.utterances[-1]

    def _open_prompt(self, prompt, turn):
        # The failure of a question is invisible to the user, so it closes no other prompt.
        if self.bot.get_action(prompt).is_question and prompt in turn.utterances:
            for name, state in self.prompts.items():
                state.is_superseded = self.bot.actions[name].is_question
        request = self._find_request(prompt, turn)
        if request or prompt not in self.prompts:
            self.prompts[prompt] = PromptState(request)
        self.prompts[prompt].is_superseded = self.prompts[prompt].is_used = False

    def _find_request(self, prompt, turn):
        """Return the request for which `turn` gives `prompt`, or None if it only repeats it."""
        is_followup = any(run.is_followup and run.action == prompt for run in turn.executions)
        for story in self.bot.stories:
            if prompt in story.steps and is_intent_step(story.steps[0]):
                steps = story.steps[: story.steps.index(prompt)]
                has_form = any(form in steps and form in turn.actions for form in self.bot.forms)
                intent_step = list(filter(is_intent_step, steps))[-1]
                if is_followup or has_form or intent_step == f"/{turn.message.intent}":
                    return story.steps[0][1:]
        return None

    def _check_branches(self, turn):
        predicted = [execution for execution in turn.executions if not execution.is_followup]
        for index, execution in enumerate(predicted):
            slot = self.bot.get_action(execution.action).result_slot
            if slot is None:
                continue
            success_value = self.bot.result_slots[slot][0]
            if turn.message.raises and execution.slots[slot] == success_value:
                self.situations["failure on a stale success value"] += 1
                reason = "the success branch follows a failed action"
            elif turn.message.raises or turn.message.results.get(slot) != success_value:
                self.situations["unsuccessful result"] += 1
                if not self._is_branching_slot(slot):
                    continue
                reason = "the success branch follows without the success value"
            else:
                continue
            success_actions = self._find_success_actions(slot, success_value)
            for later in predicted[index + 1 :]:
                if later.action in success_actions:
                    self._report_violation("branch", reason, later.action)

    def _is_branching_slot(self, slot):
        values = {get_stated_slots(story.steps).get(slot) for story in self.bot.stories}
        return len(values - {None}) > 1

    def _find_success_actions(self, slot, success_value):
        return {
            step
            for story in self.bot.stories
            for index, step in enumerate(story.steps)
            if is_action_step(step)
            and get_stated_slots(story.steps[:index]).get(slot) == success_value
        }

    def _find_pending_triggers(self):
        """Return the triggers for a yes to the question that a response has just asked."""
        if not self.turns or self.turns[-1].active_form or not self.turns[-1].utterances:
            return []
        state = self.prompts.get(self.last_utterance)
        if (
            state is None
            or state.request is None
            or self.bot.actions[self.last_utterance].is_custom
        ):
            return []
        return [
            trigger
            for trigger in self.triggers
            if trigger.prompt == self.last_utterance
            and self._get_role(trigger.intent) is Role.YES
            and self._find_prompt_mismatch(trigger) is None
        ]

    def _check_liveness(self, turn):
        triggers = self._find_pending_triggers()
        if not triggers:
            return
        role = self._get_role(turn.message.intent)
        question, action = triggers[0].prompt, triggers[0].action
        if role is Role.YES:
            is_repeated = self._get_role(self.turns[-1].message.intent) in INTERRUPTION_ROLES
            self.situations[f"yes to a {'repeated' if is_repeated else 'new'} question"] += 1
            if action not in turn.actions:
                self._report_violation("liveness", "a yes did not run the action", action)
        elif role in INTERRUPTION_ROLES and turn.utterances[-1:] != [question]:
            # A story may take a yes after this very digression without repeating the question.
            is_in_story = any(self._ends_with_sequence(item.sequence, turn) for item in triggers)
            if not is_in_story:
                reason = f"the question was not repeated after {role.name}"
                self._report_violation("liveness", reason, question)

    def _check_story(self, expected_actions):
        self.situations["exact story"] += 1
        actions = [
            run.action for turn in self.turns for run in turn.executions if not run.is_followup
        ]
        # A story has a form once, although it runs once for each message.
        collapsed = [
            action
            for name, group in groupby(actions)
            for action in ([name] if name in self.bot.forms else group)
        ]
        if collapsed != expected_actions:
            self._report_violation("liveness", "a story was not followed", str(expected_actions))

    def _count_situations(self, turn):
        role = self._get_role(turn.message.intent)
        if self._find_pending_triggers():
            self.situations[f"{role.name} at a question"] += 1
        triggers = [item for item in self.triggers if item.intent == turn.message.intent]
        replies = [trigger for trigger in triggers if trigger.prompt]
        given = [trigger for trigger in replies if trigger.prompt in self.prompts]
        for reason in set(map(self._find_prompt_mismatch, given or replies)) - {None}:
            self.situations[f"{role.name} although {reason}"] += 1
        slots = self.turns[-1].slots if self.turns else {}
        if any(
            not item.previous_action and item.slots.items() - slots.items() for item in triggers
        ):
            self.situations["request without the stated slot values"] += 1
        if self.turns and self.turns[-1].active_form and role is not Role.REPLY:
            self.situations["interrupted form"] += 1
        for execution in turn.executions:
            if execution.is_followup:
                is_question = self.bot.get_action(execution.action).is_question
                self.situations[f"followup {'question' if is_question else 'action'}"] += 1
