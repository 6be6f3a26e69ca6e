"""Dialogue acts of intents and messages in each language, without Rasa."""

import pytest

from rasa_mtrl.dialogue import USER, Span, Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu.dialogue_acts.intent_acts import infer_intent_acts
from rasa_mtrl.nlu.interpreter import Interpreter
from rasa_mtrl.nlu.training import train_classifier
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.resources.languages import list_languages
from rasa_mtrl.text.negation import has_negative_polarity
from rasa_mtrl.text.word_lists import WordLists, load_word_lists
from tests.nlu.nlu_bots import create_small_bot_examples

# A yes, a no, and a conditional yes.
MESSAGES = {
    "ar": ("نعم، موافق", "لا، شكرا", "نعم ولكن غدا"),
    "de": ("ja, das passt, danke", "nein, danke", "ja, aber nicht am Freitag"),
    "en": ("yes, that works, thanks", "nope, that is wrong", "yes, but not on Monday"),
    "es": ("sí, adelante, gracias", "no, gracias", "sí, pero el viernes no"),
    "fr": ("oui, c'est parfait, merci", "non, merci", "oui, mais pas vendredi"),
    "hi": ("हाँ, ठीक है, धन्यवाद", "नहीं, धन्यवाद", "हाँ, लेकिन कल नहीं"),
    "id": ("iya, benar, terima kasih", "tidak, terima kasih", "iya, tapi jangan besok"),
    "it": ("sì, va bene, grazie", "no, grazie", "sì, ma non venerdì"),
    "ja": ("はい、それでお願いします", "いいえ、違います", "はい、でも明日はだめです"),
    "nl": ("ja, dat klopt, bedankt", "nee, bedankt", "ja, maar niet op vrijdag"),
    "pt": ("sim, pode ser, obrigado", "não, obrigado", "sim, mas não na sexta"),
    "ru": ("да, хорошо, спасибо", "нет, спасибо", "да, но не в пятницу"),
    "tr": ("evet, tamam, teşekkürler", "hayır, teşekkürler", "evet ama cuma değil"),
    "vi": ("vâng, đúng rồi, cảm ơn", "không, cảm ơn", "được nhưng không phải hôm nay"),
    "zh": ("好的，没问题，谢谢", "不，谢谢", "好的，但是周五不行"),
}


def infer_act(texts, language="en", name="intent"):
    examples = [Turn(USER, name, text) for text in texts]
    return infer_intent_acts({name: examples}, language)[name]


@pytest.mark.parametrize(
    "language",
    [
        pytest.param(language, marks=() if language in ("en", "es", "zh") else pytest.mark.slow)
        for language in list_languages()
    ],
)
def test_small_bot_recognizes_yes_no_and_condition(language):
    model = train_classifier(create_small_bot_examples(language), TrainingConfig(language=language))
    yes, no, condition = MESSAGES[language]
    results = Interpreter(model).parse_texts([*map(tokenize_text, [yes, no, condition, f"{yes}?"])])
    confidences = [
        dict(zip(model.network.vocabulary.intents, result.intent_probabilities))
        for result in results
    ]
    assert confidences[0]["affirm"] > 0.8
    assert confidences[1]["deny"] > 0.8
    assert confidences[2]["affirm"] == 0
    assert results[2].dialogue_act.act not in (DialogueAct.AFFIRM, DialogueAct.NEGATE)
    assert confidences[3]["affirm"] == 0


def test_bot_without_a_yes_or_no_intent_has_no_dialogue_act_head():
    examples = create_small_bot_examples("en")
    requests = [example for example in examples if example.intent not in ("affirm", "deny")]
    model = train_classifier(requests, TrainingConfig())
    assert not model.network.vocabulary.dialogue_acts
    result = Interpreter(model).parse_text(tokenize_text("pardon?"))
    assert result.dialogue_act.act is DialogueAct.REPEAT


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["I agree", "agreed", "I accept", "sounds good", "fine by me"], DialogueAct.AFFIRM),
        (["I disagree", "I do not agree"], DialogueAct.NEGATE),
        (["stop", "never mind", "cancel that"], DialogueAct.STOP),
        (["yes, where is it?", "ok and how much is it"], DialogueAct.AFFIRM),
        (["ok?", "yes?", "sure?"], DialogueAct.QUESTION),
        (["yes, 2 tickets", "yes for Monday"], DialogueAct.OTHER),
        (["hi", "hello friend"], DialogueAct.GREETING),
        (["great", "perfect", "I am feeling very good"], DialogueAct.OTHER),
        (["thanks", "ok thanks", "great, thanks"], DialogueAct.OTHER),
        (["cancel my order", "I want to cancel my order"], DialogueAct.OTHER),
        (["confirm my booking", "please confirm my stay"], DialogueAct.OTHER),
    ],
)
@pytest.mark.parametrize("name", ["affirm", "payment_denied", "nearest_bus_stop"])
def test_act_of_an_intent_depends_on_its_examples_only(texts, expected, name):
    assert infer_act(texts, name=name) is expected


def test_only_an_exact_conventional_name_counts_without_examples():
    assert infer_act([], name="deny") is DialogueAct.NEGATE
    assert infer_act([], name="payment_denied") is DialogueAct.OTHER


def test_only_the_configured_language_is_used():
    assert infer_act(["sim", "claro"], "pt-BR") is DialogueAct.AFFIRM
    assert infer_act(["是的", "好的"], "zh_CN") is DialogueAct.AFFIRM
    assert infer_act(["sim", "claro"], "en") is DialogueAct.OTHER
    assert infer_act(["yes", "ok"], "sv") is DialogueAct.UNKNOWN


def test_intent_of_bare_values_is_inform_in_any_language():
    examples = [Turn(USER, "a", text, spans=(Span(0, 4, "city"),)) for text in ("Oslo", "Lund ja")]
    assert infer_intent_acts({"a": examples}, "sv") == {"a": DialogueAct.INFORM}


def test_negation_depends_on_the_language():
    assert has_negative_polarity("unhappy", load_word_lists("en"))
    assert not has_negative_polarity("nicht", load_word_lists("en"))
    assert has_negative_polarity("nicht", load_word_lists("de"))
    for word in ("unsere", "Unfall", "Ungarn"):
        assert not has_negative_polarity(word, load_word_lists("de"))
    assert load_word_lists("sv") == WordLists()
