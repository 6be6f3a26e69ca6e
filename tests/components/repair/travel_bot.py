"""A bot without any story for a repair, and a client that talks to it with prepared parse data."""

import asyncio
import re
import uuid
from unittest import mock

from rasa.core.actions.action import RemoteAction
from rasa.core.channels import CollectingOutputChannel, UserMessage
from rasa.shared.core.events import BotUttered, SlotSet

from rasa_mtrl.constants import SECONDARY_INTENTS_KEY
from rasa_mtrl.dialogue_acts import DIALOGUE_ACT_KEY
from tests.bots import POLICY, expand_step, write_bot

CLOSED_DAY = "Sunday"
OPTIONS = {
    "dialogue_acts": {"say_again": "repeat", "what_was_that": "repeat"},
    "harmless_actions": ["action_compare", "action_price"],
}


def run_form(name):
    return [name, {"active_loop": name}, {"active_loop": None}]


def create_entity_step(intent, entity):
    return {"intent": intent, "entities": [entity]}


TRIP = ["/trip", *run_form("trip_form"), "utter_confirm_trip"]
CLAIM = ["/claim", "utter_know_id", "/affirm", "utter_ask_id"]
SEND = ["/send", "utter_send_summary", "utter_confirm_send"]
STORIES = [
    [*TRIP, "/affirm", "action_book", "utter_offer_invoice", "/affirm", "action_invoice"],
    [*TRIP, "/deny", "utter_cancelled"],
    ["/hotel", *run_form("hotel_form"), "action_price", "utter_confirm_hotel", "/affirm"]
    + ["action_reserve", "utter_bye", "action_restart"],
    ["/taxi", *run_form("taxi_form"), "action_call_taxi", "utter_offer_receipt", "/affirm"]
    + ["action_receipt"],
    [*SEND, "/affirm", "action_send"],
    [*SEND, "/deny", "utter_cancelled"],
    [*SEND, "/stop", "utter_stopped"],
    ["/tip", "utter_confirm_tip", "/affirm", "action_tip"],
    ["/tip", "utter_confirm_tip", create_entity_step("affirm", "amount"), "action_custom_tip"],
    ["/tip", "utter_confirm_tip", create_entity_step("inform", "amount"), "utter_tip_is_fixed"],
    ["/delete", "utter_confirm_delete", "/affirm", "action_delete"],
    [*CLAIM, create_entity_step("inform", "claim_id"), "action_look_up"],
    ["/search", "action_search", "utter_ask_next", "/compare", "action_compare"],
    ["/search", "action_search", "utter_ask_next", "/buy", "action_buy"],
    ["/search", "action_search", "utter_ask_next", "/balance", "action_balance"],
    ["/close", "action_ask_close", "/affirm", "action_close"],
    ["/bill", "action_show_bill", "/pay_now", "action_pay"],
    ["/bill", "action_show_bill", "/pay_later", "utter_noted"],
    ["/bill", "action_show_bill", "/affirm", "utter_noted"],
    ["/hours", "utter_hours"],
    ["/weather", "action_weather"],
    ["/hours", "utter_hours", "/what_was_that", "utter_hours_slowly"],
]
RULES = [
    {"steps": ["/address", "utter_address", "utter_map"]},
    {"steps": ["/phone", "utter_phone"]},
    {"steps": ["/balance", "action_balance"]},
    {"steps": ["/faq", "utter_faq"]},
    {"steps": ["/nlu_fallback", "utter_rephrase"]},
    {"steps": ["/feedback", "feedback_form", {"active_loop": "feedback_form"}]},
    {
        "condition": [{"active_loop": "feedback_form"}],
        "steps": ["feedback_form", {"active_loop": None}, "utter_thanks"],
    },
    {
        "condition": [{"active_loop": "hotel_form"}],
        "steps": ["/stop", "action_deactivate_loop", {"active_loop": None}, "utter_stopped"],
    },
]
# Every other response has its name, without the prefix, as its text.
RESPONSE_TEXTS = {
    "utter_confirm_trip": "trip:{city}:{day}?",
    "utter_confirm_hotel": "hotel:{nights}?",
    "utter_send_summary": "sum:{amount}",
    "utter_confirm_tip": "tip:{amount}?",
}
QUESTION_PREFIXES = ("utter_ask_", "utter_confirm_", "utter_offer_", "utter_know_")
FORMS = {
    "trip_form": ["day", "city", "seat"],
    "hotel_form": ["nights"],
    "taxi_form": ["street"],
    "feedback_form": ["comment"],
}


def _create_slots():
    def create_slot(**mapping):
        return {"type": "text", "influence_conversation": False, "mappings": [mapping]}

    slots = {
        name: create_slot(type="from_entity", entity=name)
        for name in ("day", "seat", "nights", "street", "amount", "claim_id")
    }
    city_condition = {"active_loop": "trip_form", "requested_slot": "city"}
    slots["city"] = create_slot(type="from_entity", entity="city", conditions=[city_condition])
    slots["comment"] = create_slot(type="from_text", conditions=[{"active_loop": "feedback_form"}])
    slots["comment"]["mappings"][0]["conditions"][0]["requested_slot"] = "comment"
    slots["has_asked_phone"] = create_slot(type="from_intent", intent="phone", value="yes")
    return slots


def write_travel_bot(directory, **policy_options):
    steps = [step for story in STORIES for step in story]
    steps += [step for rule in RULES for step in rule["steps"]]
    names = {step for step in steps if isinstance(step, str)}
    responses = {name for name in names if name.startswith("utter_")} - {"utter_faq"}
    responses |= {f"utter_ask_{slot}" for slots in FORMS.values() for slot in slots}
    responses |= {"utter_default", "utter_faq/fees"}
    texts = {
        name: name.removeprefix("utter_") + "?" * name.startswith(QUESTION_PREFIXES)
        for name in responses
    }
    actions = {name for name in names if name.startswith("action_")}
    actions -= {"action_restart", "action_deactivate_loop"}
    intents = {name[1:] for name in names if name.startswith("/")}
    domain = {
        "intents": sorted(intents | {"inform", "change", "say_again"}),
        "entities": ["day", "city", "seat", "nights", "street", "amount", "claim_id"],
        "slots": _create_slots(),
        "forms": {form: {"required_slots": slots} for form, slots in FORMS.items()},
        "actions": sorted(actions | {"validate_trip_form"}),
        "responses": {name: [{"text": text}] for name, text in (texts | RESPONSE_TEXTS).items()},
    }
    rules = [
        rule | {"rule": f"rule {index}", "steps": list(map(expand_step, rule["steps"]))}
        for index, rule in enumerate(RULES)
    ]
    rasa_policies = [{"name": "MemoizationPolicy"}, {"name": "RulePolicy"}]
    return write_bot(
        directory,
        {f"story {index}": story for index, story in enumerate(STORIES)},
        nlu={"faq/fees": ["what are the fees", "how much does it cost"]},
        policies=[*rasa_policies, POLICY | OPTIONS | policy_options],
        domain=domain,
        data={"rules": rules},
    )


def create_parse_data(text):
    """Parse the notation `intent entity=value ~act + secondary_intent entity=value`."""
    parse_data = {"text": text, "entities": [], SECONDARY_INTENTS_KEY: []}
    for clause in re.finditer(r"(\w+)[^+]*", text):
        intent = {"name": clause[1], "confidence": 0.9}
        if clause.start():
            parse_data[SECONDARY_INTENTS_KEY].append(
                intent | {"start": clause.start(), "end": clause.end()}
            )
        else:
            parse_data["intent"] = intent
    for match in re.finditer(r"(\w+)=(\w+)", text):
        span = {"start": match.start(2), "end": match.end(2)}
        parse_data["entities"].append({"entity": match[1], "value": match[2], **span})
    if act := re.search(r"~(\w+)", text):
        parse_data[DIALOGUE_ACT_KEY] = {"name": act[1], "confidence": 0.9}
    parse_data["response_selector"] = {"faq": {"response": {"utter_action": "utter_faq/fees"}}}
    return parse_data


class Client:
    """One conversation. A custom action sends its name, and the form's validation its slots."""

    def __init__(self, agent):
        self.agent = agent
        self.sender = uuid.uuid4().hex
        self.validated_values = []
        # The slot values at the latest run of each custom action.
        self.slots_by_action = {}

    @property
    def tracker(self):
        return asyncio.run(self.agent.tracker_store.retrieve(self.sender))

    def stub_custom_actions(self):
        """Return a context in which no action server is needed."""

        async def run_stub(action, _channel, _nlg, tracker, _domain):
            if action.name() == "validate_trip_form":
                return self._validate_slots(tracker)
            self.slots_by_action[action.name()] = tracker.current_slot_values()
            return [BotUttered(action.name())]

        return mock.patch.object(RemoteAction, "run", run_stub)

    def send(self, *messages):
        """Send `messages`, and return the space-separated replies to the last one."""
        with self.stub_custom_actions():
            for text in messages:
                channel = CollectingOutputChannel()
                message = UserMessage(text, channel, self.sender, create_parse_data(text))
                asyncio.run(self.agent.handle_message(message))
        return " ".join(reply["text"] for reply in channel.messages)

    def _validate_slots(self, tracker):
        """Reject `CLOSED_DAY`. As in the Rasa SDK, the candidates are the trailing slot events."""
        events = []
        for event in reversed(tracker.events):
            if not isinstance(event, SlotSet):
                break
            self.validated_values.append(event.value)
            events.append(SlotSet(event.key, None if event.value == CLOSED_DAY else event.value))
        return events
