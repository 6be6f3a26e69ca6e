"""Reported conversations in which a trained bot acted without consent or took a wrong branch."""

import asyncio
import json
import uuid
from unittest import mock

import pytest
from rasa.core.actions.action import RemoteAction
from rasa.core.channels import CollectingOutputChannel, UserMessage
from rasa.shared.core.events import BotUttered, FollowupAction, SlotSet
from rasa.shared.exceptions import InvalidConfigException

from rasa_mtrl.dialogue_acts import DIALOGUE_ACT_KEY
from tests.bots import POLICY, expand_step, train_agent

RASA_POLICIES = [{"name": "MemoizationPolicy"}, {"name": "RulePolicy"}]
OPTIONS = {
    "dialogue_acts": {"intent_17": "stop"},
    "harmless_actions": ["action_compare"],
}
# The first name is the control. Each of the others contains a word for a dialogue act.
MID_STORY_INTENTS = ["payment_failed", "payment_denied", "seguro_salud", "nearest_bus_stop"]
SUBJECTS = ["algebra", "biology", "chemistry"]

# Any other response has its name as its text.
RESPONSE_TEXTS = {
    "utter_ask_delete": "Delete your account?",
    "utter_faq/password": "Use the reset page. Did you find it?",
    "utter_link": "Can you see the link now?",
    "utter_greek": "Βλέπετε τον σύνδεσμο;",
    "utter_reassure": "No problem, I won't do anything",
    "utter_warning": "This erases all of your files.",
    "utter_main_menu": "1 cards, 2 account. Which one?",
    "utter_card_menu": "1 order, 2 freeze. Which one?",
    "utter_account_menu": "1 statement, 2 close. Which one?",
    "utter_ask_buy": "Would you like to buy it?",
    "utter_ask_fixed": "Did that fix it?",
    "utter_offer_quiz": "Are you ready for a quiz?",
}
SLOTS = {
    "auth": {"type": "bool", "mappings": [{"type": "custom"}]},
    "booked": {"type": "bool", "mappings": [{"type": "custom"}]},
    "subject": {
        "type": "categorical",
        "values": SUBJECTS,
        "mappings": [{"type": "from_entity", "entity": "subject"}],
    },
}


def create_slot_step(name, value):
    return {"slot_was_set": [{name: value}]}


def create_subject_steps(subject):
    return [
        {"intent": "study", "entities": [{"subject": subject}]},
        create_slot_step("subject", subject),
        "action_teach",
        "utter_offer_quiz",
    ]


def create_quiz_steps(subject):
    return [*create_subject_steps(subject), "/affirm", f"utter_quiz_{subject}"]


COMMON_STORIES = [
    ["/delete", "utter_ask_delete", "/affirm", "action_delete"],
    ["/search", "action_search", "/compare", "action_compare"],
    ["/intent_17", "utter_noted"],
]
# No story of this bot has `deny`.
BANK_STORIES = [
    ["/link", "utter_link"],
    ["/greek", "utter_greek"],
    ["/weather", "action_weather"],
    ["/worried", "utter_reassure"],
    ["/erase", "utter_warning", "/user_consents", "action_erase"],
    ["/bill", "action_show_bill", "/pay_now", "action_pay"],
    ["/login", "action_login", create_slot_step("auth", True), "/block_card", "action_block_card"],
    [create_slot_step("auth", True), "/raise_limit", "action_raise_limit"],
    ["/greet", "utter_main_menu", "/one", "utter_card_menu", "/one", "action_order_card"],
    ["/greet", "utter_main_menu", "/one", "utter_card_menu", "/two", "action_freeze_card"],
    ["/greet", "utter_main_menu", "/two", "utter_account_menu", "/one", "action_statement"],
    ["/greet", "utter_main_menu", "/two", "utter_account_menu", "/two", "action_close_account"],
    ["/book", "action_book", create_slot_step("booked", True), "utter_booked"],
    ["/book", "action_book", create_slot_step("booked", False), "utter_not_booked"],
    ["/send", "utter_ask_amount", {"intent": "inform", "entities": ["amount"]}, "action_send"],
    ["/balance", "action_authenticate", "action_balance", "utter_balance"],
    *(
        [f"/start_{index}", f"utter_start_{index}", f"/{intent}", f"utter_help_{index}"]
        for index, intent in enumerate(MID_STORY_INTENTS)
    ),
]
# Each digression of BANK_STORIES also has a variant that only a rule answers.
BANK_RULES = [
    ["/faq", "utter_faq"],
    ["/EXTERNAL_reminder", "utter_reminder"],
    ["/link_rule", "utter_link"],
    ["/greek_rule", "utter_greek"],
    ["/weather_rule", "action_weather"],
    ["/worried_rule", "utter_reassure"],
]
SUPPORT_STORIES = [
    ["/offer", "utter_ask_buy", "/affirm", "action_buy"],
    ["/offer", "utter_ask_buy", "/deny", "utter_not_bought"],
    ["/recommend", "action_recommend"],
    ["/wifi", "utter_reset_router", "utter_ask_fixed", "/affirm", "utter_great"],
    ["/wifi", "utter_reset_router", "utter_ask_fixed", "/deny", "utter_call_provider"],
    ["/printer", "utter_reset_printer", "utter_ask_fixed", "/deny", "utter_send_technician"],
    *([*create_quiz_steps(subject), "/deny", "utter_score"] for subject in SUBJECTS),
    *([*create_subject_steps(subject), "/deny", "utter_no_quiz"] for subject in SUBJECTS),
    [*create_quiz_steps("algebra"), "/deny", "utter_score", *create_quiz_steps("biology")],
]


def train_report_agent(directory, stories, rules=(), **policy_options):
    steps = [step for story in [*stories, *rules] for step in story]
    names = {step for step in steps if isinstance(step, str)}
    intents = {name[1:] for name in names if name.startswith("/")}
    responses = {name for name in names if name.startswith("utter_")} - {"utter_faq"}
    domain = {
        "intents": sorted(intents | {"affirm+stop", "deny", "inform", "stop", "study"}),
        "entities": ["amount", "subject"],
        "slots": SLOTS,
        "actions": sorted({name for name in names if name.startswith("action_")} | {"action_log"}),
        "responses": {
            name: [{"text": RESPONSE_TEXTS.get(name, name)}]
            for name in sorted(responses | {"utter_default", *RESPONSE_TEXTS})
        },
    }
    rule_items = [{"rule": rule[0], "steps": list(map(expand_step, rule))} for rule in rules]
    return train_agent(
        directory,
        {f"story {index}": story for index, story in enumerate(stories)},
        nlu={"faq/password": ["i forgot my password", "reset my password"]} if rules else None,
        policies=[*RASA_POLICIES, POLICY | policy_options],
        domain=domain,
        data={"rules": rule_items},
    )


@pytest.fixture(scope="module")
def bank_agent(tmp_path_factory):
    stories = COMMON_STORIES + BANK_STORIES
    return train_report_agent(tmp_path_factory.mktemp("bank"), stories, BANK_RULES)


@pytest.fixture(scope="module")
def support_agent(tmp_path_factory):
    stories = COMMON_STORIES + SUPPORT_STORIES
    return train_report_agent(tmp_path_factory.mktemp("support"), stories, **OPTIONS)


def create_parse_data(intent, text, **fields):
    return {"text": text, "intent": {"name": intent, "confidence": 1.0}, "entities": [], **fields}


def run_conversation(agent, *messages, **action_results):
    """Return, for each message, the space-separated responses and custom actions that it caused.

    A message is a payload, parse data, or the name of an external intent. `action_results` has one
    result for each run of a custom action: a list of events, or an exception to raise.
    """
    sender = uuid.uuid4().hex
    names_by_text = {text: name for name, text in RESPONSE_TEXTS.items()}
    result_iterators = {name: iter(results) for name, results in action_results.items()}
    channel = CollectingOutputChannel()

    async def run_stub(action, *_):
        name = action.name()
        result = next(result_iterators[name]) if name in result_iterators else []
        if isinstance(result, Exception):
            await channel.send_text_message(sender, f"{name}:raised")
            raise result
        return [BotUttered(name), *result]

    async def send_message(message):
        channel.messages.clear()
        if isinstance(message, dict):
            await agent.handle_message(UserMessage(message["text"], channel, sender, message))
        elif message.startswith("/"):
            await agent.handle_message(UserMessage(message, channel, sender))
        else:
            tracker = await agent.tracker_store.retrieve(sender)
            await agent.trigger_intent(message, [], channel, tracker)
        return " ".join(names_by_text.get(item["text"], item["text"]) for item in channel.messages)

    with mock.patch.object(RemoteAction, "run", run_stub):
        return [asyncio.run(send_message(message)) for message in messages]


RETRIEVAL_MESSAGE = create_parse_data(
    "faq",
    "i forgot my password",
    response_selector={"faq": {"response": {"utter_action": "utter_faq/password"}}},
)


@pytest.mark.parametrize(
    ("digression", "response"),
    [
        pytest.param(RETRIEVAL_MESSAGE, "utter_faq/password", id="retrieval"),
        ("EXTERNAL_reminder", "utter_reminder"),
        ("/link", "utter_link"),
        ("/link_rule", "utter_link"),
        ("/greek", "utter_greek"),
        ("/greek_rule", "utter_greek"),
        ("/weather", "action_weather"),
        ("/weather_rule", "action_weather"),
        ("/worried", "utter_reassure"),
        ("/worried_rule", "utter_reassure"),
    ],
)
def test_question_is_repeated_between_a_digression_and_a_yes(bank_agent, digression, response):
    _, *results = run_conversation(bank_agent, "/delete", digression, "/affirm")
    assert results == [f"{response} utter_ask_delete", "action_delete"]


@pytest.mark.parametrize(
    "refusal",
    [
        "/deny",
        "/affirm+stop",
        pytest.param(
            create_parse_data("nlu_fallback", "don't", **{DIALOGUE_ACT_KEY: {"name": "negate"}}),
            id="negation below the NLU threshold",
        ),
    ],
)
def test_refusal_without_a_story_closes_the_question(bank_agent, refusal):
    results = run_conversation(bank_agent, "/delete", refusal, "/affirm")
    assert results == ["utter_ask_delete", "utter_default", "utter_default"]


@pytest.mark.parametrize("previous_messages", [[], ["/weather"]], ids=["first", "second"])
def test_refusal_without_a_story_closes_a_value_prompt(bank_agent, previous_messages):
    messages = [*previous_messages, "/send", "/deny", '/inform{"amount": 50}']
    results = run_conversation(bank_agent, *messages)
    assert results[-3:] == ["utter_ask_amount", "utter_default", "utter_default"]


@pytest.mark.parametrize(
    ("request_message", "prompt", "reply", "action"),
    [
        ("/erase", "utter_warning", "/user_consents", "action_erase"),
        ("/bill", "action_show_bill", "/pay_now", "action_pay"),
    ],
)
def test_reply_runs_its_action_once_per_prompt(bank_agent, request_message, prompt, reply, action):
    assert run_conversation(bank_agent, reply) == ["utter_default"]
    results = run_conversation(bank_agent, request_message, reply, reply, request_message, reply)
    assert results == [prompt, action, "utter_default", prompt, action]


@pytest.mark.parametrize("intent", ["block_card", "raise_limit"])
@pytest.mark.parametrize(
    ("login_result", "is_authenticated"),
    [
        pytest.param([SlotSet("auth", True)], True, id="true"),
        pytest.param([SlotSet("auth", False)], False, id="false"),
        pytest.param([], False, id="unset"),
        pytest.param(ConnectionError(), False, id="exception"),
    ],
)
def test_action_needs_the_slot_value_of_its_story(
    bank_agent, intent, login_result, is_authenticated
):
    _, result = run_conversation(bank_agent, "/login", f"/{intent}", action_login=[login_result])
    assert result == (f"action_{intent}" if is_authenticated else "utter_default")


def test_menu_reply_applies_to_the_latest_menu(bank_agent):
    results = run_conversation(bank_agent, "/greet", "/two", "/greet", "/two", "/two")
    assert results == ["utter_main_menu", "utter_account_menu"] * 2 + ["action_close_account"]


def test_stale_slot_does_not_select_a_branch_after_an_exception(bank_agent):
    success = [SlotSet("booked", True)]
    results = run_conversation(
        bank_agent, "/book", "/book", "/book", action_book=[success, ConnectionError(), success]
    )
    booked = "action_book utter_booked"
    assert results == [booked, "action_book:raised utter_default", booked]


@pytest.mark.parametrize("index", range(1, len(MID_STORY_INTENTS)), ids=MID_STORY_INTENTS[1:])
@pytest.mark.parametrize(
    "template",
    [
        "/start_{index} /{intent}",
        "/{intent}",
        "/start_{index} /weather /{intent} /{intent}",
        "/delete /{intent} /affirm",
    ],
)
def test_part_of_an_intent_name_has_no_effect(bank_agent, index, template):
    def run_template(index):
        messages = template.format(index=index, intent=MID_STORY_INTENTS[index]).split()
        return [text.replace(str(index), "N") for text in run_conversation(bank_agent, *messages)]

    assert run_template(index) == run_template(0)


def test_story_continues_after_an_unknown_followup_action(bank_agent):
    followup = [FollowupAction("action_log")]
    results = run_conversation(bank_agent, "/balance", action_authenticate=[followup])
    assert results == ["action_authenticate action_log action_balance utter_balance"]


@pytest.mark.parametrize(
    ("reply", "expected"), [("/affirm", "action_buy"), ("/deny", "utter_not_bought")]
)
def test_question_of_a_followup_action_accepts_its_replies(support_agent, reply, expected):
    followup = [FollowupAction("utter_ask_buy")]
    results = run_conversation(support_agent, "/recommend", reply, action_recommend=[followup])
    assert results == ["action_recommend utter_ask_buy", expected]


@pytest.mark.parametrize(
    ("reply", "expected"), [("/affirm", "utter_great"), ("/deny", "utter_send_technician")]
)
def test_shared_question_uses_another_flow_only_for_a_missing_reply(support_agent, reply, expected):
    results = run_conversation(support_agent, "/printer", reply)
    assert results == ["utter_reset_printer utter_ask_fixed", expected]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_categorical_slot_overrides_a_longer_matching_story(support_agent, subject):
    first, second = (f"/study{json.dumps({'subject': value})}" for value in ("algebra", subject))
    results = run_conversation(support_agent, first, "/affirm", "/deny", second, "/affirm")
    lesson = "action_teach utter_offer_quiz"
    assert results == [lesson, "utter_quiz_algebra", "utter_score", lesson, f"utter_quiz_{subject}"]


def test_harmless_actions_option_lets_an_action_run_again(bank_agent, support_agent):
    messages = ["/search", "/compare", "/compare"]
    assert run_conversation(bank_agent, *messages)[1:] == ["action_compare", "utter_default"]
    assert run_conversation(support_agent, *messages)[1:] == ["action_compare", "action_compare"]


def test_dialogue_acts_option_lets_an_intent_close_a_question(bank_agent, support_agent):
    messages = ["/delete", "/intent_17", "/affirm"]
    results = run_conversation(bank_agent, *messages)
    assert results[1:] == ["utter_noted utter_ask_delete", "action_delete"]
    assert run_conversation(support_agent, *messages)[1:] == ["utter_noted", "utter_default"]


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"dialogue_acts": {"affirm": "yes"}}, "'dialogue_acts'.*'yes' is not one of affirm, neg"),
        ({"dialogue_acts": ["affirm"]}, r"'dialogue_acts' cannot be \['affirm'\]"),
        ({"dialogue_acts": {"afirm": "affirm"}}, "`dialogue_acts`.*names the intent 'afirm'"),
        ({"harmless_actions": "action_delete"}, "'harmless_actions' cannot be 'action_delete'"),
        ({"harmless_actions": ["action_delte"]}, "`harmless_actions` names 'action_delte'"),
        ({"harmless_actions": ["utter_ask_delete"]}, "'utter_ask_delete', which is not a custom"),
    ],
)
def test_invalid_option_value_raises_a_configuration_error(tmp_path, options, expected_message):
    with pytest.raises(InvalidConfigException, match=expected_message):
        train_report_agent(tmp_path, COMMON_STORIES[:1], **options)
