"""MTRLPolicy on conversations that deviate from the stories.

A number in a test name or ID is an issue of RasaHQ/rasa, or with "core" of RasaHQ/rasa_core.
"""

import itertools
import random
import shutil
import warnings
from pathlib import Path

import pytest
import rasa
from rasa.core.agent import Agent
from rasa.shared.core.events import SlotSet
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.shared.utils.io import write_yaml

from rasa_mtrl.components.trackers.stories import read_story_dialogues
from rasa_mtrl.constants import ACTION_LISTEN
from tests.bots import (
    CLASSIFIER,
    POLICY,
    TOKENIZER,
    create_message,
    predict_action,
    send_messages,
    train_agent,
    train_bot,
    write_bot,
)

RULE_POLICY = {"name": "RulePolicy"}
ACTION_FALLBACK = "action_default_fallback"

_sender_ids = itertools.count()


def create_slot_step(**values):
    return {"slot_was_set": [{name: value} for name, value in values.items()]}


def create_intent_step(intent, *entities):
    return {"intent": intent, "entities": [{name: "x"} for name in entities]}


def create_form_steps(form):
    return [{"action": form}, {"active_loop": form}]


def create_rule(intent, *steps):
    return {"rule": intent, "steps": [{"intent": intent}, *steps]}


def define_custom_slot(slot_type, **options):
    return {"type": slot_type, "mappings": [{"type": "custom"}], **options}


def define_entity_slot(entity, **options):
    return {"type": "text", "mappings": [{"type": "from_entity", "entity": entity}], **options}


def define_responses(names):
    """Return responses whose text is their name without `utter_`."""
    return {name: [{"text": name.removeprefix("utter_")}] for name in names}


def train_story_agent(
    directory,
    stories,
    *,
    seed=0,
    extra_responses=(),
    policies=(RULE_POLICY,),
    domain=(),
    **options,
):
    """Train `policies` and MTRLPolicy, with a response for each `utter_` step of `stories`."""
    steps = itertools.chain.from_iterable(stories.values())
    names = {step for step in steps if str(step).startswith("utter_")}
    responses = define_responses([*names, *extra_responses, "utter_default"])
    policies = [*policies, POLICY | {"random_seed": seed}]
    domain = {"responses": responses, **dict(domain)}
    return train_agent(directory, stories, policies=policies, domain=domain, **options)


def run_conversation(agent, messages):
    """Send space-separated `messages` as a new sender, and return the joined responses to each."""
    responses = send_messages(agent, *messages.split(), sender=str(next(_sender_ids)))
    return [" ".join(texts) for texts in responses]


@pytest.fixture(scope="module", params=[0, 1])
def bank_agent(request, tmp_path_factory):
    send = ["/transfer", "utter_ask_send"]
    cancel = ["/cancel_order", "utter_ask_number", "/inform", "utter_ask_cancel"]
    faq_intents = ["fees", "cards", "loans", "branches", "savings"]
    stories = {
        "balance": ["/greet", "utter_hi", "/balance", "utter_balance"],
        "bye": ["/bye", "utter_bye"],
        "hours": ["/hours", "utter_hours"],
        "five": [step for name in faq_intents for step in (f"/{name}", f"utter_{name}")],
        "send": [*send, "/affirm", "utter_sent", "utter_anything_else", "/deny", "utter_bye"],
        "keep": [*send, "/deny", "utter_not_sent"],
        "cancel": [*cancel, "/affirm", "utter_cancelled", "utter_anything_else"],
        "leave": [*cancel, "/deny", "utter_kept"],
        "small": ["/coffee", "utter_ask_size", "/small", "utter_small_ordered"],
        "large": ["/coffee", "utter_ask_size", "/large", "utter_large_ordered"],
    }
    nlu = {
        "affirm": ["yes", "yes send it", "do send it", "sure", "please send it"],
        "deny": ["no", "nope", "never"],
        "hours": ["when are you open", "opening hours"],
    }
    rules = [
        create_rule("joke", {"action": "utter_joke"}),
        create_rule("stop", {"action": "utter_stopped"}),
    ]
    return train_story_agent(
        tmp_path_factory.mktemp("bank"),
        stories,
        seed=request.param,
        nlu=nlu,
        data={"rules": rules},
        extra_responses=["utter_joke", "utter_stopped"],
    )


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        pytest.param("/greet /greet", "hi", id="5067"),
        pytest.param("/balance", "balance", id="request without greeting"),
        pytest.param("/transfer /hours /affirm", "sent anything_else", id="core 775"),
        pytest.param("/transfer /greet /joke /hours /deny", "not_sent", id="three digressions"),
        pytest.param("/transfer /greet", "hi ask_send", id="greeting does not affirm"),
        pytest.param("/affirm", "default", id="affirm without prompt"),
        pytest.param("/transfer /affirm /affirm", "default", id="repeated affirm"),
        pytest.param("/transfer /deny /affirm", "default", id="affirm after deny"),
        pytest.param("/transfer /bye /affirm", "default", id="affirm after goodbye"),
        pytest.param("/transfer /stop /affirm", "default", id="affirm after stop rule"),
        pytest.param("/transfer /coffee /affirm", "default", id="affirm after another question"),
        pytest.param("/transfer /coffee /small /affirm", "default", id="affirm after other topic"),
        pytest.param("/transfer /hours /joke /fees /cards", "cards ask_send", id="repeated prompt"),
        pytest.param(
            "/transfer /hours /joke /fees /cards /affirm",
            "sent anything_else",
            id="repeated prompt does not expire",
        ),
        pytest.param("/coffee /hours /joke /fees /cards /large", "default", id="expired prompt"),
        pytest.param("/transfer /nlu_fallback /affirm", "sent anything_else", id="after fallback"),
        pytest.param("/cancel_order /affirm", "default", id="affirm instead of value"),
        pytest.param("/cancel_order /affirm /inform /deny", "kept", id="value after fallback"),
        pytest.param("/cancel_order /inform /affirm /deny", "bye", id="open-ended prompt"),
        pytest.param("/large", "default", id="choice without prompt"),
        pytest.param("/coffee /hours /large", "large_ordered", id="choice after digression"),
        pytest.param("/coffee /large /large", "large_ordered", id="repeated choice"),
    ],
)
def test_requests_are_answered_anywhere_and_replies_need_an_open_prompt(
    bank_agent, messages, expected
):
    assert run_conversation(bank_agent, messages)[-1] == expected


def test_core_332_requests_of_one_story_are_answered_in_any_order(bank_agent):
    permutations = itertools.permutations(["loans", "savings", "cards", "fees"])
    for intents in itertools.islice(permutations, 8):
        messages = " ".join(f"/{intent}" for intent in intents)
        assert run_conversation(bank_agent, messages) == list(intents)


@pytest.mark.parametrize("confidence", [0.35, 0.82, 0.99])
def test_nlu_intent_overrides_message_text(bank_agent, confidence):
    message = create_message("deny", "no no do not send it", confidence)
    prediction = predict_action(bank_agent, "/transfer", "utter_ask_send", message)
    assert prediction == ("utter_not_sent", 1.0)


def test_nlu_fallback_overrides_message_text(bank_agent):
    message = create_message("nlu_fallback", "yes send it", 0.3)
    assert predict_action(bank_agent, "/transfer", "utter_ask_send", message)[0] == ACTION_FALLBACK


def test_bot_falls_back_without_rule_policy(tmp_path):
    stories = {"send": ["/transfer", "utter_ask_send", "/affirm", "utter_sent"]}
    agent = train_story_agent(tmp_path, stories, policies=[])
    assert run_conversation(agent, "/affirm /transfer /affirm") == ["default", "ask_send", "sent"]
    assert predict_action(agent, "/affirm")[1] < 0.1


def test_2087_question_answered_by_the_latest_message_is_skipped(tmp_path):
    stories = {
        "in turn": [
            "/book",
            "utter_ask_start",
            create_intent_step("inform", "start"),
            "utter_ask_end",
            create_intent_step("inform", "end"),
            "utter_booked",
        ],
        "at once": [create_intent_step("book", "start", "end"), "utter_booked"],
    }
    slots = {name: define_entity_slot(name) for name in ("start", "end")}
    agent = train_story_agent(tmp_path, stories, domain={"entities": list(slots), "slots": slots})
    both_values = '/book /inform{"start":"1","end":"2"}'
    assert run_conversation(agent, both_values) == ["ask_start", "booked"]
    start_only = '/book /inform{"start":"1"}'
    assert run_conversation(agent, start_only)[-1] == "ask_end"
    assert run_conversation(agent, start_only + ' /inform{"start":"2"}')[-1] == "default"


@pytest.fixture(scope="module")
def form_agent(tmp_path_factory):
    stop = ["/taxi", *create_form_steps("taxi_form"), "/stop", "utter_ask_go_on"]
    stories = {
        "go on": [*stop, "/affirm", "taxi_form", {"active_loop": None}, "utter_taxi_coming"],
        "give up": [*stop, "/deny", "action_deactivate_loop", {"active_loop": None}, "utter_ok"],
        "hotel": [
            "/hotel",
            *create_form_steps("hotel_form"),
            {"active_loop": None},
            "utter_hotel_booked",
        ],
        "hours": ["/hours", "utter_hours"],
        "thanks": ["/thank", "utter_welcome"],
        "tip": ["/tip", "utter_ask_tip", "/affirm", "utter_tip"],
    }
    submit_rule = {
        "rule": "submit",
        "condition": [{"active_loop": "ruled_form"}],
        "steps": [{"action": "ruled_form"}, {"active_loop": None}, {"action": "utter_ok"}],
    }
    slot_by_form = {"taxi_form": "street", "hotel_form": "city", "ruled_form": "name"}
    slot_names = list(slot_by_form.values())
    domain = {
        "intents": [
            "taxi",
            "hotel",
            "ruled",
            "stop",
            "affirm",
            "deny",
            "hours",
            "thank",
            "tip",
            "inform",
        ],
        "entities": slot_names,
        "slots": {
            name: define_entity_slot(name, influence_conversation=False) for name in slot_names
        },
        "forms": {form: {"required_slots": [name]} for form, name in slot_by_form.items()},
    }
    return train_story_agent(
        tmp_path_factory.mktemp("forms"),
        stories,
        domain=domain,
        data={"rules": [create_rule("ruled", *create_form_steps("ruled_form")), submit_rule]},
        extra_responses=[f"utter_ask_{name}" for name in slot_names],
    )


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        pytest.param(
            '/hotel /stop /affirm /inform{"city":"x"}',
            ["ask_city", "ask_go_on", "ask_city", "hotel_booked"],
            id="3428",
        ),
        pytest.param(
            "/hotel /stop /deny /stop", ["ask_city", "ask_go_on", "ok", "default"], id="deactivated"
        ),
        pytest.param(
            '/taxi /hours /thank /inform{"street":"x"}',
            ["ask_street", "hours ask_street", "welcome ask_street", "taxi_coming"],
            id="digressions",
        ),
        pytest.param(
            '/ruled /hours /inform{"name":"x"}',
            ["ask_name", "hours ask_name", "ok"],
            id="rule-only form",
        ),
        pytest.param(
            '/hotel /tip /affirm /inform{"city":"x"}',
            ["ask_city", "ask_tip", "tip ask_city", "hotel_booked"],
            id="nested topic",
        ),
        pytest.param(
            '/hotel /tip /inform{"city":"x"}',
            ["ask_city", "ask_tip", "hotel_booked"],
            id="abandoned nested topic",
        ),
        pytest.param(
            '/hotel /affirm /inform{"city":"x"}',
            ["ask_city", "default ask_city", "hotel_booked"],
            id="affirm without question",
        ),
        pytest.param(
            '/hotel /hotel /hotel /inform{"city":"x"}',
            ["ask_city", "ask_city", "ask_city", "hotel_booked"],
            id="repeated form request",
        ),
        pytest.param(
            '/ruled /ruled /hours /ruled /inform{"name":"x"}',
            ["ask_name", "ask_name", "hours ask_name", "ask_name", "ok"],
            id="repeated request of rule-only form",
        ),
        pytest.param(
            '/hotel /hotel{"street":"x"} /stop /deny',
            ["ask_city", "ask_city", "ask_go_on", "ok"],
            id="repeated form request with unrelated entity",
        ),
    ],
)
def test_form_resumes_after_interruption(form_agent, messages, expected):
    assert run_conversation(form_agent, messages) == expected


def test_2284_float_slot_selects_the_branch_with_the_nearest_value(tmp_path):
    story_values = {"score": (0, 5, 100), "price": (10, 50)}
    stories = {
        f"{name} {value}": [f"/{name}", create_slot_step(**{name: value}), f"utter_{name}_{value}"]
        for name, values in story_values.items()
        for value in values
    }
    slots = {
        "score": define_custom_slot("float", max_value=100),
        "price": define_custom_slot("float", max_value=1000),
    }
    agent = train_story_agent(tmp_path, stories, domain={"slots": slots})
    for name, value, nearest_value in [
        ("score", 7, 5),
        ("score", 1, 0),
        ("score", 80, 100),
        ("price", 12, 10),
        ("price", 45, 50),
    ]:
        action, _ = predict_action(agent, f"/{name}", SlotSet(name, value))
        assert action == f"utter_{name}_{nearest_value}"


def test_entity_selects_the_branch_regardless_of_greeting_or_stale_slot(tmp_path):
    stories = {
        "which": ["/show", "utter_ask_kind"],
        "this": ["/greet", "utter_hi", create_intent_step("show", "kind"), "utter_list"],
    }
    domain = {"entities": ["kind"], "slots": {"kind": define_entity_slot("kind")}}
    agent = train_story_agent(tmp_path, stories, domain=domain)
    assert run_conversation(agent, "/greet /show") == ["hi", "ask_kind"]
    assert run_conversation(agent, '/show{"kind":"a"} /show') == ["list", "ask_kind"]


@pytest.mark.parametrize("base_values", [{}, {"funded": True, "verified": True}])
def test_branch_requires_all_slot_values_of_its_story(tmp_path, base_values):
    names = ("funded", "verified")
    stories = {"pays": ["/pay", create_slot_step(funded=True, verified=True), "utter_paid"]}
    for name in names:
        stories[name] = ["/pay", create_slot_step(**base_values | {name: False}), "utter_refused"]
    slots = {name: define_custom_slot("bool") for name in names}
    agent = train_story_agent(tmp_path, stories, domain={"slots": slots})
    for values in itertools.product([True, False, None], repeat=2):
        action, _ = predict_action(agent, "/pay", *map(SlotSet, names, values))
        assert (action == "utter_paid") == all(values)
        if values in [(True, False), (False, True)]:
            assert action == "utter_refused"


def test_twenty_intents_branch_on_separate_slots_in_one_conversation(tmp_path):
    stories = {
        f"{index} {value}": [
            f"/i{index}",
            create_slot_step(**{f"s{index}": value}),
            f"utter_{index}_{value}",
        ]
        for index in range(20)
        for value in (True, False)
    }
    slots = {f"s{index}": define_custom_slot("bool") for index in range(20)}
    agent = train_story_agent(tmp_path, stories, domain={"slots": slots})
    rng = random.Random(0)
    for _ in range(5):
        history = []
        for index in rng.sample(range(20), 20):
            value = rng.random() < 0.5
            history += [f"/i{index}", SlotSet(f"s{index}", value)]
            assert predict_action(agent, *history)[0] == f"utter_{index}_{value}"
            history.append(f"utter_{index}_{value}")


def assert_story_is_followed(agent, steps):
    for prefix_length, next_step in enumerate([*steps[1:], ACTION_LISTEN], start=1):
        action, confidence = predict_action(agent, *steps[:prefix_length])
        assert action == (ACTION_LISTEN if next_step.startswith("/") else next_step)
        assert confidence > 0.9


def generate_conflicting_stories(conflict_type):
    if conflict_type == "pairs":
        return {
            f"{index}{variant}": [f"/c{index}", f"utter_c{variant}"]
            for index in range(10)
            for variant in "ab"
        }
    if conflict_type == "or":
        or_step = {"or": [{"intent": f"c{index}"} for index in range(10)]}
        return {variant: [or_step, f"utter_c{variant}"] for variant in "ab"}
    rng = random.Random(0)

    def generate_exchange():
        return [f"/c{rng.randrange(2)}", f"utter_c{rng.random():.0f}"]

    return {f"call {index}": generate_exchange() + generate_exchange() for index in range(200)}


@pytest.mark.filterwarnings("ignore:These stories conflict")
@pytest.mark.parametrize("conflict_type", ["pairs", "or", "recorded"])
def test_conflicts_do_not_affect_other_stories(tmp_path, conflict_type):
    consistent_stories = {
        f"clean {index}": [
            f"/a{index}",
            f"utter_ask_{index}",
            "/affirm",
            f"utter_do{index}",
            f"/b{index}",
            "utter_end",
        ]
        for index in range(40)
    }
    stories = consistent_stories | generate_conflicting_stories(conflict_type)
    intents = [f"{letter}{index}" for letter in "abc" for index in range(40)] + ["affirm"]
    agent = train_story_agent(tmp_path, stories, domain={"intents": intents})
    for steps in consistent_stories.values():
        assert_story_is_followed(agent, steps)
    assert predict_action(agent, "/c0")[0].startswith("utter_c")
    history = ["/c0", "utter_c0", "/a3", "utter_ask_3", "/affirm"]
    assert predict_action(agent, *history)[0] == "utter_do3"
    assert predict_action(agent, "/affirm")[0] == ACTION_FALLBACK


@pytest.mark.parametrize("story_count", [300, pytest.param(10_000, marks=pytest.mark.slow)])
def test_stories_with_random_continuations_are_all_followed(tmp_path, story_count):
    rng = random.Random(0)
    action_by_prefix = {}
    stories = {}
    for index in range(story_count):
        steps = []
        for _ in range(4):
            steps.append(f"/i{rng.randrange(20)}")
            steps.append(action_by_prefix.setdefault(tuple(steps), f"utter_{rng.randrange(30)}"))
        stories[f"story {index}"] = steps
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*MTRLPolicy")
        agent = train_story_agent(tmp_path, stories, policies=[])
    for steps in rng.sample(list(stories.values()), 100):
        assert_story_is_followed(agent, steps)


def test_former_value_of_a_reset_slot_selects_the_branch(tmp_path):
    stories = {
        str(value): [
            "/start",
            create_slot_step(flag=value),
            "utter_noted",
            create_slot_step(flag=None),
            "/finish",
            f"utter_was_{value}",
        ]
        for value in (True, False)
    }
    domain = {"slots": {"flag": define_custom_slot("bool")}}
    agent = train_story_agent(tmp_path, stories, domain=domain)
    for value in (True, False):
        history = ["/start", SlotSet("flag", value), "utter_noted", SlotSet("flag", None)]
        action, confidence = predict_action(agent, *history, "/finish")
        assert action == f"utter_was_{value}"
        assert confidence > 0.7


@pytest.mark.parametrize("has_text", [False, True])
def test_or_steps_that_differ_only_in_values_or_texts_expand_linearly(tmp_path, has_text):
    def create_alternative(index, value):
        if has_text:
            return {"intent": "inform", "user": f"{value}{index}"}
        return {"intent": "inform", "entities": [{"size": value}]}

    steps = []
    for index in range(10):
        steps += [{"or": [create_alternative(index, value) for value in "abc"]}, f"utter_{index}"]
    slots = {"size": define_entity_slot("size")}
    domain = {"intents": ["inform"], "entities": ["size"], "slots": slots}
    directory = write_bot(tmp_path, {"long": steps}, domain=domain)
    importer = RasaFileImporter(None, str(directory / "domain.yml"), [str(directory / "data")])
    dialogues = read_story_dialogues(importer.get_stories(), importer.get_domain())
    texts = {turn.text for dialogue in dialogues for turn in dialogue.turns if turn.text}
    assert len(texts) == (30 if has_text else 0)
    assert len(dialogues) <= (30 if has_text else 3)


def test_end_to_end_steps_are_distinguished_by_emoji_or_vowel_sign(tmp_path):
    texts = {"up": "that was 👍", "down": "that was 👎", "work": "काम है", "less": "कम है"}
    stories = {name: [{"user": text}, f"utter_{name}"] for name, text in texts.items()}
    agent = train_story_agent(tmp_path, stories)
    for name, text in texts.items():
        assert send_messages(agent, text, sender=name) == [[name]]
        assert send_messages(agent, f"{text}!!", sender=name) == [[name]]


def test_end_to_end_reply_applies_once_and_yields_to_a_confident_intent(tmp_path):
    stories = {
        "send": ["/transfer", "utter_ask_send", {"user": "go on and send it"}, "utter_sent"],
        "keep": ["/transfer", "utter_ask_send", "/deny", "utter_not_sent"],
    }
    agent = train_story_agent(tmp_path, stories)
    messages = ["go on and send it", "/transfer", "go on, send it", "go on, send it"]
    assert send_messages(agent, *messages) == [["default"], ["ask_send"], ["sent"], ["default"]]
    negated_text = "do not go on and send it"
    assert send_messages(agent, "/transfer", negated_text, sender="b")[1] == ["default"]
    message = create_message("deny", "just go on and send it", 0.9)
    assert predict_action(agent, "/transfer", "utter_ask_send", message)[0] == "utter_not_sent"


def test_intent_can_have_a_reserved_name(tmp_path):
    stories = {"a": ["/<unknown>", "utter_a"], "b": ["/<text>", "utter_b"]}
    nlu = {"<unknown>": ["no idea", "dunno", "who knows"], "<text>": ["send a text", "text me"]}
    agent = train_story_agent(tmp_path, stories, nlu=nlu, pipeline=[TOKENIZER, CLASSIFIER])
    assert send_messages(agent, "no idea", "text me") == [["a"], ["b"]]


def test_recorded_mode_uses_message_text_only_at_low_nlu_confidence(tmp_path):
    nlu = {"affirm": ["yes send it", "do send it", "sure"], "deny": ["no", "nope", "keep it"]}
    responses = {"affirm": "utter_sent", "deny": "utter_not_sent"}
    stories = {
        f"{text} {index}": [
            "/transfer",
            "utter_ask",
            {"intent": intent, "user": text},
            responses[intent],
        ]
        for intent, texts in nlu.items()
        for text in texts
        for index in range(5)
    }
    agent = train_agent(tmp_path, stories, nlu=nlu, policies=[POLICY | {"stories": "recorded"}])

    def predict_response(intent, confidence):
        message = create_message(intent, "yes send it", confidence)
        return predict_action(agent, "/transfer", "utter_ask", message)[0]

    assert predict_response("deny", 0.35) == "utter_sent"
    assert predict_response("deny", 0.82) == predict_response("deny", 1.0) == "utter_not_sent"
    assert predict_response("nlu_fallback", 0.3) == ACTION_FALLBACK


def test_recorded_mode_accepts_affirmation_only_after_a_recorded_prompt(tmp_path):
    conversations = [
        ["/transfer", "utter_ask_send", "/affirm", "utter_sent"],
        ["/transfer", "utter_ask_send", "/deny", "utter_not_sent"],
        ["/bored", "utter_ask_joke", "/affirm", "utter_joke"],
        ["/hours", "utter_hours"],
    ]
    stories = {str(index): steps for index, steps in enumerate(conversations * 5)}
    policies = [RULE_POLICY, POLICY | {"stories": "recorded"}]
    rules = [create_rule("stop", {"action": "utter_stopped"})]
    story_responses = [step for steps in conversations for step in steps[1::2]]
    responses = define_responses([*story_responses, "utter_stopped", "utter_default"])
    agent = train_agent(
        tmp_path, stories, policies=policies, data={"rules": rules}, domain={"responses": responses}
    )
    assert run_conversation(agent, "/hours /transfer /affirm /affirm")[2:] == ["sent", "default"]
    assert run_conversation(agent, "/transfer /bored /affirm")[-1] == "joke"
    assert run_conversation(agent, "/transfer /nlu_fallback /deny")[-1] == "not_sent"
    for messages in ("/affirm", "/hours /affirm", "/hours /deny", "/transfer /stop /affirm"):
        assert run_conversation(agent, messages)[-1] == "default"
    low_confidence_message = create_message("affirm", "well", 0.4)
    action, _ = predict_action(agent, "/hours", "utter_hours", low_confidence_message)
    assert action not in ("utter_sent", "utter_joke")


def test_rasa_init_bot_answers_mood_intents_without_a_greeting(tmp_path):
    initial_project = Path(rasa.__file__).parent / "cli/initial_project"
    directory = shutil.copytree(initial_project, tmp_path / "bot")
    policies = [RULE_POLICY, POLICY]
    config = {"assistant_id": "x", "language": "en", "pipeline": [], "policies": policies}
    write_yaml(config, directory / "config.yml")
    agent = Agent.load(train_bot(directory))
    history = ["/mood_unhappy", "utter_cheer_up", "utter_did_that_help"]
    assert predict_action(agent, "/mood_unhappy")[0] == "utter_cheer_up"
    history += ["/greet", "utter_greet"]
    assert predict_action(agent, *history, "/affirm")[0] == "utter_did_that_help"
    history += ["/affirm", "utter_did_that_help"]
    assert predict_action(agent, *history, "/affirm")[0] == "utter_happy"
    assert predict_action(agent, "/greet", "utter_greet", "/affirm")[0] == ACTION_FALLBACK
