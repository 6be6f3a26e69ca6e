import pytest
from rasa.shared.exceptions import InvalidConfigException

from rasa_mtrl.tools.project.intent_acts import get_declared_acts
from tests.bots import CLASSIFIER, POLICY


def create_config(classifier_acts, policy_acts):
    return {
        "pipeline": [CLASSIFIER | {"dialogue_acts": classifier_acts}],
        "policies": [POLICY | {"dialogue_acts": policy_acts}],
    }


def test_declared_acts_of_all_components_are_merged():
    config = create_config({"a": "affirm"}, {"a": "affirm", "b": "stop"})
    assert get_declared_acts(config) == {"a": "affirm", "b": "stop"}


@pytest.mark.parametrize("policy_acts", [{"a": "negate"}, {"b": "nonsense"}, ["b"]])
def test_conflicting_or_invalid_declaration_is_rejected(policy_acts):
    with pytest.raises(InvalidConfigException, match="dialogue_acts"):
        get_declared_acts(create_config({"a": "affirm"}, policy_acts))
