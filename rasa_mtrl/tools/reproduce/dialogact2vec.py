"""The DialogAct2Vec protocol: predict the next act and utterance on DSTC2, in five folds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rasa_mtrl.dialogue import SYSTEM, Dialogue
from rasa_mtrl.knowledge_base.table import build_table
from rasa_mtrl.nn.architectures import ARCHITECTURES, DEFAULT_ARCHITECTURE
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.nn.training.hyperparameters import Schedule
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.policy.model import PolicyModel
from rasa_mtrl.policy.training.pipeline import train_policy
from rasa_mtrl.tools.evaluation.metrics import TOP_KS, compute_label_f1, compute_top_k_bleu
from rasa_mtrl.tools.reproduce import model_inputs
from rasa_mtrl.tools.reproduce.baselines import crf, seq2seq
from rasa_mtrl.tools.reproduce.baselines.architectures import HYBRID_CODE_NETWORK
from rasa_mtrl.tools.reproduce.runs import Metrics, Run, RunResult, decode_actions

FOLD_COUNT = 5
SCHEDULE = Schedule(
    batch_size=96, learning_rate=0.005, epochs=5, extra_steps=0, validation_fraction=0.1
)
# The number of test dialogues that are scored at each checkpoint, for the training curve.
TRAINING_CURVE_DIALOGUE_COUNT = 100
AUTOENCODER_OUTPUT_SIZE = 160
MODELS_BY_AUTOENCODER_SIZE = {64: "mtrl_64", 128: "mtrl", 256: "mtrl_256", 512: "mtrl_512"}

_MTRL = replace(ARCHITECTURES["mtrl"], uses_state=False)
_MTRL_WITHOUT_AUTOENCODER = replace(_MTRL, transform_sizes=None)
_MTRL_WITHOUT_ACTS = replace(_MTRL_WITHOUT_AUTOENCODER, uses_act_history=False)
_SINGLE_TASK_BASES = {
    "single_mtrl": _MTRL,
    "hisseq2seq": _MTRL_WITHOUT_ACTS,
    "hisseq2seq_with_acts": _MTRL_WITHOUT_AUTOENCODER,
}
MODEL_ARCHITECTURES = {
    "default": DEFAULT_ARCHITECTURE,
    "default_single_task": DEFAULT_ARCHITECTURE.without_auxiliary_heads(),
    "mtrl": _MTRL,
    "mtrl_without_user_acts": _MTRL,
    "mtrl_without_acts": _MTRL_WITHOUT_ACTS,
    "mtrl_without_autoencoder": _MTRL_WITHOUT_AUTOENCODER,
    **{
        f"{name}_act": replace(architecture, utterance_loss_weight=0)
        for name, architecture in _SINGLE_TASK_BASES.items()
    },
    **{
        f"{name}_utterance": replace(architecture, action_loss_weight=0)
        for name, architecture in _SINGLE_TASK_BASES.items()
    },
    **{
        name: replace(_MTRL, transform_sizes=(size, AUTOENCODER_OUTPUT_SIZE))
        for size, name in MODELS_BY_AUTOENCODER_SIZE.items()
        if name != "mtrl"
    },
    "hcn": HYBRID_CODE_NETWORK,
}
MODEL_NAMES = [*MODEL_ARCHITECTURES, "bilstm_crf", "seq2seq"]
# The multi-task models of the learning curve, and the single-task model that each is compared to.
SINGLE_TASK_ABLATIONS = {"default": "default_single_task", "mtrl": "single_mtrl_act"}


def execute_run(dialogues: Sequence[Dialogue], config: TrainingConfig, run: Run) -> RunResult:
    """Train the model of `run` on all folds but `run.fold`, and return its scores on that fold."""
    model_name = run.model_name
    train_folds, test_fold = split_fold(dialogues, run.fold)
    train_sample = model_inputs.sample_dialogues(train_folds, run.train_fraction, run.seed)
    train_dialogues = prepare_inputs(model_name, train_sample, train_folds)
    test_dialogues = prepare_inputs(model_name, test_fold, train_folds)
    config = replace(config, seed=run.seed)
    if not model_name.startswith("default"):
        schedule = run.scale_epochs(SCHEDULE)
        config = replace(config, schedule=schedule, as_published=True, simulate_nlu_errors=False)

    if model_name == "bilstm_crf":
        predicted_acts = crf.train_and_predict_acts(train_dialogues, test_dialogues, config)
        return {"metrics": _score_acts(test_dialogues, predicted_acts)}
    if model_name == "seq2seq":
        messages = [message for message, _ in collect_text_pairs(test_dialogues)]
        training_pairs = collect_text_pairs(train_dialogues)
        replies = seq2seq.train_and_generate_replies(training_pairs, messages, config)
        return {"metrics": _score_utterances(test_dialogues, replies)}

    training_curve: list[Metrics] = []

    def score_checkpoint(checkpoint: TrainedNetwork) -> None:
        test_sample = test_dialogues[:TRAINING_CURVE_DIALOGUE_COUNT]
        training_curve.append(_score_model(PolicyModel.from_network(checkpoint), test_sample))

    config = replace(config, architecture=MODEL_ARCHITECTURES[model_name])
    if model_name == "mtrl" and run.train_fraction == 1:
        config = replace(config, validation_callback=score_checkpoint)
    model = train_policy(train_dialogues, config, story_mode="recorded").model
    return {"metrics": _score_model(model, test_dialogues), "curve": training_curve}


def split_fold(dialogues: Sequence[Dialogue], fold: int) -> tuple[list[Dialogue], list[Dialogue]]:
    """Return the training and test dialogues of `fold`. The assignment to folds is fixed."""
    sorted_dialogues = sorted(dialogues, key=lambda dialogue: dialogue.name)
    fold_indices = np.random.default_rng(0).permutation(len(sorted_dialogues)) % FOLD_COUNT
    assignments = list(zip(sorted_dialogues, fold_indices))
    train_dialogues = [dialogue for dialogue, fold_index in assignments if fold_index != fold]
    test_dialogues = [dialogue for dialogue, fold_index in assignments if fold_index == fold]
    return train_dialogues, test_dialogues


def prepare_inputs(
    model_name: str, dialogues: Sequence[Dialogue], table_dialogues: Sequence[Dialogue] = ()
) -> list[Dialogue]:
    """Return `dialogues` with the inputs that the model receives.

    The default models search a table of the restaurants that occur in `table_dialogues`.
    """
    if model_name.startswith("default"):
        table = build_table(table_dialogues)
        return [model_inputs.add_search_state(dialogue, table) for dialogue in dialogues]
    if model_name == "hcn":
        return [model_inputs.add_slot_state(dialogue) for dialogue in dialogues]
    keep_act_types = model_name != "mtrl_without_user_acts"
    return [
        model_inputs.strip_user_annotations(dialogue, keep_act_types=keep_act_types)
        for dialogue in dialogues
    ]


def collect_text_pairs(dialogues: Sequence[Dialogue]) -> list[tuple[str, str]]:
    """Return the texts (message, reply) for each system turn, which are the samples of seq2seq."""
    return [
        (message.text or "", reply.text or "")
        for dialogue in dialogues
        for message, reply in model_inputs.iter_turn_pairs(dialogue)
    ]


def _score_model(model: PolicyModel, dialogues: Sequence[Dialogue]) -> Metrics:
    """Return the metrics of each head that the model was trained with."""
    architecture = model.network.architecture
    prediction = model.predict_all(dialogues)
    metrics: Metrics = {}
    if architecture.action_loss_weight:
        metrics |= _score_acts(dialogues, decode_actions(model, prediction.action_probabilities))
    if architecture.utterance_loss_weight:
        utterances = model.network.vocabulary.utterances
        probabilities = model.predict_utterance_probabilities(prediction.embeddings)
        top_ids = np.argsort(-probabilities)[:, : max(TOP_KS)]
        candidates = [[utterances[utterance_id] for utterance_id in row] for row in top_ids]
        metrics |= _score_utterances(dialogues, candidates)
    return metrics


def _score_acts(dialogues: Sequence[Dialogue], predicted_acts: list[str]) -> Metrics:
    expected_acts = [turn.label or "" for turn in model_inputs.collect_turns(dialogues, SYSTEM)]
    return compute_label_f1(expected_acts, predicted_acts)


def _score_utterances(dialogues: Sequence[Dialogue], candidates: list[list[str]]) -> Metrics:
    references = [turn.text or "" for turn in model_inputs.collect_turns(dialogues, SYSTEM)]
    return compute_top_k_bleu(references, candidates)
