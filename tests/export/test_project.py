import re

import pytest
from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.shared.utils.io import read_yaml_file
from rasa.validator import Validator

from rasa_mtrl.constants import UTTERANCE_ACTION_SLOT, UTTERANCE_SLOT
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.errors import InputError
from rasa_mtrl.export import write_project
from tests.corpora.samples import (
    COMMUNICATOR_STATES,
    SAMPLE_BUILDERS,
    read_corpus,
    read_files,
    write_files,
)


def convert_sample(corpus, directory):
    dialogues = read_corpus(corpus, write_files(directory / "in", SAMPLE_BUILDERS[corpus]()))
    write_project(dialogues, directory / "bot", name=corpus)
    return directory / "bot"


def build_dialogue(message, action, utterance, split="train"):
    return Dialogue(message, [Turn(USER, "ask", message), Turn(SYSTEM, action, utterance)], split)


@pytest.mark.filterwarnings("ignore:The intent .* is (not used|listed)")
@pytest.mark.parametrize("corpus", SAMPLE_BUILDERS)
def test_project_passes_rasa_validation(tmp_path, corpus):
    bot_directory = convert_sample(corpus, tmp_path)
    importer = RasaFileImporter(
        str(bot_directory / "config.yml"),
        str(bot_directory / "domain.yml"),
        str(bot_directory / "data"),
    )
    validator = Validator.from_importer(importer)
    assert validator.intents.intent_examples
    assert validator.verify_domain_validity() and validator.verify_nlu()
    assert validator.verify_actions_in_stories_rules() and validator.verify_slot_mappings()
    assert validator.verify_story_structure(ignore_warnings=False)


def test_dstc2_story_has_expected_steps(tmp_path):
    bot_directory = convert_sample("dstc2", tmp_path)
    story = read_yaml_file(bot_directory / "tests/test_stories.yml")["stories"][0]
    assert story["story"] == "call-d"
    # With two training calls, every word is rare, so screening marks all templates unfillable.
    assert story["steps"][:9] == [
        {"intent": "hello"},
        {"slot_was_set": [{UTTERANCE_SLOT: "Good evening. Where shall we eat? {?}"}]},
        {"action": "utter_welcomemsg"},
        {
            "intent": "inform",
            "user": "a [moderately](pricerange:moderate) priced [nepali](food) place",
        },
        {"slot_was_set": [{"mtrl_matches": "none"}]},
        {
            "slot_was_set": [
                {UTTERANCE_SLOT: "I know {count} {food} places. Which side of the river? {?}"}
            ]
        },
        {"action": "utter_impl_conf+inform_count+request_area"},
        {"intent": "dontcare", "user": "i dont care"},
        {"slot_was_set": [{"area": "dontcare"}]},
    ]


def test_only_informed_and_search_slots_are_featurized(tmp_path):
    slots = Domain.load(convert_sample("dstc2", tmp_path) / "domain.yml").slots
    assert {slot.name for slot in slots if slot.has_features()} == {
        "area",
        "food",
        "pricerange",
        "mtrl_matches",
        "mtrl_offer",
    }


def test_held_out_text_occurs_only_in_its_split(tmp_path):
    dialogues = [
        build_dialogue("one", "tell", "known"),
        build_dialogue("tuning question", "tell", "tuning answer", "dev"),
        build_dialogue("final question", "rare", "final answer", "test"),
    ]
    write_project(dialogues, tmp_path, name="bot")
    files = read_files(tmp_path)
    for word, directory in {b"tuning": "dev", b"final": "tests"}.items():
        file_names = {name for name, content in files.items() if word in content}
        assert file_names == {f"{directory}/test_nlu.yml", f"{directory}/test_stories.yml"}
    assert "utter_rare" in Domain.load(tmp_path / "domain.yml").responses


@pytest.mark.parametrize(
    ("selected_action", "expected"), [("utter_tell", "selected"), (None, "frequent")]
)
def test_response_uses_selected_or_default_utterance(tmp_path, selected_action, expected):
    dialogues = [
        build_dialogue(str(index), "tell", utterance)
        for index, utterance in enumerate(["rare"] * 3 + ["frequent"] * 4 + ["It costs 9."] * 5)
    ]
    write_project(dialogues, tmp_path, name="bot")
    generator = TemplatedNaturalLanguageGenerator(Domain.load(tmp_path / "domain.yml").responses)
    slots = {UTTERANCE_SLOT: "selected", UTTERANCE_ACTION_SLOT: selected_action}
    assert generator.generate_from_slots("utter_tell", slots, "shell")["text"] == expected


def test_config_depends_on_corpus(tmp_path):
    dstc2_config = read_yaml_file(convert_sample("dstc2", tmp_path / "a") / "config.yml")
    assert {"name": "EntitySynonymMapper"} in dstc2_config["pipeline"]
    assert dstc2_config["policies"] == [
        {"name": "rasa_mtrl.MTRLPolicy", "stories": "recorded", "table": "restaurants.yml"}
    ]
    bot_directory = convert_sample("atis", tmp_path / "b")
    atis_config = read_yaml_file(bot_directory / "config.yml")
    assert atis_config["pipeline"][-1] == {"name": "rasa_mtrl.MTRLClassifier"}
    assert atis_config["policies"] == []
    assert not list(bot_directory.rglob("*stories*"))


def test_communicator_templates_fill_only_user_values(tmp_path):
    extra_states = (
        "DIALOGUE LEVEL\nStateNumber: 3\nSpeaker: system\nSpeechAct: [explicit_confirm]\n"
        "Output: So you fly to port elm?\n\n"
        "DIALOGUE LEVEL\nStateNumber: 4\nSpeaker: system\nSpeechAct: [present_info]\n"
        "Output: It leaves at six thirty.\n\n"
    )
    calls = {f"cmu/{index}.txt": COMMUNICATOR_STATES + extra_states for index in range(10)}
    dialogues = read_corpus("communicator", write_files(tmp_path, calls))
    write_project(dialogues, tmp_path / "bot", name="bot")
    stories = (tmp_path / "bot/data/stories.yml").read_text()
    assert "So you fly to {dest_city}?" in stories and "six thirty. {?}" in stories
    assert not re.search("port elm|six thirty", (tmp_path / "bot/domain.yml").read_text())


def test_missing_train_split_is_rejected(tmp_path):
    with pytest.raises(InputError, match="No dialogue is in the train split"):
        write_project([build_dialogue("one", "tell", "two", "test")], tmp_path, name="bot")
