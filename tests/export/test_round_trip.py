"""Rasa's readers parse a written project back to the original texts, values and labels."""

import tempfile
from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st
from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.constants import DEFAULT_INTENTS, DEFAULT_SLOT_NAMES
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, SlotSet, UserUttered
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.nlu.training_data.loading import load_data

from rasa_mtrl.constants import UTTERANCE_ACTION_SLOT, UTTERANCE_SLOT
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Span, Turn
from rasa_mtrl.export import write_project
from rasa_mtrl.export.domain import NO_INFORMATION_TEXT
from rasa_mtrl.nlg.screening import MIN_CONVERSATIONS_PER_WORD
from rasa_mtrl.nlg.templates import fill_template, is_fillable, mark_unfillable

SPECIAL_STRINGS = [
    *"[](){}/\\\"'#:-+| \n\r\t\0\x85\u2028\ufeff\uffff😀",
    *["[a](b)", "[a][b]", '[a]{"entity": "b"}', "{a}", "{{a}}", "0[", "${HOME}", "\\u0041", "\\n"],
    *["yes", "null", "1.0", "---", "\nstories:", "\nnlu:", "/greet", '/a{"b": 1}'],
]
fragments = st.one_of(st.sampled_from(SPECIAL_STRINGS), st.text(max_size=3))
texts = st.lists(fragments, max_size=5).map("".join)
non_blank_texts = texts.filter(str.strip)
COLLIDING_LABELS = [
    "default",
    "a#b",
    "a+b",
    "a b",
    "A_b",
    "a/b",
    "a_b",
    "a_b_2",
    "ß",
    "ss",
    "restart",
    "user_restart",
]
label_sets = st.lists(
    st.one_of(st.sampled_from(COLLIDING_LABELS), non_blank_texts),
    min_size=1,
    max_size=8,
    unique=True,
)


def round_trip(turns, dialogue_count=1):
    """Return the domain, first story's events and NLU examples that Rasa reads from a project."""
    with tempfile.TemporaryDirectory() as directory:
        dialogues = [Dialogue(f"story {index}", turns) for index in range(dialogue_count)]
        write_project(dialogues, directory, name="bot")
        domain = Domain.load(Path(directory, "domain.yml"))
        story, *_ = YAMLStoryReader(domain).read_from_file(Path(directory, "data/stories.yml"))
        examples = load_data(str(Path(directory, "data/nlu.yml"))).training_examples
        return domain, story.explicit_events(domain), examples


def filter_events(event_type, events):
    return [event for event in events if isinstance(event, event_type)]


@given(non_blank_texts)
@example(" ".join(SPECIAL_STRINGS))
@example(" ".join(string for string in SPECIAL_STRINGS if not any(map(str.isdigit, string))))
@example("/greet \\u0041 ${HOME}")
def test_utterance_round_trips(text):
    domain, events, (message,) = round_trip(
        [Turn(USER, "say", text), Turn(SYSTEM, "say", text)], MIN_CONVERSATIONS_PER_WORD
    )
    (user_event,) = filter_events(UserUttered, events)
    assert user_event.text.strip() == message.get("text").strip() == text.strip()
    assert not user_event.entities and not message.get("entities")
    (template,) = (event.value for event in filter_events(SlotSet, events))
    assert fill_template(template.removesuffix(mark_unfillable("")), {}) == text
    slots = {UTTERANCE_SLOT: "selected for another action", UTTERANCE_ACTION_SLOT: "utter_other"}
    generator = TemplatedNaturalLanguageGenerator(domain.responses)
    default_text = generator.generate_from_slots("utter_say", slots, "shell")["text"]
    assert default_text == (text if is_fillable(template) else NO_INFORMATION_TEXT)


@given(texts, non_blank_texts, texts, st.none() | non_blank_texts)
@example("/", "a[b", "(c)", "d)}")
@example("", "a]b", "", None)
def test_entity_value_round_trips_to_slot(prefix, mention, suffix, value):
    span = Span(len(prefix), len(prefix + mention), "city", value)
    text = prefix + mention + suffix
    informed = (("city", value or mention),)
    turns = [Turn(USER, "say", text, spans=(span,), informed=informed), Turn(SYSTEM, "say")]
    _, events, (message,) = round_trip(turns)
    assert filter_events(SlotSet, events) == [SlotSet(*informed[0]), SlotSet(UTTERANCE_SLOT, None)]
    parsed_text = message.get("text")
    entities = message.get("entities", [])
    assert parsed_text.strip() == text.strip()
    mentions = [parsed_text[entity["start"] : entity["end"]] for entity in entities]
    assert mentions == ([] if "]" in mention else [mention])


@given(label_sets)
@example(sorted({*COLLIDING_LABELS, *DEFAULT_INTENTS, *DEFAULT_SLOT_NAMES, UTTERANCE_SLOT}))
@example(["yes", "null", "1", "?", "!", "天", "a" * 2000, "a" * 2001])
def test_distinct_labels_get_distinct_names(labels):
    turns = []
    for label in labels:
        turns += [Turn(USER, label, "x", spans=(Span(0, 1, label),)), Turn(SYSTEM, label, "y")]
    domain, events, examples = round_trip(turns)
    intents = {event.intent_name for event in filter_events(UserUttered, events)}
    actions = {event.action_name.casefold() for event in filter_events(ActionExecuted, events)}
    slots = {event.key for event in filter_events(SlotSet, events)}
    slots -= {UTTERANCE_SLOT, *DEFAULT_SLOT_NAMES}
    assert len(intents) == len(actions - {"action_listen"}) == len(slots) == len(labels)
    assert intents == {message.get_full_intent() for message in examples}
    assert intents == set(domain.intents) - set(DEFAULT_INTENTS)
    assert actions - {"action_listen"} == set(domain.responses) - {"utter_default"}
