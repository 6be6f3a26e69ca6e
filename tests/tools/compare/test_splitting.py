from rasa_mtrl.tools.compare.splitting import split_data
from rasa_mtrl.tools.compare.workspace import create_workspace
from rasa_mtrl.tools.project.intent_acts import resolve_domain_acts
from rasa_mtrl.tools.project.probes import QUESTION_LOOKBACK, generate_probes
from rasa_mtrl.tools.project.story_events import extract_stories
from tests.bots import EXAMPLE_BOT, write_bot
from tests.tools.compare.samples import RASA_CONFIG


def test_test_data_is_disjoint_from_training_data(tmp_path):
    workspace = create_workspace(EXAMPLE_BOT, tmp_path / "bot", tmp_path / "out")

    def read_texts(path):
        nlu_data = workspace.create_importer(path).importer.get_nlu_data()
        return {example.get("text") for example in nlu_data.intent_examples}

    def read_story_names(path):
        story_graph = workspace.create_importer(path).get_stories()
        return {step.block_name for step in story_graph.story_steps}

    all_texts = read_texts("data")
    split_data(workspace, "tests", fold_count=2, train_fraction=1.0, config=RASA_CONFIG)

    test_texts = read_texts(workspace.test_examples_path)
    assert test_texts
    assert read_texts("data") == all_texts - test_texts
    # A small bot gets additional splits until 200 examples are scored, and no example twice.
    test_splits = [test_texts, *(read_texts(fold.test_path) for fold in workspace.nlu_folds)]
    assert sum(map(len, test_splits)) == len(set().union(*test_splits)) >= 200
    for fold in workspace.nlu_folds:
        assert read_texts(fold.train_path) == all_texts - read_texts(fold.test_path)
    assert workspace.create_importer("data").get_nlu_data().lookup_tables

    first_fold, second_fold = workspace.story_folds
    train_names = read_story_names(first_fold.train_path)
    test_names = read_story_names(first_fold.test_path)
    assert not train_names & test_names
    assert "say goodbye" in train_names
    assert "greeting" in test_names ^ read_story_names(second_fold.test_path)


def create_probes(directory, stories):
    bot_directory = write_bot(directory / "bot", stories)
    workspace = create_workspace(bot_directory, directory / "copy", directory / "out")
    importer = workspace.create_importer("data")
    extracted_stories = extract_stories(importer.get_stories(), importer.get_domain())
    return generate_probes(importer, extracted_stories, resolve_domain_acts(importer, RASA_CONFIG))


def test_delayed_yes_may_lead_back_to_its_question(tmp_path):
    digressions = ["/ask_hours", "utter_hours"] * QUESTION_LOOKBACK
    stories = {
        "order": ["/order", "utter_1", "/affirm", "utter_done"],
        "digressions": ["/order", "utter_1", *digressions],
    }
    (probe,) = (probe for probe in create_probes(tmp_path, stories) if not probe.expected_action)
    assert probe.repeatable_questions == ("utter_1",)


def test_probes_are_derived_from_the_stories(tmp_path):
    stories = {
        "order": ["/order", "utter_1", "/affirm", "utter_done"],
        "hours": ["/ask_hours", "utter_hours"],
    }
    probes = {(*probe.intents, probe.expected_action) for probe in create_probes(tmp_path, stories)}
    assert probes >= {
        ("order", "ask_hours", "utter_hours"),
        ("ask_hours", "ask_hours", "utter_hours"),
        ("ask_hours", "affirm", None),
    }
    assert not any(probe[-3:] == ("order", "affirm", None) for probe in probes)
