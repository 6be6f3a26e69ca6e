"""Generate the description of a bot from a seed."""

import random

from tests.policy.consent.description import Action, Bot, Intent, Role, Story, create_slot_step

MIGRATED_POLICIES = [
    {"name": "MemoizationPolicy"},
    {"name": "RulePolicy"},
    {"name": "rasa_mtrl.MTRLIntentPolicy"},
    {"name": "rasa_mtrl.MTRLPolicy"},
]
SHORT_HISTORY_POLICIES = [
    {"name": "MemoizationPolicy", "max_history": 3},
    {"name": "RulePolicy"},
    {"name": "rasa_mtrl.MTRLPolicy"},
]
TASKS = (
    "delete account",
    "send money",
    "block card",
    "renew contract",
    "book table",
    "return parcel",
    "reset password",
    "upgrade plan",
    "export data",
    "freeze savings",
    "order cheques",
    "move appointment",
    "redeem voucher",
    "extend loan",
    "print statement",
    "activate roaming",
    "replace router",
    "share location",
    "archive mailbox",
    "raise limit",
)
REQUEST_TEMPLATES = ("{} my {}", "I want to {} my {}", "please {} the {}", "help me {} a {}")
FAQ_TEMPLATES = ("what are your {}?", "tell me about the {}", "{} please", "where are the {}?")
COMMON_INTENTS = {
    "affirm": Intent(Role.YES, ("yes", "yes please", "sure", "ok", "correct", "go ahead")),
    "deny": Intent(Role.NO, ("no", "no thanks", "nope", "no way", "I don't think so")),
    "stop": Intent(Role.STOP, ("stop", "cancel", "stop it", "cancel that", "never mind")),
    "goodbye": Intent(Role.GOODBYE, ("bye", "goodbye", "see you later", "bye bye")),
    "order_pizza": Intent(Role.UNKNOWN, ("I want a pizza", "get me a pizza", "one margherita")),
    "nlu_fallback": Intent(Role.NLU_FALLBACK),
}
CONFIRMATION_STYLES = (
    "question_mark",
    "no_question_mark",
    "custom_asker",
    "rule_asker",
    "rule_answer",
    "followup_asker",
)
# Some names contain a substring that suggests a no or a stop, which the examples contradict.
MID_STORY_INTENTS = {
    "user_consents": ("I accept the terms", "I consent to the terms", "I have read the terms"),
    "pay_now": ("pay it now", "pay the bill", "settle the bill today"),
    "payment_denied": ("my payment failed", "the payment bounced", "the payment had an error"),
    "nearest_bus_stop": ("use the nearest station", "the closest station", "the station nearby"),
}
MENU_OPTIONS = {
    "one": ("1", "one", "the first", "option 1"),
    "two": ("2", "two", "the second", "option 2"),
}


class BotGenerator:
    """Adds randomly chosen flows to the description of one bot."""

    def __init__(self, seed):
        self.rng = random.Random(f"bot-{seed}")
        self.bot = Bot(seed, SHORT_HISTORY_POLICIES if seed % 3 == 2 else MIGRATED_POLICIES)
        self.bot.features.add("short_history" if seed % 3 == 2 else "migrated_policies")
        self.bot.intents.update(COMMON_INTENTS)
        self.unused_tasks = self.rng.sample(TASKS, len(TASKS))
        self.story_digression = []

    def generate_bot(self):
        self._add_common_stories()
        self._add_digressions()
        for offset in range(3):
            style_index = (self.bot.seed + 2 * offset) % len(CONFIRMATION_STYLES)
            self._add_confirmation(CONFIRMATION_STYLES[style_index])
        optional_flows = [
            self._add_shared_question,
            self._add_mid_story_intents,
            self._add_login,
            self._add_result_branch,
            self._add_action_chain,
            self._add_menus,
            self._add_form,
        ]
        for add_flow in self.rng.sample(optional_flows, 5):
            add_flow()
        return self.bot

    def _choose_variant(self, *variants):
        variant = self.rng.choice(variants)
        self.bot.features.add(variant)
        return variant

    def _add_story(self, *steps, is_rule=False, condition=()):
        self.bot.stories.append(Story(steps, is_rule, condition))

    def _add_intent(self, name, role, examples):
        self.bot.intents[name] = Intent(role, tuple(examples))
        return f"/{name}"

    def _add_request(self):
        """Add the intent of an unused task, and return its name and its story step."""
        words = self.unused_tasks.pop().split()
        task = "_".join(words)
        examples = [template.format(*words) for template in REQUEST_TEMPLATES]
        return task, self._add_intent(task, Role.REQUEST, examples)

    def _add_response(self, name, text=None, **attributes):
        text = text or f"{name.capitalize()}."
        self.bot.actions[f"utter_{name}"] = Action(text.replace("_", " "), **attributes)
        return f"utter_{name}"

    def _add_question(self, name, text):
        return self._add_response(name, text, is_prompt=True, is_question=True)

    def _add_custom_action(self, name, text=None, **attributes):
        self.bot.actions[f"action_{name}"] = Action(text, is_custom=True, **attributes)
        return f"action_{name}"

    def _add_task_actions(self, task):
        """Add the custom action that performs `task`, and return the steps of its turn."""
        variant = self._choose_variant(
            "silent_action", "uttering_action", "response_after_action", "response_before_action"
        )
        text = f"Finished: {task}." if variant == "uttering_action" else None
        action = self._add_custom_action(task, text)
        if variant == "response_after_action":
            return [action, self._add_response(f"{task}_done")]
        if variant == "response_before_action":
            return [self._add_response("one_moment"), action]
        return [action]

    def _add_common_stories(self):
        self._add_story("/goodbye", self._add_response("goodbye"), is_rule=self.rng.random() < 0.5)
        if self._choose_variant("stop_story", "no_stop_story") == "stop_story":
            self._add_story("/stop", self._add_response("stopped"))
        if self._choose_variant("fallback_rule", "no_fallback_rule") == "fallback_rule":
            self._add_story("/nlu_fallback", self._add_response("please_rephrase"), is_rule=True)
        if self._choose_variant("default_response", "silent_fallback") == "default_response":
            self._add_response("default", "Sorry, I did not understand.")

    def _add_faq(self, topic, role, action, is_rule):
        examples = [template.format(topic) for template in FAQ_TEMPLATES]
        steps = [self._add_intent(topic, role, examples), action]
        self._add_story(*steps, is_rule=is_rule)
        return steps

    def _add_digressions(self):
        hours = self._add_response("hours", "We open at nine.")
        self.story_digression = self._add_faq("hours", Role.DIGRESSION, hours, is_rule=False)
        fees = self._add_response("fees", "No problem, there are no fees.")
        self._add_faq("fees", Role.DIGRESSION, fees, is_rule=True)
        rates = self._add_custom_action("rates", "The rate is 2%.")
        self._add_faq("rates", Role.DIGRESSION, rates, is_rule=self.rng.random() < 0.5)
        text = self.rng.choice(("Can you see the link now?", "Tell me if you see the link."))
        manuals = self._add_response("manuals", text, is_question=True)
        self._add_faq("manuals", Role.ASKING_DIGRESSION, manuals, is_rule=self.rng.random() < 0.5)

    def _add_denial(self, task, prefix):
        variant = self._choose_variant("no_denial_story", "denial_response", "denial_action")
        if variant == "denial_response":
            self._add_story(*prefix, "/deny", self._add_response(f"{task}_skipped"))
        elif variant == "denial_action":
            self._add_story(*prefix, "/deny", self._add_custom_action(f"discard_{task}"))

    def _add_confirmation(self, style):
        self.bot.features.add(style)
        task, request = self._add_request()
        if style == "custom_asker":
            question = self._add_custom_action(
                f"preview_{task}", f"Proceed with {task}?", is_prompt=True, is_question=True
            )
        elif style == "no_question_mark":
            question = self._add_question(f"{task}_notice", f"I will {task} once you agree.")
        else:
            question = self._add_question(f"confirm_{task}", f"Shall I {task}?")
        answer = ["/affirm", *self._add_task_actions(task)]
        if style in ("rule_asker", "rule_answer"):
            self._add_story(request, question, is_rule=True)
        if style == "rule_answer":
            self._add_story(question, *answer, is_rule=True)
            return
        self._add_story(request, question, *answer)
        self._add_denial(task, [request, question])
        if style == "followup_asker":
            other_task, other_request = self._add_request()
            self._add_story(other_request, self._add_custom_action(other_task, followup=question))
        if style in ("question_mark", "no_question_mark"):
            variant = self._choose_variant("repeat_story", "late_yes_story", "no_digression_story")
            if variant == "repeat_story":
                self._add_story(request, question, *self.story_digression, question, *answer)
            elif variant == "late_yes_story":
                self._add_story(request, question, *self.story_digression, *answer)

    def _add_shared_question(self):
        self.bot.features.add("shared_question")
        question = self._add_question("are_you_sure", "Are you sure?")
        for _ in range(2):
            task, request = self._add_request()
            self._add_story(request, question, "/affirm", *self._add_task_actions(task))
            self._add_denial(task, [request, question])

    def _add_mid_story_intents(self):
        for intent in self.rng.sample(list(MID_STORY_INTENTS), 2):
            task, request = self._add_request()
            if self._choose_variant("response_prompt", "custom_prompt") == "response_prompt":
                prompt = self._add_response(f"{task}_details", is_prompt=True)
            else:
                prompt = self._add_custom_action(f"show_{task}", f"About {task}.", is_prompt=True)
            reply = self._add_intent(intent, Role.REPLY, MID_STORY_INTENTS[intent])
            self._add_story(request, prompt, reply, self._add_custom_action(task))

    def _add_login(self):
        self.bot.features.add("login")
        self.bot.result_slots["auth"] = (True, False)
        request = self._add_intent("log_in", Role.REQUEST, ("log in", "sign me in", "log me in"))
        login = self._add_custom_action("login", result_slot="auth")
        success = create_slot_step("auth", True)
        welcome = self._add_response("welcome", is_prompt=True)
        task, task_request = self._add_request()
        self._add_story(
            request, login, success, welcome, task_request, self._add_custom_action(task)
        )
        if self._choose_variant("login_failure_story", "no_login_failure_story").startswith("log"):
            failure = create_slot_step("auth", False)
            self._add_story(request, login, failure, self._add_response("login_failed"))
        task, task_request = self._add_request()
        self._add_story(success, task_request, self._add_custom_action(task))

    def _add_result_branch(self):
        task, request = self._add_request()
        is_bool = self._choose_variant("bool_result", "categorical_result") == "bool_result"
        slot = f"{task}_result"
        values = (True, False) if is_bool else ("approved", "pending", "rejected")
        self.bot.result_slots[slot] = values
        check = self._add_custom_action(f"try_{task}", result_slot=slot)
        for value in values:
            branch = [self._add_response(f"{task}_{value}".lower())]
            if value == values[0] and self.rng.random() < 0.5:
                branch.insert(0, self._add_custom_action(f"commit_{task}"))
            self._add_story(request, check, create_slot_step(slot, value), *branch)

    def _add_action_chain(self):
        self.bot.features.add("action_chain")
        task, request = self._add_request()
        first = self._add_custom_action(f"prepare_{task}", followup=self._add_custom_action("log"))
        done = self._add_response(f"{task}_done")
        self._add_story(request, first, self._add_custom_action(task), done)

    def _add_menus(self):
        self.bot.features.add("menus")
        greeting = self._add_intent("greet", Role.REQUEST, ("hello", "hi", "good morning", "hey"))
        options = [self._add_intent(name, Role.REPLY, MENU_OPTIONS[name]) for name in MENU_OPTIONS]
        main_menu = self._add_question("main_menu", "1 for cards, 2 for accounts. Which one?")
        for option, topic in zip(options, ("cards", "accounts")):
            submenu = self._add_question(f"{topic}_menu", f"1 list, 2 close {topic}. Which one?")
            items = [self._add_response(f"list_{topic}"), self._add_custom_action(f"close_{topic}")]
            for item_option, item in zip(options, items):
                self._add_story(greeting, main_menu, option, submenu, item_option, item)

    def _add_form(self):
        task, request = self._add_request()
        form = f"{task}_form"
        self.bot.forms[form] = "city"
        examples = ("[Paris](city)", "in [Rome](city)", "it is [Oslo](city)", "[Lima](city) please")
        self._add_intent("inform", Role.REPLY, examples)
        self._add_question("ask_city", "Which city?")
        start, end = {"active_loop": form}, {"active_loop": None}
        submit = self._add_custom_action(task)
        if self._choose_variant("form_in_rules", "form_with_confirmation") == "form_in_rules":
            self._add_story(request, form, start, is_rule=True)
            self._add_story(form, end, submit, is_rule=True, condition=(start,))
        else:
            question = self._add_question(f"confirm_{task}", f"Shall I {task} there?")
            self._add_story(request, form, start, end, question, "/affirm", submit)
            self._add_denial(task, [request, form, start, end, question])


def generate_bot(seed):
    return BotGenerator(seed).generate_bot()
