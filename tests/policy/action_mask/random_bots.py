"""Generates small random bots, with an oracle for their responses that does not read stories."""

from dataclasses import dataclass
from itertools import chain

FALLBACK_RESPONSE = "utter_default"
# A value prompt expires after more digressions. A confirmation is repeated, so it never expires.
MAX_DIGRESSIONS = 3


@dataclass
class Flow:
    """A request, an optional value prompt, a confirmation, and an optional bool slot check."""

    name: str
    needs_value: bool
    question: str
    checks_slot: bool

    def iter_stories(self):
        """Yield the steps of one story for each outcome."""
        prefix = [f"/{self.name}"]
        if self.needs_value:
            prefix += [f"utter_ask_{self.name}_value", "/inform"]
        prefix.append(self.question)
        yield [*prefix, "/deny", f"utter_{self.name}_dropped"]
        if not self.checks_slot:
            yield [*prefix, "/affirm", self.get_outcome(True)]
            return
        for slot_value in (True, False):
            slot_step = {"slot_was_set": [{f"{self.name}_ok": slot_value}]}
            yield [*prefix, "/affirm", slot_step, self.get_outcome(slot_value)]

    def get_outcome(self, is_permitted):
        """Return the response to an affirmation."""
        return f"utter_{self.name}_{'done' if is_permitted else 'refused'}"


class RandomBot:
    """A bot with one to four FAQs and one to three flows."""

    def __init__(self, rng):
        self._rng = rng
        self.faqs = {
            f"faq{index}": [f"utter_faq{index}_{part}" for part in range(rng.randint(1, 2))]
            for index in range(rng.randint(1, 4))
        }
        self.flows = {
            name: Flow(
                name,
                needs_value=rng.random() < 0.5,
                question=rng.choice([f"utter_ask_{name}", "utter_ask_sure"]),
                checks_slot=rng.random() < 0.5,
            )
            for name in [f"job{index}" for index in range(rng.randint(1, 3))]
        }
        self.slots = [f"{flow.name}_ok" for flow in self.flows.values() if flow.checks_slot]
        self.intents = [*self.faqs, *self.flows, "greet", "bye", "inform", "affirm", "deny", "odd"]

    def generate_stories(self):
        """Return steps by story name, with random greetings and FAQ chains that must not matter."""
        rng = self._rng
        greeting = ["/greet", "utter_hi"]
        stories = [[f"/{name}", *responses] for name, responses in self.faqs.items()]
        if rng.random() < 0.5:
            stories = [list(chain.from_iterable(stories))]
        stories += [story for flow in self.flows.values() for story in flow.iter_stories()]
        stories = [rng.choice([[], greeting]) + story for story in stories]
        stories += [greeting, ["/bye", "utter_bye"]]
        return {f"story {index}": steps for index, steps in enumerate(stories)}

    def generate_conversation(self, message_count):
        """Yield (intent, slots that the message sets, expected responses) for random messages."""
        rng = self._rng
        slots = {}
        flow = None
        awaited_reply = None
        digression_count = 0
        for _ in range(message_count):
            intent = rng.choice([*self.intents, *self.flows, "affirm", "affirm", "inform"])
            message_slots = {name: rng.random() < 0.5 for name in self.slots if rng.random() < 0.2}
            updated_slots = slots | message_slots
            if awaited_reply == "value" and digression_count > MAX_DIGRESSIONS:
                flow = None
            is_prompt_open = flow is not None
            repetition = [flow.question] if is_prompt_open and awaited_reply == "consent" else []
            expected = [FALLBACK_RESPONSE, *repetition]
            if intent in self.flows:
                flow = self.flows[intent]
                digression_count = 0
                awaited_reply = "value" if flow.needs_value else "consent"
                expected = [f"utter_ask_{intent}_value" if flow.needs_value else flow.question]
            elif intent in self.faqs or intent == "greet":
                expected = [*self.faqs.get(intent, ["utter_hi"]), *repetition]
                digression_count += 1
            elif intent == "bye":
                expected = ["utter_bye"]
                flow = None
            elif is_prompt_open and (awaited_reply, intent) == ("value", "inform"):
                expected = [flow.question]
                awaited_reply = "consent"
            elif is_prompt_open and intent == "deny":
                # A no also closes a value prompt, for which no story has it.
                is_confirmation = awaited_reply == "consent"
                expected = [f"utter_{flow.name}_dropped" if is_confirmation else FALLBACK_RESPONSE]
                flow = None
            elif is_prompt_open and (awaited_reply, intent) == ("consent", "affirm"):
                is_permitted = updated_slots.get(f"{flow.name}_ok") if flow.checks_slot else True
                has_branch = is_permitted is not None
                expected = [flow.get_outcome(is_permitted) if has_branch else FALLBACK_RESPONSE]
                flow = None
            # A fallback reverts the message and the slots that it set.
            if expected[0] != FALLBACK_RESPONSE:
                slots = updated_slots
            yield intent, message_slots, expected
