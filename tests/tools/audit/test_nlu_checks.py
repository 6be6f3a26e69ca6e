"""Tests of the advice in the findings about NLU examples."""

import pytest
from rasa.shared.nlu.training_data.loading import load_data

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.kernel_ridge.similarity import PairwiseSimilarity
from rasa_mtrl.text.word_lists import load_word_lists
from rasa_mtrl.tools.audit.findings import FindingType
from rasa_mtrl.tools.audit.nlu.cross_validation import LabelScore, score_labels
from rasa_mtrl.tools.audit.nlu.entity_annotations import check_entity_annotations
from rasa_mtrl.tools.audit.nlu.intent_labels import check_intent_labels
from rasa_mtrl.tools.project.examples import locate_examples
from rasa_mtrl.tools.project.source_index import SourceIndex
from rasa_mtrl.tools.project.text_featurizer import TextFeaturizer

WORD_LISTS = load_word_lists("en")


def write_examples(directory, texts_by_intent):
    """Write nlu.yml, and return its examples and its source index."""
    lines = ['version: "3.1"', "nlu:"]
    for intent, texts in texts_by_intent.items():
        lines += [f"- intent: {intent}", "  examples: |", *(f"    - {text}" for text in texts)]
    (directory / "nlu.yml").write_text("\n".join(lines))
    source_index = SourceIndex(directory, ["nlu.yml"])
    return locate_examples(load_data(str(directory / "nlu.yml")), source_index), source_index


def select_findings(findings, finding_type):
    return [finding for finding in findings if finding.type is finding_type]


@pytest.mark.parametrize("intents", [("hours", "price"), ("price", "hours")])
def test_duplicate_is_reported_at_the_copy_with_the_wrong_label(tmp_path, intents):
    duplicate = "when are you open today"
    texts = {
        "hours": ["when are you open", "are you open today", "when do you open", duplicate],
        "price": ["how much is it", "what is the price", "how much does it cost", duplicate],
    }
    examples, source_index = write_examples(tmp_path, {name: texts[name] for name in intents})
    featurizer = TextFeaturizer(None, WORD_LISTS)
    featurized_texts = featurizer.featurize(example.tokenize() for example in examples)
    similarity = PairwiseSimilarity(featurized_texts, featurizer.kernel_config)
    scores = score_labels(similarity, [example.intent for example in examples])

    findings = check_intent_labels(examples, scores, {}, source_index)

    (finding,) = select_findings(findings, FindingType.DUPLICATE)
    locations = {
        example.intent: example.location for example in examples if example.text == duplicate
    }
    assert finding.location == locations["price"]
    assert [evidence.text for evidence in finding.evidence] == [
        f'Delete "{duplicate}" from price, and keep the copy in hours ({locations["hours"]}).'
    ]


def test_ambiguous_duplicate_is_reported_in_the_larger_intent_without_a_verdict(tmp_path):
    texts = {"thank": ["yes thanks", "thanks", "cheers"], "affirm": ["yes thanks", "yes"]}
    examples, source_index = write_examples(tmp_path, texts)
    scores = [LabelScore("other", 2 if example.intent == "thank" else 4, 0) for example in examples]
    findings = check_intent_labels(examples, scores, {}, source_index)
    (finding,) = select_findings(findings, FindingType.DUPLICATE)
    assert finding.location.line == 5
    assert "about equally well" in finding.evidence[0].text
    assert "Delete" not in finding.evidence[0].text


def test_repeated_example_is_reported_at_its_later_copy(tmp_path):
    examples, source_index = write_examples(tmp_path, {"greet": ["hi", "hello", "hi"]})
    findings = check_intent_labels(examples, [], {}, source_index)
    (finding,) = select_findings(findings, FindingType.DUPLICATE)
    assert finding.location.line == 7
    assert "repeats the copy in greet (nlu.yml:5)" in finding.evidence[0].text


@pytest.mark.parametrize(
    ("intent_acts", "is_merge_suggested"),
    [
        ({"parar": "stop", "vale": "affirm"}, False),
        ({"no": "negate", "billing": "other"}, False),
        ({"nej": "unknown", "ja": "unknown"}, False),
        ({"out_of_scope": "other", "handoff": "other"}, False),
        ({"yes": "affirm", "sure": "affirm"}, True),
        ({"faq/cost": "other", "faq/price": "other"}, True),
    ],
)
def test_merge_is_suggested_only_for_intents_with_the_same_act(
    tmp_path, intent_acts, is_merge_suggested
):
    first_intent, second_intent = intent_acts
    texts = {intent: [f"{intent} {index}" for index in range(5)] for intent in intent_acts}
    examples, source_index = write_examples(tmp_path, texts)
    other_intents = {first_intent: second_intent, second_intent: first_intent}
    scores = [LabelScore(other_intents[example.intent], 2, 0) for example in examples]
    acts = {intent.partition("/")[0]: DialogueAct(act) for intent, act in intent_acts.items()}

    findings = check_intent_labels(examples, scores, acts, source_index)

    (finding,) = select_findings(findings, FindingType.OVERLAP)
    assert ("merge" in finding.fix.lower()) == is_merge_suggested


@pytest.mark.parametrize(
    ("consistent_texts", "inconsistent_text", "corrected_text"),
    [
        (["buy [roses](flower)"], "Roses please", "[Roses](flower) please"),
        (
            ["buy [roses](flower)", "in [red](color)"],
            'red roses to [Oslo]{"entity": "city", "role": "to"}',
            '[red](color) [roses](flower) to [Oslo]{"entity": "city", "role": "to"}',
        ),
        (
            ['to [NYC]{"entity": "city", "value": "New York"}'],
            "NYC it is",
            '[NYC]{"entity": "city", "value": "New York"} it is',
        ),
        (
            ["pay [Ingrid](person)", "pay [Ole Berg](person)"],
            "Ingrid Dahl gets it",
            "[Ingrid Dahl](person) gets it",
        ),
        (
            ["my [gold](card)", "my [gold card](card)"],
            "the gold card please",
            "the [gold card](card) please",
        ),
        (
            [f"{verb} [roses](flower)" for verb in ("buy", "get", "send", "order")],
            "some [roses](color)",
            "some [roses](flower)",
        ),
    ],
    ids=["missing", "two_entities", "synonym", "surname", "nested", "different"],
)
def test_entity_finding_has_a_corrected_line_that_resolves_it(
    tmp_path, consistent_texts, inconsistent_text, corrected_text
):
    def check_annotations(last_text):
        examples, _ = write_examples(tmp_path, {"order": [*consistent_texts, last_text]})
        return list(check_entity_annotations(examples, (), WORD_LISTS))

    (finding,) = check_annotations(inconsistent_text)
    (evidence,) = finding.evidence
    assert evidence.corrected_line == f"- {corrected_text}"
    assert evidence.location.line == 5 + len(consistent_texts)
    assert check_annotations(corrected_text) == []
