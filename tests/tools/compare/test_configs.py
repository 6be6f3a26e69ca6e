from rasa_mtrl.tools.compare.configs import (
    build_baseline_config,
    get_baseline_epochs,
    get_network_types,
)
from rasa_mtrl.tools.migrate.component_replacement import migrate_config
from rasa_mtrl.tools.migrate.config_file import get_component_type, iter_components
from rasa_mtrl.tools.project.config_components import find_unavailable_components, remove_components
from tests.bots import TOKENIZER
from tests.tools.compare.samples import RASA_CONFIG


def test_baseline_of_a_migrated_bot_uses_rasa_defaults():
    baseline = build_baseline_config(migrate_config(RASA_CONFIG).config, has_responses=True)
    assert get_network_types(baseline) == ["DIETClassifier", "ResponseSelector", "TEDPolicy"]
    assert "CountVectorsFeaturizer" in map(get_component_type, iter_components(baseline))
    assert "importers" not in baseline
    assert baseline["policies"][1]["priority"] == 2
    assert set(get_baseline_epochs(baseline).values()) == {100}


def test_unset_epochs_use_the_component_default():
    assert get_baseline_epochs(RASA_CONFIG)["TEDPolicy"] == 1


def test_unavailable_components_are_reported_and_removed(tmp_path):
    reasons = find_unavailable_components(RASA_CONFIG, tmp_path)
    assert reasons.keys() == {
        "SpacyNLP",
        "SpacyTokenizer",
        "DucklingEntityExtractor",
        "missing.Component",
    }
    pipeline = remove_components(RASA_CONFIG, reasons)["pipeline"]
    assert pipeline == [TOKENIZER, *RASA_CONFIG["pipeline"][2:4]]
