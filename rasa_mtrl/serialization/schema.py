"""The current model format: the stored key of every attribute that a component saves.

The keys on the left are the format, and change only with `FORMAT_VERSION`. The attribute names on
the right can be changed freely.
"""

from rasa_mtrl.features.sentence_encoder.encoder import EmbeddingSettings, SentenceEncoder
from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.knowledge_base.policy import KnowledgeBasePolicy
from rasa_mtrl.knowledge_base.table import Table
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.format_3_answers.entity_statistics import EntityValueStatistics
from rasa_mtrl.nlu.gazetteer import Gazetteer
from rasa_mtrl.nlu.kernel_ridge.classifier import KernelRidgeClassifier
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.nlu.rejected_values import RejectionDetector
from rasa_mtrl.nlu.slot_requests.answer_intents import AnswerIntents
from rasa_mtrl.nlu.span_crf.model import SpanCrf
from rasa_mtrl.nlu.value_normalizer import ValueNormalizer
from rasa_mtrl.nlu.value_types.entity_types import EntityTypes
from rasa_mtrl.nlu.value_types.lexicon import ValueLexicon
from rasa_mtrl.nlu.value_types.tagger import ValueTagger
from rasa_mtrl.nn.architectures import Architecture
from rasa_mtrl.nn.network import Network
from rasa_mtrl.policy.action_statistics import ActionStatistics
from rasa_mtrl.policy.model import PolicyModel
from rasa_mtrl.policy.next_intent import NextIntentModel
from rasa_mtrl.policy.predictor import ActionPredictor
from rasa_mtrl.policy.story_index import StoryIndex
from rasa_mtrl.serialization.action_mask import (
    DIALOGUE_ACT_INDEX,
    decode_action_mask,
    encode_action_mask,
)
from rasa_mtrl.serialization.artifacts import ClassifierArtifact, PolicyArtifact
from rasa_mtrl.serialization.codecs import (
    STRING_SET,
    TUPLE,
    Constant,
    Field,
    FunctionCodec,
    Record,
    make_nullable,
)
from rasa_mtrl.text.word_index import WordIndex
from rasa_mtrl.text.word_lists import WordLists

# Raise this, and add a migration, whenever a stored key or the meaning of a stored value changes.
# That includes any change to the features, the layers or the names of the weights.
FORMAT_VERSION = 4

_ARCHITECTURE = Record(
    Architecture,
    {
        "encoder": "text_encoder",
        "context": "dialogue_encoder",
        "act_weight": "action_loss_weight",
        "utterance_weight": "utterance_loss_weight",
        "intent_weight": "intent_loss_weight",
        "slot_weight": "entity_loss_weight",
        "next_slots_weight": "next_slots_loss_weight",
        "transform": Field("transform_sizes", make_nullable(TUPLE)),
        "embedding": "embedding_size",
        "width": "hidden_size",
        "text_dropout": "text_dropout",
        "word_dropout": "word_dropout",
        "dense_dropout": "dense_dropout",
        "dropout": "dialogue_dropout",
        "text_gain": "text_init_gain",
        "plain": "atomic_features",
        "counts_turns": "uses_intent_ages",
        "history": "max_history",
        "sees_acts": "uses_act_history",
        "sees_state": "uses_state",
        "pretrains_slots": "pretrains_entity_tagging",
        "reads_bot_text": "encodes_bot_text",
        "whole_words": "unicode_tokenization",
    },
)
_VOCABULARY = Record(
    Vocabulary,
    {
        "text_features": "text_features",
        "pretrained_words": "pretrained_words",
        "intents": "intents",
        "tags": "tags",
        "step_features": "step_features",
        "slots": "slot_sizes",
        "actions": "actions",
        "utterances": "utterances",
        "wordings": "utterance_ids_by_action",
        "story_intents": "story_intents",
        "worded_intents": "intents_with_text",
        "plain_labels": "atomic_features",
        "plain_history": "atomic_history_labels",
        "reads_new_intents": "encodes_unseen_intent_text",
        "dialogue_acts": "dialogue_acts",
        "ignores_intent_names": "ignores_intent_names",
    },
)
_NETWORK = Record(
    Network,
    {
        "architecture": Field("architecture", _ARCHITECTURE),
        "vocabulary": Field("vocabulary", _VOCABULARY),
    },
)
_TRAINED_NETWORK_FIELDS: dict[str, str | Field] = {
    "weights": "weights",
    "pretrained": Field("word_vectors", omit_if_none=True),
}

_GAZETTEER = Record(
    Gazetteer,
    {
        "annotated": "annotated_values",
        "listed": "lookup_values",
        "single_words": "single_words",
        "unambiguous": "unambiguous_values",
    },
)
_ANSWER_INTENTS = Record(
    AnswerIntents,
    {
        "value_intents": "value_intents",
        "default_value_intents": "default_value_intents",
        "intents_by_entity": "intents_by_entity",
        "opening_intents": "opening_intents",
    },
)
_VALUE_LEXICON = Record(ValueLexicon, {"classes_by_phrase": "classes_by_phrase"})
_WORD_INDEX = Record(WordIndex, {"word_hashes": "hashes", "word_flags": "flags"})
_ENTITY_TYPES = Record(
    EntityTypes,
    {
        "signature_counts": "signature_counts",
        "distinct_labels": "entities_with_distinct_labels",
        "repeated": "repeated_entities",
        "cities": "city_entities",
    },
)
_VALUE_TAGGER = Record(
    ValueTagger,
    {
        "lexicon": Field("lexicon", _VALUE_LEXICON),
        "entity_types": Field("entity_types", _ENTITY_TYPES),
    },
    flattened={"word_index": _WORD_INDEX},
)
_SPAN_CRF = Record(SpanCrf, {"feature_names": "feature_names", "weights": "weights"})
_VALUE_NORMALIZER = Record(
    ValueNormalizer,
    {
        "values": "values_by_entity",
        "excluded_affixes": "excluded_affixes_by_entity",
        "included_affixes": "included_affixes_by_entity",
    },
)
_REJECTION_DETECTOR = Record(
    RejectionDetector,
    {
        "preceding_markers": "preceding_markers",
        "following_markers": "following_markers",
        "following_date_markers": "following_date_markers",
        "gap_words": "gap_words",
        "conjunctions": "conjunctions",
        "idioms": "idioms",
        "exempt_intents": "exempt_intents_by_entity",
    },
)
_ENTITY_STATISTICS = Record(
    EntityValueStatistics,
    {
        "known_words": "known_words",
        "yeses": "negated_examples_by_affirm_intent",
        "value_words": "value_words_by_entity",
        "classes": "value_types_by_entity",
        "longest": "max_value_length_by_entity",
        "neighbours": "context_words_by_entity",
    },
)
_KERNEL_RIDGE = Record(
    KernelRidgeClassifier,
    {
        "features": "feature_hashes",
        "starts": "feature_offsets",
        "example": "example_indices",
        "values": "feature_values",
        "turns": "negation_angles",
        "centre": "embedding_center",
        "vectors": "embeddings",
        "coefficients": "coefficients",
        "thresholds": "thresholds",
        "vector_share": "embedding_weight",
        "nearest_share": "nearest_example_weight",
        "weight": "logit_weight",
        "network_weight": "network_logit_weight",
    },
)
_EMBEDDING_SETTINGS = Record(
    EmbeddingSettings,
    {
        "pooling_modes": "pooling_modes",
        "output_layers": "output_layers",
        "prompt": "prompt",
        "max_length": "max_length",
        "lowercases_text": "lowercases_text",
    },
)
_SENTENCE_ENCODER = Record(
    SentenceEncoder,
    {
        "graph": "graph",
        "tokenizer": "tokenizer",
        "output_weights": Field("output_weights", omit_if_none=True),
    },
    flattened={"settings": _EMBEDDING_SETTINGS},
)
_WORD_LISTS = Record(
    WordLists,
    {
        "negation": Field("negation_words", STRING_SET),
        "postposed_negation": Field("postposed_negation_words", STRING_SET),
        "yes": Field("yes_words", STRING_SET),
        "number": Field("number_words", STRING_SET),
        "day": Field("day_words", STRING_SET),
        "filler": Field("filler_words", STRING_SET),
        "answer_prefix": Field("answer_prefix_words", STRING_SET),
        "preposition": Field("prepositions", STRING_SET),
        "name_article": Field("name_articles", STRING_SET),
        "non_answer": Field("non_answer_words", STRING_SET),
        "reply": Field("reply_words", STRING_SET),
        "stop": Field("stop_words", STRING_SET),
        "request": Field("request_phrases", STRING_SET),
        "negative_prefix_pattern": "negative_prefix_pattern",
    },
)
_DIALOGUE_ACT_LEXICON = Record(
    DialogueActLexicon,
    {
        "phrase_labels": "phrase_labels",
        "yes_words": "yes_words",
        "agreement_words": "agreement_words",
        "no_words": "no_words",
        "restricting_words": "restricting_words",
        "interrogative_words": "interrogative_words",
        "objection_words": "objection_words",
        "question_openers": "question_openers",
        "indirect_question_phrases": "indirect_question_phrases",
        "intent_acts": "intent_acts",
        "intents_by_example": "intents_by_example",
        "phrases_by_unknown_reply": "phrases_by_unknown_reply",
        "conjunctions": "conjunctions",
        "acknowledgements": "acknowledgements",
        "social_intents": "social_intents",
        "accepting_intents": "accepting_intents",
        "affirmed_question_intents": "affirmed_question_intents",
    },
)
_NLU_MODEL = Record(
    NluModel,
    {
        **_TRAINED_NETWORK_FIELDS,
        "intent_temperature": "intent_temperature",
        "act_temperature": Constant(1.0),
        "gazetteer": Field("gazetteer", _GAZETTEER, omit_if_none=True),
        "answers": Field("entity_statistics", _ENTITY_STATISTICS, omit_if_none=True),
        "kernel_head": Field("kernel_ridge", _KERNEL_RIDGE, omit_if_none=True),
        "encoder": Field("sentence_encoder", _SENTENCE_ENCODER, omit_if_none=True),
        "word_lists": Field("word_lists", _WORD_LISTS),
        "lexicon": Field("dialogue_act_lexicon", _DIALOGUE_ACT_LEXICON, omit_if_none=True),
        "answer_intents": Field("answer_intents", _ANSWER_INTENTS, omit_if_none=True),
        "value_tagger": Field("value_tagger", _VALUE_TAGGER, omit_if_none=True),
        "span_crf": Field("span_crf", _SPAN_CRF, omit_if_none=True),
        "normalizer": Field("value_normalizer", _VALUE_NORMALIZER, omit_if_none=True),
        "rejections": Field("rejection_detector", _REJECTION_DETECTOR, omit_if_none=True),
        "question_mark_pairs": "question_mark_pairs",
    },
    flattened={"network": _NETWORK},
)

_STORY_INDEX = Record(
    StoryIndex, {"vectors": "embeddings", "stories": "story_names", "actions": "actions"}
)
_POLICY_MODEL = Record(
    PolicyModel,
    {
        **_TRAINED_NETWORK_FIELDS,
        "intent_temperature": Constant(1.0),
        "act_temperature": "action_temperature",
        "landmarks": Field("story_index", _STORY_INDEX, omit_if_none=True),
    },
    flattened={"network": _NETWORK},
)
_ACTION_MASK = FunctionCodec(encode_action_mask, decode_action_mask)
_ACTION_STATISTICS = Record(
    ActionStatistics, {"actions": "actions", "answers": "first_actions_by_intent"}
)
_ACTION_PREDICTOR = Record(
    ActionPredictor,
    {
        "model": Field("model", _POLICY_MODEL),
        "guide": Field("action_mask", make_nullable(_ACTION_MASK)),
        "recordings": Field("action_statistics", make_nullable(_ACTION_STATISTICS)),
        "closing": Field("turn_ending_actions", STRING_SET),
        "prompts": "yes_no_prompts",
    },
)
_TABLE = Record(Table, {"rows": "rows", "searched": "searchable_columns"})
_KNOWLEDGE_BASE = Record(
    KnowledgeBasePolicy,
    {
        "table": Field("table", _TABLE),
        "templates": "templates_by_action",
        "apologies": "fallback_responses",
        "known_values": "known_values",
    },
)

CLASSIFIER_SCHEMA = Record(
    ClassifierArtifact,
    {
        "model": Field("model", _NLU_MODEL),
        "responses": "responses",
        "hold_commas": "entities_with_commas",
        "story_answers": "story_answers",
        "yes_no_prompts": "yes_no_prompts",
        "entities_after_yes": "entities_after_yes",
    },
)
POLICY_SCHEMA = Record(
    PolicyArtifact,
    {
        "templates": "uses_templates",
        "finder": Field("knowledge_base", make_nullable(_KNOWLEDGE_BASE)),
    },
    flattened={"predictor": _ACTION_PREDICTOR},
)
INTENT_POLICY_SCHEMA = Record(
    NextIntentModel,
    {
        "model": Field("policy_model", _POLICY_MODEL),
        "thresholds": "thresholds",
        "roles": Field("dialogue_act_index", make_nullable(DIALOGUE_ACT_INDEX)),
    },
)
