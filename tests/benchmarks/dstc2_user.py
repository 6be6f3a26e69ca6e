"""A rule-based user simulator for DSTC2, whose messages are sampled from real transcripts."""

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from rasa_mtrl.constants import DONT_CARE_VALUE

SEARCHABLE_SLOTS = ("area", "food", "pricerange")
# Values are matched in this order, since an address can contain an area, and a name a food.
SLOT_MATCHING_ORDER = (("addr",), ("name",), ("phone", "postcode", *SEARCHABLE_SLOTS))
SLOT_REQUEST_PATTERNS = {
    "area": r"(part of town|area) (do|would) you",
    "food": r"(kind|type) of food (do|would) you",
    "pricerange": r"or expensive price range\?|price range (do|would) you",
}
# The words of the bot's templates for a search without a match.
NO_MATCH_TEMPLATE_WORDS = (
    "m am sorry but there is no other restaurant serving food in the of town price range and that "
    "matches your request know like this have listed as another word"
)
# A message that has only these intents does nothing but give constraints.
INFORM_INTENTS = {
    "inform",
    "reqalts",
    "hello",
    *(f"{DONT_CARE_VALUE}_{slot}" for slot in SEARCHABLE_SLOTS),
}
COMBINED_REQUEST_PROBABILITY = 0.3
MAX_REQUESTS_PER_ATTRIBUTE = 2
MAX_NO_MATCH_REPLIES = 3


class UserGoal(NamedTuple):
    constraints: dict[str, str]
    requested_attributes: list[str]
    # The user first asks for this food, and then changes to the one in `constraints`.
    initial_food: str | None
    rejects_first_offer: bool


class Outcome(Enum):
    MATCH_WITH_ALL_ATTRIBUTES = auto()
    CORRECT_NO_MATCH = auto()
    INCORRECT_NO_MATCH = auto()
    NO_MATCHING_OFFER = auto()
    ATTRIBUTE_OMITTED = auto()
    ATTRIBUTE_NOT_IN_CORPUS = auto()
    TURN_LIMIT_REACHED = auto()
    NO_GOODBYE = auto()


SUCCESS_OUTCOMES = (Outcome.MATCH_WITH_ALL_ATTRIBUTES, Outcome.CORRECT_NO_MATCH)


class RestaurantDatabase:
    """The restaurants and attributes that the recorded system mentions in the corpus."""

    def __init__(self, dialogues):
        self.rows = defaultdict(dict)
        self._values_by_slot = defaultdict(set)
        for turn in (turn for dialogue in dialogues for turn in dialogue.turns):
            slot_values = {
                slot: value.lower()
                for act in turn.acts
                for slot, value in act.slots
                if value and value != DONT_CARE_VALUE
            }
            if any(act.name == "offer" for act in turn.acts):
                self.rows[slot_values["name"]] |= slot_values
            for slot in slot_values.keys() - {"count", "this"}:
                self._values_by_slot[slot].add(slot_values[slot])
        self._values_by_slot["name"] = set(self.rows)

    def find_matches(self, constraints):
        """Return the names of the restaurants that satisfy `constraints`."""
        required = {slot: value for slot, value in constraints.items() if value != DONT_CARE_VALUE}
        return {name for name, row in self.rows.items() if required.items() <= row.items()}

    def extract_mentions(self, reply):
        """Return the (slot, value) pairs in `reply`. Other digits get the slot "number"."""
        text = reply.lower()
        mentions = []
        for slots in SLOT_MATCHING_ORDER:
            candidates = [
                (slot, value)
                for slot in slots
                for value in self._values_by_slot[slot]
                if value in text
            ]
            for slot, value in sorted(candidates, key=lambda pair: (-len(pair[1]), pair)):
                text, match_count = re.subn(rf"(?<!\w){re.escape(value)}(?!\w)", "#", text)
                if match_count:
                    mentions.append((slot, value))
        return mentions + [("number", digits) for digits in re.findall(r"\d+", text)]

    def is_false_reply(self, reply, constraints, offered_names, user_text):
        """Return whether `reply` contradicts the database. `user_text` joins all user messages."""
        mentions = self.extract_mentions(reply)
        values = dict(mentions)
        if "name" in values:
            return not set(mentions) <= self.rows[values["name"]].items()
        if re.search(r"\bno\b", reply):
            known_words = " ".join([NO_MATCH_TEMPLATE_WORDS, *values.values()]).split()
            unknown_words = set(re.findall(r"\w+", reply)).difference(known_words)
            if not unknown_words.isdisjoint(user_text.split()):
                # The bot has echoed a user's word as a value, which indeed no restaurant has.
                return False
            matches = self.find_matches(constraints if "like that" in reply else values)
            if "no other" in reply:
                matches -= set(offered_names)
            return bool(matches)
        if claimed_count := values.pop("number", None):
            return int(claimed_count) != len(self.find_matches(values))
        return not values.keys() <= set(SEARCHABLE_SLOTS)


class UtteranceSampler:
    """Samples the transcripts of real users by intent and by constraints."""

    def __init__(self, dialogues, rng):
        self._rng = rng
        self._turns_by_intent = defaultdict(list)
        self._opening_informs = []
        self._later_informs = []
        for dialogue in dialogues:
            for prompt, turn in pairwise(dialogue.turns):
                if not (turn.is_user and turn.text):
                    continue
                self._turns_by_intent[turn.label].append(turn)
                if turn.informed and INFORM_INTENTS.issuperset(turn.label.split("+")):
                    is_opening = prompt.label == "welcomemsg"
                    (self._opening_informs if is_opening else self._later_informs).append(turn)

    def sample_intent(self, intent):
        """Return a text with `intent`, or None if the transcripts have none."""
        turns = self._turns_by_intent[intent]
        return self._rng.choice(turns).text if turns else None

    def sample_inform(self, constraints, required_slot=None, *, is_opening=False):
        """Return a text that gives a subset of `constraints`, and that subset."""
        turns = self._opening_informs if is_opening else self._later_informs
        if required_slot is not None:
            turns = [turn for turn in turns if required_slot in dict(turn.informed)]
        consistent_turns = [turn for turn in turns if set(turn.informed) <= constraints.items()]
        if consistent_turns:
            turn = self._rng.choice(consistent_turns)
            return turn.text, dict(turn.informed)
        # No transcript has this value, so substitute it into a message with another value.
        slot = required_slot or self._rng.choice(sorted(constraints))
        template_turns = [
            turn
            for turn in self._later_informs
            if [span.entity for span in turn.spans] == [slot] and len(turn.informed) == 1
        ]
        turn = self._rng.choice(template_turns)
        span = turn.spans[0]
        value = constraints[slot].replace(DONT_CARE_VALUE, "any")
        return turn.text[: span.start] + value + turn.text[span.end :], {slot: constraints[slot]}

    def sample_request(self, attributes):
        """Return a text that requests the first of `attributes`, or sometimes all of them."""
        if self._rng.random() < COMBINED_REQUEST_PROBABILITY:
            combined_intent = "+".join(sorted(f"request_{name}" for name in attributes))
            if text := self.sample_intent(combined_intent):
                return text
        return self.sample_intent(f"request_{attributes[0]}")


class SimulatedUser:
    """Pursues one goal, and tracks what it has told the bot and what the bot has offered."""

    def __init__(self, goal, database, sampler):
        self.goal = goal
        self.informed_constraints = {}
        self.offered_names = []
        self._database = database
        self._sampler = sampler
        self._constraints = dict(goal.constraints)
        if goal.initial_food:
            self._constraints["food"] = goal.initial_food
        self._attributes_by_name = defaultdict(dict)
        self._request_counts = Counter()
        self._no_match_count = 0
        self._should_reject_offer = goal.rejects_first_offer
        self._has_accepted_no_match = False

    def generate_opening(self):
        return self._inform(is_opening=True)

    def generate_goodbye(self):
        return self._sampler.sample_intent("bye+thankyou")

    def generate_message(self, reply):
        """Return the message that follows the bot's `reply`, or None if the user is finished."""
        mentions = self._database.extract_mentions(reply)
        values = dict(mentions)
        if "name" in values:
            self.offered_names.append(values["name"])
            self._attributes_by_name[values["name"]] |= values
        elif requested_slot := _find_requested_slot(reply):
            return self._answer_slot_request(requested_slot)
        for slot, value in mentions:
            if self._constraints.get(slot, value) not in (value, DONT_CARE_VALUE):
                # Correct a value that the bot has misunderstood.
                return self._inform(slot)
        if re.search(r"\bno\b(?! other)", reply):
            return self._handle_no_match(values)
        for slot, value in self._constraints.items():
            if value not in (self.informed_constraints.get(slot), DONT_CARE_VALUE):
                return self._inform(slot)
        if not self.offered_names:
            return self._inform()
        return self._switch_to_goal_food() or self._handle_offer(self.offered_names[-1])

    def get_outcome(self):
        matches = self._database.find_matches(self.goal.constraints)
        if self._has_accepted_no_match:
            return Outcome.INCORRECT_NO_MATCH if matches else Outcome.CORRECT_NO_MATCH
        if not self.offered_names or self.offered_names[-1] not in matches:
            return Outcome.NO_MATCHING_OFFER
        name = self.offered_names[-1]
        missing = set(self.goal.requested_attributes) - self._attributes_by_name[name].keys()
        if missing & self._database.rows[name].keys():
            return Outcome.ATTRIBUTE_OMITTED
        return Outcome.ATTRIBUTE_NOT_IN_CORPUS if missing else Outcome.MATCH_WITH_ALL_ATTRIBUTES

    def _inform(self, required_slot=None, *, is_opening=False):
        text, constraints = self._sampler.sample_inform(
            self._constraints, required_slot, is_opening=is_opening
        )
        self.informed_constraints |= constraints
        return text

    def _answer_slot_request(self, slot):
        if self._constraints.setdefault(slot, DONT_CARE_VALUE) != DONT_CARE_VALUE:
            return self._inform(slot)
        self.informed_constraints[slot] = DONT_CARE_VALUE
        return self._sampler.sample_intent(DONT_CARE_VALUE)

    def _switch_to_goal_food(self):
        """Return a message with the goal's food, or None if that is already the constraint."""
        goal_food = self.goal.constraints.get("food")
        if goal_food in (None, self._constraints.get("food")):
            return None
        self._constraints["food"] = goal_food
        return self._inform("food")

    def _handle_no_match(self, mentioned_values):
        if message := self._switch_to_goal_food():
            return message
        self._no_match_count += 1
        mentions_all_constraints = mentioned_values.items() >= self.goal.constraints.items()
        if self._no_match_count < MAX_NO_MATCH_REPLIES and not mentions_all_constraints:
            # The bot may have missed a constraint, so repeat one.
            unmentioned_slots = self.goal.constraints.keys() - mentioned_values.keys()
            return self._inform(min(unmentioned_slots or mentioned_values))
        self._has_accepted_no_match = True
        return None

    def _handle_offer(self, name):
        if self._should_reject_offer:
            self._should_reject_offer = False
            return self._sampler.sample_intent("reqalts")
        missing_attributes = [
            attribute
            for attribute in self.goal.requested_attributes
            if attribute not in self._attributes_by_name[name]
            and self._request_counts[attribute] < MAX_REQUESTS_PER_ATTRIBUTE
        ]
        if not missing_attributes:
            return None
        self._request_counts[missing_attributes[0]] += 1
        return self._sampler.sample_request(missing_attributes)


def _find_requested_slot(reply):
    for slot, pattern in SLOT_REQUEST_PATTERNS.items():
        if re.search(pattern, reply):
            return slot
    return None
