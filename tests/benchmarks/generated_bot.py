"""A generated bot of any size, with test conversations and a tracker store."""

import json
import random
from itertools import product

from rasa.core.tracker_store import SQLTrackerStore
from rasa.shared.core.events import ActionExecuted, SessionStarted, UserUttered
from rasa.shared.utils.io import write_yaml

from tests.bots import CLASSIFIER, POLICY, TOKENIZER, expand_step, write_bot

# The counts at scale 1.
INTENT_COUNT = 50
SLOT_COUNT = 30
STORY_COUNT = 500
TEST_COUNT = 20
STORED_CONVERSATION_COUNT = 2000

EXAMPLES_PER_INTENT = 40
KEYWORDS_PER_INTENT = 6
SHARED_WORD_COUNT = 300
SLOT_VALUES = ("alpha", "beta")
REPLY_EXAMPLES = {"affirm": ["yes", "sure", "yes please"], "deny": ["no", "no thanks", "not now"]}


class GeneratedBot:
    """Each topic has a request, a slot that selects a response, and a confirmed custom action."""

    def __init__(self, scale):
        self._scale = scale
        self._rng = random.Random(0)
        self._topics = range(INTENT_COUNT * scale)
        self._slots = [f"option_{index}" for index in range(SLOT_COUNT * scale)]
        syllables = map("".join, product("bdgklmnprstv", "aeiou"))
        self._words = list(map("".join, product(list(syllables), repeat=3)))
        self._rng.shuffle(self._words)

    def write(self, directory):
        """Write the project into `directory`."""
        stories = self._generate_stories(STORY_COUNT)
        nlu = {
            f"request_{topic}": [self._generate_text(topic) for _ in range(EXAMPLES_PER_INTENT)]
            for topic in self._topics
        }
        write_bot(
            directory,
            stories,
            nlu=nlu | REPLY_EXAMPLES,
            pipeline=[TOKENIZER, CLASSIFIER, {"name": "FallbackClassifier", "threshold": 0.3}],
            policies=[{"name": "RulePolicy"}, POLICY],
            domain=self._create_domain(),
        )
        with (directory / "config.yml").open("a", encoding="utf-8") as config_file:
            config_file.write("importers:\n- name: rasa_mtrl.FastImporter\n")
        self._write_tests(directory)
        self._write_tracker_store(directory)

    def _create_domain(self):
        responses = {"utter_default": "Sorry.", "utter_done": "Done.", "utter_cancelled": "Okay."}
        for topic, value in product(self._topics, SLOT_VALUES):
            responses[f"utter_confirm_{topic}_{value}"] = f"Order item {topic} as {value}?"
        return {
            "slots": {
                name: {
                    "type": "categorical",
                    "values": list(SLOT_VALUES),
                    "mappings": [{"type": "custom"}],
                }
                for name in self._slots
            },
            "actions": [
                f"action_{verb}_{topic}" for verb in ("find", "order") for topic in self._topics
            ],
            "responses": {name: [{"text": text}] for name, text in responses.items()},
        }

    def _generate_text(self, topic):
        offset = SHARED_WORD_COUNT + topic * KEYWORDS_PER_INTENT
        words = self._rng.sample(self._words[offset : offset + KEYWORDS_PER_INTENT], 2)
        words += self._rng.choices(self._words[:SHARED_WORD_COUNT], k=self._rng.randint(3, 8))
        return " ".join(self._rng.sample(words, len(words)))

    def _generate_stories(self, count_at_scale_1):
        """Return stories with two topics each. The first topics cycle through all of them."""
        return {
            f"story {index}": [
                *self._generate_steps(index % len(self._topics)),
                *self._generate_steps(self._rng.choice(self._topics)),
            ]
            for index in range(count_at_scale_1 * self._scale)
        }

    def _generate_steps(self, topic):
        value = self._rng.choice(SLOT_VALUES)
        replies = [["/affirm", f"action_order_{topic}", "utter_done"], ["/deny", "utter_cancelled"]]
        return [
            f"/request_{topic}",
            f"action_find_{topic}",
            {"slot_was_set": [{self._slots[topic % len(self._slots)]: value}]},
            f"utter_confirm_{topic}_{value}",
            *self._rng.choice(replies),
        ]

    def _write_tests(self, directory):
        stories = [
            {"story": name, "steps": list(map(expand_step, steps))}
            for name, steps in self._generate_stories(TEST_COUNT).items()
        ]
        test_cases, stubs = [], {}
        for topic in self._topics[: TEST_COUNT * self._scale]:
            value = SLOT_VALUES[0]
            event = {"event": "slot", "name": self._slots[topic % len(self._slots)], "value": value}
            stubs[f"action_find_{topic}"] = {"events": [event], "responses": []}
            steps = [
                {"user": self._generate_text(topic)},
                {"utter": f"utter_confirm_{topic}_{value}"},
                {"user": "no"},
                {"utter": "utter_cancelled"},
            ]
            test_cases.append({"test_case": f"topic {topic}", "steps": steps})
        for path, content in {
            "tests/test_stories.yml": {"version": "3.1", "stories": stories},
            "e2e_tests/topics.yml": {"stub_custom_actions": stubs, "test_cases": test_cases},
        }.items():
            (directory / path).parent.mkdir()
            write_yaml(content, directory / path)

    def _write_tracker_store(self, directory):
        store = SQLTrackerStore(db=str(directory / "trackers.db"))
        rows = [
            {
                "sender_id": str(index),
                "type_name": event.type_name,
                "timestamp": event.timestamp,
                "data": json.dumps(event.as_dict()),
            }
            for index in range(STORED_CONVERSATION_COUNT * self._scale)
            for event in self._generate_events()
        ]
        with store.session_scope() as session:
            session.bulk_insert_mappings(store.SQLEvent, rows)
            session.commit()
        store_config = {"type": "SQL", "dialect": "sqlite", "db": "trackers.db"}
        write_yaml({"tracker_store": store_config}, directory / "endpoints.yml")

    def _generate_events(self):
        """Return a conversation of three requests, each with a random confidence."""
        events = [ActionExecuted("action_session_start"), SessionStarted()]
        for topic in self._rng.sample(self._topics, 3):
            intent = {"name": f"request_{topic}", "confidence": self._rng.random() ** 0.2}
            events += [
                ActionExecuted("action_listen"),
                UserUttered(self._generate_text(topic), intent),
                ActionExecuted(f"action_find_{topic}"),
            ]
        return events
