"""Option validation, and the changes that the components make to Rasa's training graph."""

import warnings

import pytest
from rasa.shared.data import TrainingType
from rasa.shared.exceptions import InvalidConfigException

from tests.bots import CLASSIFIER, POLICY, TOKENIZER
from tests.components.graphs import build_train_graph


def collect_graph_warnings(*policies, **options):
    with warnings.catch_warnings(record=True) as records:
        warnings.simplefilter("always")
        build_train_graph(*policies, **options)
    return [str(record.message) for record in records if record.category is UserWarning]


def test_unknown_option_error_suggests_the_closest_option():
    with pytest.raises(InvalidConfigException, match="no option 'epoch'. Did you mean 'epochs'"):
        build_train_graph(POLICY | {"epoch": 3})
    with pytest.raises(InvalidConfigException, match="Did you mean 'ranking_length'"):
        build_train_graph(pipeline=[TOKENIZER, CLASSIFIER | {"rankinglength": 3}])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("epochs", 0),
        ("epochs", "many"),
        ("epochs", True),
        ("random_seed", -1),
        ("architecture", "blstm3b"),
        ("use_text", "maybe"),
        ("embeddings", "no such file.txt"),
    ],
)
def test_invalid_value_is_rejected_before_training(key, value):
    with pytest.raises(InvalidConfigException, match=f"MTRLPolicy in config.yml.*{key}"):
        build_train_graph(POLICY | {key: value})


def test_ted_and_diet_options_cause_one_warning():
    ted_options = {"max_history": 5, "epochs": 100, "constrain_similarities": True}
    (message,) = collect_graph_warnings(POLICY | ted_options)
    assert "constrain_similarities, max_history" in message and "epochs" not in message
    (message,) = collect_graph_warnings(pipeline=[TOKENIZER, CLASSIFIER | {"BILOU_flag": False}])
    assert "BILOU_flag" in message
    assert collect_graph_warnings(POLICY) == []


def test_unexpected_intent_policy_causes_one_warning():
    (message,) = collect_graph_warnings(POLICY, {"name": "UnexpecTEDIntentPolicy"})
    assert "second TED" in message


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("other_policy", "expected_factor"),
    [
        ("RulePolicy", 0),
        ("MemoizationPolicy", 0),
        ("AugmentedMemoizationPolicy", 0),
        ("TEDPolicy", 7),
        ("UnexpecTEDIntentPolicy", 7),
    ],
)
def test_rasa_augmentation_runs_only_if_a_policy_uses_it(other_policy, expected_factor):
    nodes = build_train_graph(POLICY, {"name": other_policy}, augmentation_factor=7)
    assert nodes["training_tracker_provider"].config["augmentation_factor"] == expected_factor
    assert nodes["inputs_provider"].config == {"augmentation": 7}


def test_graph_without_mtrl_components_is_unchanged():
    build_train_graph(POLICY)
    nodes = build_train_graph({"name": "RulePolicy"}, pipeline=[TOKENIZER], augmentation_factor=7)
    assert nodes["training_tracker_provider"].config["augmentation_factor"] == 7
    assert "inputs_provider" not in nodes
    assert nodes["schema_validator"].uses.__name__ == "DefaultV1RecipeValidator"


def test_policy_depends_on_the_classifier_only_if_nlu_is_trained():
    def get_policy_dependencies(training_type):
        pipeline = [TOKENIZER, CLASSIFIER]
        nodes = build_train_graph(POLICY, pipeline=pipeline, training_type=training_type)
        return nodes["train_rasa_mtrl.MTRLPolicy0"].needs

    dependencies = get_policy_dependencies(TrainingType.BOTH)
    assert dependencies["classifier"] == "train_rasa_mtrl.MTRLClassifier1"
    assert "classifier" not in get_policy_dependencies(TrainingType.CORE)
