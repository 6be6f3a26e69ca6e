"""Model creation and the training loop, which the classifier and the policies share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from tqdm import tqdm

from rasa_mtrl.features.arrays import limit_blas_threads
from rasa_mtrl.features.entity_tags import collect_tags
from rasa_mtrl.features.text_batches import iter_text_feature_names
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.nn.network import Batch, Network
from rasa_mtrl.nn.ops import Ops, Weights
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.nn.training.optimizer import Optimizer, compute_learning_rates
from rasa_mtrl.nn.training.plan import TrainingPlan


def create_untrained_network(
    vocabulary: Vocabulary, texts: Sequence[TokenizedText], plan: TrainingPlan
) -> TrainedNetwork:
    """Return a model without weights, and fill in the text fields of `vocabulary` from `texts`."""
    architecture = plan.architecture
    vocabulary.atomic_features = architecture.atomic_features
    feature_names = iter_text_feature_names(texts, architecture.atomic_features)
    vocabulary.text_features = sorted(set(feature_names))
    vocabulary.tags = collect_tags(texts) if architecture.entity_loss_weight else []
    word_vectors = None
    if plan.word_vector_loader and texts:
        words = {token.text.casefold() for text in texts for token in text.tokens}
        vocabulary.pretrained_words, word_vectors = plan.word_vector_loader(words)
    return TrainedNetwork(Network(architecture, vocabulary), {}, word_vectors)


class Trainer:
    """Initializes the weights of a model and trains them in place, in one or more phases."""

    def __init__(
        self,
        model: TrainedNetwork,
        example_batch: Batch,
        plan: TrainingPlan,
        steps_per_epoch: int,
        *,
        has_texts: bool = True,
    ) -> None:
        """`example_batch` determines which weights are created and the structure of every batch.

        If `has_texts` is False, the training batches have no texts. The text layers are then
        initialized but not trained.
        """
        self._model = model
        self._plan = plan
        self.remaining_steps = plan.max_epochs * steps_per_epoch
        _initialize_weights(model, example_batch, plan)
        self._optimizer = Optimizer(
            partial(plan.loss_function, model.network),
            model.weights,
            example_batch if has_texts else example_batch._replace(texts=None),
            seed=plan.seed,
            weight_decay=plan.schedule.weight_decay,
        )

    def train(
        self,
        batches: Iterator[Batch],
        step_count: float,
        learning_rate: float,
        *,
        compute_validation_loss: Callable[[Ops], float] | None = None,
        validation_count: int = 6,
    ) -> None:
        """Run one phase, in which the rate warms up to `learning_rate` and decays to 0.

        `step_count` is scaled by the plan's `epoch_fraction` and capped at `remaining_steps`.
        `compute_validation_loss` is called `validation_count` times at equal intervals, and the
        model keeps the weights with the lowest loss. Without it, the model keeps the last weights.
        """
        plan = self._plan
        step_count = min(max(round(step_count * plan.epoch_fraction), 1), self.remaining_steps)
        self.remaining_steps -= step_count
        validation_steps = {
            round(step_count * (index + 1) / validation_count) for index in range(validation_count)
        }
        best_weights: Weights | None = None
        best_loss = np.inf
        learning_rates = compute_learning_rates(learning_rate, step_count)
        losses = self._optimizer.run_steps(batches, learning_rates)
        progress_bar = tqdm(
            losses, desc="Training", total=step_count, unit="batch", disable=not plan.show_progress
        )
        with limit_blas_threads():
            for step, training_loss in enumerate(progress_bar, 1):
                progress_bar.set_postfix_str(f"loss={training_loss:.3f}", refresh=False)
                if compute_validation_loss is None or step not in validation_steps:
                    continue
                weights = self._optimizer.get_weights()
                validation_loss = compute_validation_loss(Ops(weights))
                if plan.validation_callback:
                    plan.validation_callback(replace(self._model, weights=weights))
                if best_weights is None or validation_loss < best_loss:
                    best_loss = validation_loss
                    best_weights = weights
        if best_weights is None:
            best_weights = self._optimizer.get_weights()
        self._model.weights.update(best_weights)


def iter_shuffled_batches(
    count: int, batch_size: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Yield batches of indices below `count` indefinitely, reshuffled for each epoch."""
    pending_indices = np.zeros(0, np.int64)
    while True:
        while len(pending_indices) < batch_size:
            pending_indices = np.concatenate([pending_indices, rng.permutation(count)])
        yield pending_indices[:batch_size]
        pending_indices = pending_indices[batch_size:]


def _initialize_weights(model: TrainedNetwork, example_batch: Batch, plan: TrainingPlan) -> None:
    """Create every weight by running each layer once, then copy those of the initial model."""
    network = model.network
    ops = Ops(model.weights, initializer=np.random.default_rng(plan.seed))
    _, dialogue_output = network(ops, example_batch)
    if dialogue_output and network.vocabulary.utterances:
        network.compute_utterance_logits(ops, dialogue_output.dialogue_vectors)
    if dialogue_output and network.architecture.next_slots_loss_weight:
        network.compute_next_slot_logits(ops, dialogue_output.dialogue_vectors)
    if plan.create_loss_parameters:
        model.weights.update(plan.create_loss_parameters(network))
    if plan.initial_model:
        _copy_matching_weights(plan.initial_model, model)


def _copy_matching_weights(source: TrainedNetwork, target: TrainedNetwork) -> None:
    """Copy the weights with equal names and shapes. Rows of a table are matched by their names."""
    source_row_names = source.network.vocabulary.weight_row_names
    target_row_names = target.network.vocabulary.weight_row_names
    for name, target_weight in target.weights.items():
        source_weight = source.weights.get(name)
        if source_weight is None or source_weight.shape[1:] != target_weight.shape[1:]:
            continue
        if name in target_row_names:
            _, target_rows, source_rows = np.intersect1d(
                target_row_names[name], source_row_names[name], return_indices=True
            )
            target_weight[target_rows] = source_weight[source_rows]
        elif source_weight.shape == target_weight.shape:
            target_weight[:] = source_weight
