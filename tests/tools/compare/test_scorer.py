import asyncio
import json

import pytest

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.tools.compare.scorer import ModelScorer
from tests.bots import CLASSIFIER, POLICY, TOKENIZER, create_tracker, train_bot, write_bot


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    bot_directory = write_bot(
        tmp_path_factory.mktemp("bot"),
        {"hi": ["/greet", "utter_greet"]},
        nlu={
            "faq/price": ["how much is it", "what does it cost"],
            "faq/address": ["where is it", "what is the address"],
            "greet": ["hello", "good morning"],
            "bye": ["goodbye", "see you"],
        },
        data={
            "responses": {f"utter_faq/{name}": [{"text": name}] for name in ("price", "address")},
            "rules": [{"rule": "bye", "steps": [{"intent": "bye"}, {"action": "utter_bye"}]}],
        },
        pipeline=[TOKENIZER, CLASSIFIER],
        policies=[POLICY, {"name": "RulePolicy"}],
    )
    return ModelScorer(str(train_bot(bot_directory)))


def test_response_is_selected_by_the_predicted_intent(scorer):
    assert asyncio.run(scorer.parse_text("how much is it"))["predicted_response"] == "faq/price"
    assert asyncio.run(scorer.parse_text("hello"))["predicted_response"] == "greet"


@pytest.mark.parametrize(
    ("repeatable_questions", "expected"), [([], "utter_greet"), (["utter_greet"], "fallback")]
)
def test_repeated_question_is_scored_as_a_fallback(
    scorer, tmp_path, repeatable_questions, expected
):
    probe = {
        "category": "",
        "story": 0,
        "intents": ["greet"],
        "expected_action": None,
        "repeatable_questions": repeatable_questions,
        "events": [event.as_dict() for event in create_tracker(scorer.agent, "/greet").events],
    }
    (tmp_path / "probes.json").write_text(json.dumps([probe]))
    (record,) = asyncio.run(scorer.score_probes(str(tmp_path / "probes.json")))
    assert record["predicted"] == expected


def test_network_confidence_is_recorded_unless_a_rule_wins(scorer, tmp_path):
    story = ["/greet", "utter_greet", "/faq", "utter_greet", "/bye", "utter_bye"]
    write_bot(tmp_path, {"test": story})
    steps, _ = asyncio.run(scorer.score_stories(str(tmp_path / "data")))
    story_step, unseen_step, rule_step = (
        step for step in steps if step["expected"] != ACTION_LISTEN
    )
    assert story_step["network"] == {
        "predicted": "utter_greet",
        "confidence": pytest.approx(1, abs=0.01),
    }
    assert unseen_step["predicted"] == "fallback"
    assert unseen_step["network"]["confidence"] < 0.1
    assert rule_step["predicted"] == "utter_bye"
    assert rule_step["network"] is None
