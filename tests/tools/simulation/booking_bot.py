"""A bot that books a table, in English or German, and its simulation plan."""

from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.tools.project.examples import convert_examples
from rasa_mtrl.tools.simulation.plan import BotData, create_plan
from tests.bots import TOKENIZER, write_bot

DAYS = {
    "en": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    "de": ["Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag", "Sonntag"],
}
CITIES = ["Oslo", "Bergen", "Lund", "Turku", "Aarhus"]
# The names of the intents say nothing about a yes or a no.
EXAMPLES = {
    "en": {
        "book": [
            "book a table",
            "I need a table",
            "reserve a table",
            "a table please",
            "get me a table",
        ],
        "reply_1": ["yes", "yeah", "sure", "yes please", "yep", "of course"],
        "reply_2": ["no", "nope", "no thanks", "nah", "not really"],
        "hours": ["when do you open", "opening hours", "when do you close", "are you open late"],
    },
    "de": {
        "book": ["einen Tisch reservieren", "ich brauche einen Tisch", "Tisch buchen"],
        "reply_1": ["ja", "genau", "klar"],
        "reply_2": ["nein", "nee", "lieber nicht"],
        "hours": ["wann öffnet ihr", "Öffnungszeiten"],
    },
}
KEYWORD_PIPELINE = [
    TOKENIZER,
    {"name": "KeywordIntentClassifier"},
    {"name": "RegexEntityExtractor"},
]
RULE_BASED_POLICIES = [{"name": "RulePolicy"}, {"name": "MemoizationPolicy"}]
FORM_STEPS = ["/book", "booking_form", {"active_loop": "booking_form"}, {"active_loop": None}]
CONFIRMATION_STEPS = [*FORM_STEPS, "utter_confirm"]
STORIES = {
    "booked": [*CONFIRMATION_STEPS, "/reply_1", "action_book"],
    "declined": [*CONFIRMATION_STEPS, "/reply_2", "utter_declined"],
}


def create_form_slot(entity):
    """Return a slot that takes `entity` only inside the form, as Rasa's manual recommends."""
    mapping = {
        "type": "from_entity",
        "entity": entity,
        "conditions": [{"active_loop": "booking_form"}],
    }
    return {"type": "text", "influence_conversation": False, "mappings": [mapping]}


def write_booking_bot(directory, stories=None, *, language="en", slots=(), rules=(), **options):
    """Write the bot. `stories` and `slots` replace those of the same name."""
    values = {"day": DAYS[language], "city": CITIES}
    nlu = EXAMPLES[language] | {
        "inform": [f"[{value}]({entity})" for entity in values for value in values[entity]],
        **{f"lookup:{entity}": values[entity] for entity in values},
    }
    texts = {
        "ask_city": "Where?",
        "ask_day": "When?",
        "confirm": "{city} on {day}. Shall I book it?",
        **dict.fromkeys(("declined", "booked", "hours", "default"), "Well."),
    }
    domain = {
        "entities": ["city", "day"],
        "slots": {entity: create_form_slot(entity) for entity in values} | dict(slots),
        "forms": {"booking_form": {"required_slots": list(dict.fromkeys(["city", "day", *slots]))}},
        "actions": ["action_book"],
        "responses": {f"utter_{name}": [{"text": text}] for name, text in texts.items()},
    }
    hours_rule = {"rule": "hours", "steps": [{"intent": "hours"}, {"action": "utter_hours"}]}
    return write_bot(
        directory,
        STORIES | (stories or {}),
        nlu=nlu,
        domain=domain,
        data={"rules": [hours_rule, *rules]},
        language=language,
        **{"pipeline": KEYWORD_PIPELINE, "policies": RULE_BASED_POLICIES} | options,
    )


def create_bot_plan(directory, *, use_stories=True):
    """Return the plan for the bot in `directory`, with no held-out example."""
    importer = TrainingDataImporter.load_from_config(
        str(directory / "config.yml"), str(directory / "domain.yml"), [str(directory / "data")]
    )
    examples = convert_examples(importer.importer.get_nlu_data().intent_examples, {})
    return create_plan(
        BotData(
            importer.get_config(),
            importer.get_domain(),
            importer.get_stories(),
            [],
            examples,
            use_stories,
        )
    )
