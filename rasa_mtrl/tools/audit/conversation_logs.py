"""Findings from real conversations: messages with low NLU confidence, and action fallbacks."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.core.constants import (
    ACTION_RESTART_NAME,
    ACTION_SESSION_START_NAME,
    ACTION_UNLIKELY_INTENT_NAME,
    IS_EXTERNAL,
)
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from sklearn.cluster import AgglomerativeClustering

from rasa_mtrl.components.trackers.repair_events import is_inserted
from rasa_mtrl.constants import ACTION_LISTEN, MAX_MESSAGE_LENGTH, NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue import decode_intent_label
from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.nlu.kernel_ridge.similarity import PairwiseSimilarity
from rasa_mtrl.nlu.kernel_ridge.synthetic_examples import generate_negative_examples
from rasa_mtrl.nlu.kernel_ridge.training import fit_kernel_ridge
from rasa_mtrl.nlu.text_predictor import CONFIDENCE_THRESHOLD
from rasa_mtrl.tools.audit.findings import HIGH, LOW, MEDIUM, Evidence, Finding, FindingType
from rasa_mtrl.tools.audit.nlu.duplicates import get_duplicate_key
from rasa_mtrl.tools.project.predictions import is_recorded_fallback
from rasa_mtrl.tools.project.source_index import SourceIndex
from rasa_mtrl.tools.project.text_featurizer import TextFeaturizer
from rasa_mtrl.tools.project.tracker_store import InvalidConversationError, ReadOnlyTrackerStore

# Clustering is quadratic in the number of messages, so only the most frequent ones are grouped.
MAX_GROUPED_MESSAGES = 3000
# A message is assigned to an intent if its in-scope probability is at least this.
MIN_IN_SCOPE_PROBABILITY = 0.5
# Two clusters are merged if the average similarity of their messages exceeds this.
MIN_CLUSTER_SIMILARITY = 0.3
# The number of occurrences from which a finding has each severity.
MIN_OCCURRENCES = {HIGH: 10, MEDIUM: 2, LOW: 1}

_IGNORED_ACTIONS = (ACTION_LISTEN, ACTION_UNLIKELY_INTENT_NAME)
_SESSION_START_ACTIONS = (None, ACTION_SESSION_START_NAME, ACTION_RESTART_NAME)


@dataclass
class FallbackStatistics:
    """Accumulates the low-confidence messages and the action fallbacks of many conversations."""

    fallback_actions: Container[str]
    conversation_count: int = 0
    message_count: int = 0
    # The texts that had a low confidence or the intent nlu_fallback, with their frequencies.
    low_confidence_counts: Counter[str] = field(default_factory=Counter)
    # The first conversation in which each of those texts occurred.
    conversation_ids: dict[str, str] = field(default_factory=dict)
    # The confident messages that led to an action fallback, by (previous action, intent).
    action_fallbacks: defaultdict[tuple[str | None, str], list[Evidence]] = field(
        default_factory=lambda: defaultdict(list)
    )
    # The error message of each conversation that could not be parsed.
    parse_errors: list[str] = field(default_factory=list)

    def add_stored_conversation(self, store: ReadOnlyTrackerStore, conversation_id: str) -> None:
        """Add a conversation from `store`, or count it as skipped if it cannot be parsed."""
        try:
            tracker = store.get_tracker(conversation_id)
        except InvalidConversationError as error:
            self.parse_errors.append(str(error))
            return
        # The conversation can have expired since it was listed.
        if tracker:
            self.add_conversation(tracker)

    def describe_skipped_conversations(self) -> list[str]:
        """Return a note with the number of skipped conversations and the first error, if any."""
        if not self.parse_errors:
            return []
        return [f"Skipped stored conversations: {len(self.parse_errors):,}. {self.parse_errors[0]}"]

    def add_conversation(self, tracker: DialogueStateTracker) -> None:
        """Update the statistics with all events of `tracker`, including reverted ones."""
        self.conversation_count += 1
        previous_action = None
        # The latest message, if it is confident and no action has followed it yet.
        pending_message = None
        previous_message = None
        for event in filterfalse(is_inserted, tracker.events):
            if isinstance(event, UserUttered):
                if not _is_replay(event, previous_message):
                    self.message_count += 1
                previous_message = event
                if _is_confident(event):
                    pending_message = event
                else:
                    pending_message = None
                    self._add_low_confidence_message(event, tracker.sender_id)
            elif isinstance(event, ActionExecuted) and event.action_name not in _IGNORED_ACTIONS:
                if pending_message and is_recorded_fallback(event, self.fallback_actions):
                    text = f'"{pending_message.text}" in the conversation {tracker.sender_id}'
                    context = (previous_action, pending_message.intent_name)
                    self.action_fallbacks[context].append(Evidence(text))
                if event.action_name not in self.fallback_actions:
                    previous_action = event.action_name or event.action_text
                pending_message = None

    def count_occurrences(self, texts: Sequence[str]) -> int:
        """Return the total frequency of the low-confidence `texts`."""
        return sum(self.low_confidence_counts[text] for text in texts)

    def _add_low_confidence_message(self, message: UserUttered, conversation_id: str) -> None:
        """Count `message`, unless it is a button payload, an external event, empty or overlong."""
        text = " ".join((message.text or "").split())
        if text.startswith(INTENT_MESSAGE_PREFIX) or message.metadata.get(IS_EXTERNAL):
            return
        if 0 < len(text) <= MAX_MESSAGE_LENGTH:
            self.low_confidence_counts[text] += 1
            self.conversation_ids.setdefault(text, conversation_id)


class MessageGroups(NamedTuple):
    """Low-confidence texts, grouped for review."""

    texts_by_intent: dict[str, list[str]]
    # Clusters of the texts that are out of scope for every intent.
    out_of_scope_clusters: list[list[str]]


def check_action_fallbacks(
    statistics: FallbackStatistics, source_index: SourceIndex
) -> Iterator[Finding]:
    """Yield a finding for each pair of previous action and intent that led to a fallback."""
    for (previous_action, intent), evidence in statistics.action_fallbacks.items():
        if previous_action in _SESSION_START_ACTIONS:
            context = "at the start of a session"
        else:
            context = f"after {previous_action}"
        yield Finding(
            FindingType.REAL_FALLBACK,
            _get_severity(len(evidence)),
            f"The intent {intent} led to a fallback {context}: {_format_frequency(len(evidence))}",
            source_index.find_first(("responses", str(previous_action)), ("intents", intent)),
            evidence,
            f"If the users meant {intent}, add a story that has it {context}.",
            weight=len(evidence),
        )


def group_low_confidence_messages(
    statistics: FallbackStatistics,
    examples: Sequence[TokenizedText],
    featurizer: TextFeaturizer,
    language: str,
) -> MessageGroups:
    """Assign each low-confidence text to its nearest intent, and cluster the remaining texts.

    `examples` are the bot's NLU examples, featurized by `featurizer`. A text that is already one
    of them is omitted.
    """
    example_keys = {get_duplicate_key(example.text) for example in examples}
    new_texts = [
        text
        for text, _ in statistics.low_confidence_counts.most_common()
        if get_duplicate_key(text) not in example_keys
    ]
    messages = featurizer.featurize(map(tokenize_text, new_texts[:MAX_GROUPED_MESSAGES]))
    if not messages or not examples:
        return MessageGroups({}, _cluster_messages(messages, featurizer))

    rng = np.random.default_rng(0)
    hyperparameters = featurizer.kernel_config
    intent_labels = sorted({str(example.intent) for example in examples})
    negative_examples = generate_negative_examples(
        hyperparameters.negative_example_count, rng, language
    )
    classifier = fit_kernel_ridge(
        [*examples, *negative_examples], intent_labels, hyperparameters, rng
    )
    texts_by_intent = defaultdict(list)
    out_of_scope_messages = []
    for message in messages:
        network_logits = np.zeros(len(intent_labels))
        logits, in_scope_probability = classifier.predict_logits(message, network_logits)
        if in_scope_probability >= MIN_IN_SCOPE_PROBABILITY:
            intent = decode_intent_label(intent_labels[logits.argmax()])
            texts_by_intent[intent].append(message.text)
        else:
            out_of_scope_messages.append(message)
    clusters = _cluster_messages(out_of_scope_messages, featurizer)
    return MessageGroups(dict(texts_by_intent), clusters)


def check_low_confidence_messages(
    statistics: FallbackStatistics, groups: MessageGroups, source_index: SourceIndex
) -> Iterator[Finding]:
    """Yield a finding for each group. Out-of-scope texts that occur only once share a finding."""

    def create_finding(texts: list[str], summary: str, fix: str, intent: str = "") -> Finding:
        occurrence_count = statistics.count_occurrences(texts)
        evidence = [
            Evidence(
                f'"{text}": {_format_frequency(statistics.low_confidence_counts[text])}, '
                f"for example in the conversation {statistics.conversation_ids[text]}"
            )
            for text in texts
        ]
        return Finding(
            FindingType.NOT_UNDERSTOOD,
            _get_severity(occurrence_count),
            f"{summary}: {_format_frequency(occurrence_count)}",
            source_index.find_first(
                ("examples", intent), ("section", "nlu"), ("section", "intents")
            ),
            evidence,
            fix,
            weight=occurrence_count,
        )

    for intent, texts in groups.texts_by_intent.items():
        summary = f"Messages near {intent} fell back or had a low confidence"
        fix = f"Add those that mean {intent} to its examples. They are in the candidates file."
        yield create_finding(texts, summary, fix, intent)

    fix = "Add an intent and a response for them, or add them to the out-of-scope examples."
    singleton_texts = []
    for texts in groups.out_of_scope_clusters:
        if statistics.count_occurrences(texts) == 1:
            singleton_texts += texts
        else:
            yield create_finding(texts, f'Messages like "{texts[0]}" match no intent', fix)
    if singleton_texts:
        summary = "Messages that match no intent and resemble no other message"
        finding = create_finding(singleton_texts, summary, fix)
        finding.severity = LOW
        yield finding


def _is_replay(message: UserUttered, previous_message: UserUttered | None) -> bool:
    """Return whether `message` is the copy with confidence 1 that two-stage fallback appends."""
    if not (previous_message and message.message_id):
        return False
    return (message.message_id, message.text) == (
        previous_message.message_id,
        previous_message.text,
    )


def _is_confident(message: UserUttered) -> bool:
    if message.intent_name in (None, NLU_FALLBACK_INTENT):
        return False
    confidence = message.intent.get("confidence")
    return confidence is None or confidence >= CONFIDENCE_THRESHOLD


def _cluster_messages(
    messages: Sequence[TokenizedText], featurizer: TextFeaturizer
) -> list[list[str]]:
    """Return the texts of `messages`, grouped by average-linkage clustering."""
    if len(messages) < 2:
        return [[message.text] for message in messages]
    # The mean embedding of a few messages is their common topic, so it must not be subtracted.
    similarity = PairwiseSimilarity(messages, featurizer.uncentered_kernel_config)
    indices = np.arange(len(messages))
    distances = 1 - similarity.create_similarity_function(indices)(indices)
    clustering = AgglomerativeClustering(
        n_clusters=None,
        affinity="precomputed",
        linkage="average",
        distance_threshold=1 - MIN_CLUSTER_SIMILARITY,
    )
    texts_by_cluster = defaultdict(list)
    for message, cluster_id in zip(messages, clustering.fit_predict(distances)):
        texts_by_cluster[cluster_id].append(message.text)
    return list(texts_by_cluster.values())


def _get_severity(occurrence_count: int) -> str:
    return next(
        severity for severity, min_count in MIN_OCCURRENCES.items() if occurrence_count >= min_count
    )


def _format_frequency(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
