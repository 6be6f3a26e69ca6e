"""Corrections that consist of bare typed values, as "no, 46" and "46 instead of 48" do."""

from collections.abc import Collection

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.entity_tags import EntityLabel
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.nlu.rejected_values import MAX_REPLACEMENT_WORDS
from rasa_mtrl.nlu.text_predictor import TextPrediction
from rasa_mtrl.text.clauses import split_words


def find_typed_correction(
    model: NluModel, prediction: TextPrediction, shown_labels: Collection[EntityLabel]
) -> list[Span]:
    """Return the spans of the new and the rejected value, or none if the text is no correction.

    The values have no cue for their entity, so their type must fit just one of `shown_labels`,
    the labels of the slots that the bot's question shows.
    """
    tagger = model.value_tagger
    detector = model.rejection_detector
    lexicon = model.dialogue_act_lexicon
    text = prediction.input_text.text
    if not (tagger and detector and lexicon) or len(split_words(text)) > MAX_REPLACEMENT_WORDS:
        return []
    spans = [
        Span(item.start, item.end, entity, role=role, group=group)
        for entity, role, group in shown_labels
        for item in prediction.typed_spans
        if item.value_type in tagger.entity_types.get_value_types(entity)
    ]
    if len({(span.entity, span.role, span.group) for span in spans}) != 1:
        return []
    rejected_spans = detector.find_rejected_spans(text, spans, prediction.typed_spans, "")
    if len(spans) - len(rejected_spans) != 1:
        return []
    remainder = " ".join(split_words(f"{text[: spans[0].start]} {text[spans[0].end :]}"))
    is_no = lexicon.phrase_labels.get(remainder) == DialogueAct.NEGATE
    return spans if rejected_spans or is_no else []
