"""A sample config, and synthetic experiment results."""

from rasa_mtrl.tools.compare.summary import (
    compute_differences,
    find_disagreements,
    summarize_experiment,
)
from rasa_mtrl.tools.compare.verdict import decide_verdict
from tests.browser import HTML_INJECTION

RASA_CONFIG = {
    "pipeline": [
        {"name": "SpacyNLP", "model": "no_such_model"},
        {"name": "SpacyTokenizer"},
        {"name": "DIETClassifier", "epochs": 200, "ranking_length": 5, "drop_rate": 0.1},
        {"name": "ResponseSelector"},
        {"name": "DucklingEntityExtractor"},
        {"name": "missing.Component"},
    ],
    "policies": [{"name": "RulePolicy"}, {"name": "TEDPolicy", "max_history": 4, "priority": 2}],
}


def create_result(
    *,
    correct_actions=400,
    correct_listens=400,
    correct_intents=200,
    correct_entities=200,
    story_count=400,
    wrong_action="b",
    **overrides,
):
    """Return an experiment result in which the first `correct_*` records of each task are correct.

    Each story has one action and one `action_listen`. There is one NLU example per two stories.
    """

    def create_step(index, expected, is_correct):
        predicted = expected if is_correct else wrong_action
        return {
            "story": index,
            "variant": index,
            "turn": 1,
            "location": f"{HTML_INJECTION} {index}",
            "text": HTML_INJECTION,
            "expected": expected,
            "predicted": predicted,
            "network": {"predicted": predicted, "confidence": 0.9},
        }

    def create_example(index):
        entities = [[0, 4, "city"]]
        return {
            "text": f"Oslo {index}",
            "expected": "go",
            "predicted": "go" if index < correct_intents else "stay",
            "confidence": 0.8,
            "is_fallback": False,
            "expected_entities": entities,
            "predicted_entities": entities if index < correct_entities else [],
            "expected_response": "go/far",
            "predicted_response": "go/far",
        }

    steps = []
    for index in range(story_count):
        steps.append(create_step(index, "a", index < correct_actions))
        steps.append(create_step(index, "action_listen", index < correct_listens))
    return {
        "steps": steps,
        "examples": [create_example(index) for index in range(story_count // 2)],
        "predicted_intent_steps": [],
        "probes": [],
        "conversations": [],
        "out_of_scope": [],
        "parse_ms": [],
        "predict_ms": [2.0],
        "fit_s": {},
        "component_load_s": {},
        "peak_mb": 500,
        "train_s": 9.0,
        "load_s": 0.04,
        "thresholds": {},
        "selects_responses": True,
    } | overrides


def create_slow_result(**options):
    """Return a result like `create_result`, with much longer training and load times."""
    return create_result(train_s=300.0, load_s=49.2, **options)


def create_comparison(baseline, candidate, *, baseline_epochs=100, encoder=None):
    """Return the content of results.json for these experiment results."""
    candidates = {"ours": candidate}
    if encoder:
        candidates["encoder"] = encoder
    results = {
        "bot": HTML_INJECTION,
        "date": "2030-01-02",
        "config": f"# {HTML_INJECTION}",
        "is_migrated": False,
        "left_out": {},
        "cross_validation_folds": 0,
        "nlu_splits": 1,
        "thresholds": {"intent": 0.45},
        "threshold_notes": [],
        "names": {"peer": "TEDPolicy", "ours": "MTRLPolicy", "encoder": "with the encoder"},
        "peer_epochs": {"TEDPolicy": baseline_epochs},
        "peer": summarize_experiment(baseline),
        **{system: summarize_experiment(result) for system, result in candidates.items()},
        "differences": {
            system: compute_differences(baseline, result) for system, result in candidates.items()
        },
        "disagreements": find_disagreements(baseline, candidate),
    }
    return results | {"verdict": decide_verdict(results)}
