"""Which components and options a migration keeps."""

import pytest
from rasa.core import constants

from rasa_mtrl.components import options
from rasa_mtrl.tools.migrate.component_replacement import migrate_config
from tests.bots import CLASSIFIER, POLICY, TOKENIZER

FEATURIZER = {"name": "CountVectorsFeaturizer"}
DIET = {"name": "DIETClassifier"}
SELECTOR = {"name": "ResponseSelector"}


@pytest.mark.parametrize(
    ("pipeline", "expected"),
    [
        ([TOKENIZER, FEATURIZER, DIET, SELECTOR], []),
        ([TOKENIZER, FEATURIZER | {"max_ngram": 2}, DIET], [FEATURIZER]),
        ([{"name": "SpacyTokenizer"}, FEATURIZER, DIET], [FEATURIZER]),
        ([TOKENIZER, FEATURIZER, DIET, {"name": "LogisticRegressionClassifier"}], [FEATURIZER]),
        ([TOKENIZER, FEATURIZER, DIET, {"name": "custom.SentimentFeaturizer"}], [FEATURIZER]),
        (
            [TOKENIZER, FEATURIZER, {"name": "custom.DIETClassifier"}, SELECTOR],
            [FEATURIZER, SELECTOR],
        ),
        (
            [TOKENIZER, FEATURIZER, DIET | {"intent_classification": False}, SELECTOR],
            [FEATURIZER, SELECTOR],
        ),
    ],
)
def test_only_redundant_components_are_removed(pipeline, expected):
    config = migrate_config({"pipeline": pipeline, "policies": []}).config
    names = [component["name"] for component in config["pipeline"]]
    kept_names = [name for name in names if name in (FEATURIZER["name"], SELECTOR["name"])]
    assert kept_names == [component["name"] for component in expected]


def test_only_applicable_options_are_transferred():
    diet = DIET | {"featurizers": ["words", "regex"], "random_seed": "not an integer"}
    mtrl_policy = POLICY | {"epochs": 9, "tabel": "a misspelling that rasa train reports"}
    config = {
        "importers": [{"name": "MultiProjectImporter"}],
        "pipeline": [TOKENIZER, FEATURIZER | {"alias": "words"}, diet],
        "policies": [{"name": "UnexpecTEDIntentPolicy", "tolerance": 0.2}, mtrl_policy],
    }
    assert migrate_config(config).config == config | {
        "pipeline": [
            TOKENIZER,
            FEATURIZER | {"alias": "words"},
            CLASSIFIER | {"featurizers": ["words", "regex"]},
        ],
        "policies": [{"name": "rasa_mtrl.MTRLIntentPolicy", "tolerance": 0.2}, mtrl_policy],
    }


def test_default_priorities_equal_those_of_the_replaced_policies():
    assert options.POLICY_PRIORITY == constants.DEFAULT_POLICY_PRIORITY
    assert options.INTENT_POLICY_PRIORITY == constants.UNLIKELY_INTENT_POLICY_PRIORITY
