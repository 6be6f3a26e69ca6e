"""The protocol of McLeod et al.: predict the system's action from the last user message alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.features.vocabulary import argmax_known_class
from rasa_mtrl.nlu.interpreter import Interpreter
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.nlu.training import pretrain_first_layer, train_classifier, train_entity_tagger
from rasa_mtrl.nn.architectures import ARCHITECTURES, DEFAULT_ARCHITECTURE
from rasa_mtrl.nn.training.hyperparameters import Schedule
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.policy.model import PolicyModel
from rasa_mtrl.policy.training.pipeline import train_policy
from rasa_mtrl.tools.evaluation.metrics import compute_label_f1, compute_span_f1
from rasa_mtrl.tools.reproduce import model_inputs
from rasa_mtrl.tools.reproduce.baselines.architectures import (
    JOINT_BLSTM,
    SINGLE_TASK_BLSTM,
    SINGLE_TASK_CNN,
)
from rasa_mtrl.tools.reproduce.runs import Metrics, Run, RunResult, decode_actions

SCHEDULE = Schedule(
    batch_size=50, learning_rate=0.006, epochs=6, extra_steps=0, validation_fraction=0.1
)
SLOT_FILLING_SCHEDULE = Schedule(batch_size=25, learning_rate=0.008, epochs=8, extra_steps=0)
# (batch size, hidden size, dropout)
GRID_POINTS = list(product((15, 25, 50, 100), (25, 50, 100), (0.0, 0.25, 0.5)))

MULTI_TASK_MODELS = {
    name: replace(architecture, uses_state=False)
    for name, architecture in ARCHITECTURES.items()
    if architecture.dialogue_encoder == "latest_message"
}
ACTION_MODELS = {
    "baseline_a": JOINT_BLSTM,
    "blstm_baseline": SINGLE_TASK_BLSTM,
    "cnn_baseline": SINGLE_TASK_CNN,
    **MULTI_TASK_MODELS,
    "blstm3b": MULTI_TASK_MODELS["blstm3"],
    "blstm1_single_task": MULTI_TASK_MODELS["blstm1a"].without_auxiliary_heads(),
}
INTENT_MODELS = {"blstm_intent": SINGLE_TASK_BLSTM, "cnn_intent": SINGLE_TASK_CNN}
SLOT_MODELS = {
    "baseline_a_slots": replace(JOINT_BLSTM, hidden_size=100),
    "blstm_slots": replace(SINGLE_TASK_BLSTM, entity_loss_weight=1),
}
DEFAULT_MODELS = {
    "default": DEFAULT_ARCHITECTURE,
    "default_single_task": DEFAULT_ARCHITECTURE.without_auxiliary_heads(),
}
MODEL_ARCHITECTURES = {**DEFAULT_MODELS, **ACTION_MODELS, **INTENT_MODELS, **SLOT_MODELS}
# The multi-task models of the learning curve, and the single-task model that each is compared to.
SINGLE_TASK_ABLATIONS = {"default": "default_single_task", "blstm1c": "blstm1_single_task"}
# Baseline A predicts one label that joins the intent and the action.
JOINT_LABEL_SEPARATOR = " => "


def get_baseline_b(model_name: str) -> str | None:
    """Return the paper's single-task baseline for a multi-task model, and None for other models."""
    if model_name not in (*MULTI_TASK_MODELS, "blstm3b", "default"):
        return None
    return "cnn_baseline" if model_name.startswith("cnn") else "blstm_baseline"


def execute_run(
    dialogues: Sequence[Dialogue],
    pretraining_dialogues: Sequence[Dialogue],
    config: TrainingConfig,
    run: Run,
) -> RunResult:
    """Train the model of `run` on the train split, and return its test and dev scores.

    blstm3b first learns slot filling from `pretraining_dialogues`, which are those of Frames.
    """
    model_name = run.model_name
    config = _configure_run(config, run)
    if model_name == "blstm3b":
        initial_model = pretrain_first_layer(_tokenize_messages(pretraining_dialogues), config)
        config = replace(config, initial_model=initial_model)
    train_dialogues = model_inputs.sample_dialogues(
        _select_split(dialogues, "train"), run.train_fraction, run.seed
    )
    policy_model, nlu_model = _train_models(model_name, train_dialogues, config)
    result = _score_models(model_name, policy_model, nlu_model, _select_split(dialogues, "test"))
    result["dev"] = {}
    if dev_dialogues := _select_split(dialogues, "dev"):
        result["dev"] = _score_models(model_name, policy_model, nlu_model, dev_dialogues)["metrics"]
    return result


def prepare_inputs(model_name: str, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """Return the samples that the model receives, with its target as the system turn's label.

    The default models get whole dialogues. The others get one two-turn dialogue per system turn.
    """
    if model_name in DEFAULT_MODELS:
        return [model_inputs.add_slot_state(dialogue) for dialogue in dialogues]
    samples = []
    for dialogue in dialogues:
        for message, reply in model_inputs.iter_turn_pairs(dialogue):
            target = replace(reply, label=_get_target_label(model_name, message, reply))
            samples.append(replace(dialogue, turns=[message, target]))
    return samples


def _get_target_label(model_name: str, message: Turn, reply: Turn) -> str | None:
    if model_name in INTENT_MODELS:
        return message.label
    if model_name == "baseline_a":
        return f"{message.label}{JOINT_LABEL_SEPARATOR}{reply.label}"
    return reply.label


def _configure_run(config: TrainingConfig, run: Run) -> TrainingConfig:
    architecture = MODEL_ARCHITECTURES[run.model_name]
    schedule = run.scale_epochs(
        SLOT_FILLING_SCHEDULE if run.model_name in SLOT_MODELS else SCHEDULE
    )
    if run.grid_point:
        batch_size, hidden_size, dropout = run.grid_point
        schedule = replace(schedule, batch_size=batch_size)
        architecture = replace(architecture, hidden_size=hidden_size, text_dropout=dropout)
    config = replace(config, architecture=architecture, seed=run.seed)
    if run.model_name in DEFAULT_MODELS:
        return config
    return replace(config, schedule=schedule, as_published=True, simulate_nlu_errors=False)


def _train_models(
    model_name: str, dialogues: Sequence[Dialogue], config: TrainingConfig
) -> tuple[PolicyModel | None, NluModel | None]:
    """Return the model that predicts actions, and the one that predicts intents and slots."""
    if model_name in SLOT_MODELS:
        return None, train_entity_tagger(_tokenize_messages(dialogues), config)
    classifier = None
    if model_name == "default":
        classifier = train_classifier(_tokenize_messages(dialogues), config)
        config = replace(config, initial_model=classifier)
    if not model_inputs.collect_turns(dialogues, SYSTEM):
        return None, classifier
    samples = prepare_inputs(model_name, dialogues)
    policy_model = train_policy(samples, config, story_mode="recorded").model
    return policy_model, classifier or NluModel.from_network(policy_model)


def _select_split(dialogues: Sequence[Dialogue], split: str) -> list[Dialogue]:
    return [dialogue for dialogue in dialogues if dialogue.split == split]


def _tokenize_messages(dialogues: Sequence[Dialogue]) -> list[TokenizedText]:
    """Return the user messages with their intents and spans, but without normalized values."""
    return [
        tokenize_text(
            turn.text or "", turn.label, tuple(replace(span, value=None) for span in turn.spans)
        )
        for turn in model_inputs.collect_turns(dialogues, USER)
    ]


def _score_models(
    model_name: str,
    policy_model: PolicyModel | None,
    nlu_model: NluModel | None,
    dialogues: Sequence[Dialogue],
) -> RunResult:
    """Return "metrics", and "hits", which has "1" for each correct target and "0" otherwise."""
    metrics: Metrics = {}
    hits = ""
    if policy_model:
        samples = prepare_inputs(model_name, dialogues)
        targets = model_inputs.collect_turns(samples, SYSTEM)
        expected = [_strip_joint_intent(turn.label or "") for turn in targets]
        probabilities = policy_model.predict_all(samples).action_probabilities
        predicted = list(map(_strip_joint_intent, decode_actions(policy_model, probabilities)))
        metrics = compute_label_f1(expected, predicted)
        if model_name in INTENT_MODELS:
            metrics = {"intent_f1": metrics["micro_f1"]}
        hits = "".join(
            "1" if expected_label == predicted_label else "0"
            for expected_label, predicted_label in zip(expected, predicted)
        )
    if nlu_model:
        metrics |= _score_nlu_model(nlu_model, _tokenize_messages(dialogues))
    return {"metrics": metrics, "hits": hits}


def _strip_joint_intent(label: str) -> str:
    return label.split(JOINT_LABEL_SEPARATOR)[-1]


def _score_nlu_model(model: NluModel, messages: Sequence[TokenizedText]) -> Metrics:
    """Return "intent_f1" and "slot_f1", each only if the model has that head."""
    vocabulary = model.network.vocabulary
    parses = Interpreter(model).parse_texts(messages)
    metrics: Metrics = {}
    if model.network.architecture.intent_loss_weight:
        expected_intents = [message.intent or "" for message in messages]
        predicted_intents = [
            vocabulary.intents[argmax_known_class(parse.intent_probabilities)] for parse in parses
        ]
        metrics["intent_f1"] = compute_label_f1(expected_intents, predicted_intents)["micro_f1"]
    if vocabulary.tags:
        expected_spans = [message.spans or () for message in messages]
        predicted_spans = [[span for span, _ in parse.entities] for parse in parses]
        metrics["slot_f1"] = compute_span_f1(expected_spans, predicted_spans) or 0.0
    return metrics
