"""Named configurations of the network: the default, and the multi-task models of both papers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rasa_mtrl.dialogue import Turn


@dataclass(frozen=True)
class Architecture:
    """The encoders, layer sizes, loss weights and dropout rates of a network."""

    # Keys of `TEXT_ENCODERS` and `DIALOGUE_ENCODERS`. A model that is never saved may give the
    # encoder functions instead.
    text_encoder: str | Callable = "convolutions"
    dialogue_encoder: str | Callable = "causal_attention"
    # The weight of each head in the loss. A head with weight 0 is not trained.
    action_loss_weight: float = 1.0
    utterance_loss_weight: float = 0.3
    intent_loss_weight: float = 0.5
    entity_loss_weight: float = 1.0
    # This head predicts the slots that the next user message fills. Only recorded stories train it.
    next_slots_loss_weight: float = 0.2
    # The hidden and output sizes of the DialogAct2Vec transform, or None to omit the transform.
    transform_sizes: tuple[int, int] | None = (192, 96)
    embedding_size: int = 96
    hidden_size: int = 96
    text_dropout: float = 0.35
    # Dropout on token embeddings and on dense features. `plan_training` sets both.
    word_dropout: float = 0.0
    dense_dropout: float = 0.0
    dialogue_dropout: float = 0.05
    # The initial scale of the text input of the dialogue encoder, relative to the intent input.
    # It affects weight initialization only.
    text_init_gain: float = 0.1
    # Whether each word and label is one feature, as in the papers, rather than a bag of parts.
    atomic_features: bool = False
    # Whether the number of messages since each intent is an input, to find the end of a long loop.
    uses_intent_ages: bool = False
    # The number of most recent actions that a prediction depends on.
    max_history: int = 512
    # Inputs of the papers' dialogue encoders. Without the state, a bot cannot tell when to listen.
    uses_act_history: bool = True
    uses_state: bool = True
    # Whether the first layer of the text encoder is pretrained on entity tagging alone.
    pretrains_entity_tagging: bool = False
    # Whether the text encoder also encodes the bot's utterances.
    encodes_bot_text: bool = False
    # Whether the tokenizer keeps combining marks in their word and treats emoji as words.
    unicode_tokenization: bool = True

    def without_auxiliary_heads(self) -> "Architecture":
        """Return a copy that trains only the action head."""
        return replace(
            self,
            utterance_loss_weight=0,
            intent_loss_weight=0,
            entity_loss_weight=0,
            next_slots_loss_weight=0,
        )

    def should_encode_text(self, turn: Turn) -> bool:
        """Return whether `turn` has a text that the text encoder takes as input."""
        return bool(turn.text) and (turn.is_user or self.encodes_bot_text)


DEFAULT_ARCHITECTURE = Architecture()

_DIALOGACT2VEC = Architecture(
    text_encoder="attentive_bilstm",
    dialogue_encoder="prefix_bilstm",
    action_loss_weight=0.5,
    utterance_loss_weight=0.5,
    intent_loss_weight=0,
    entity_loss_weight=0,
    next_slots_loss_weight=0,
    transform_sizes=(128, 160),
    embedding_size=50,
    hidden_size=80,
    text_dropout=0,
    dialogue_dropout=0,
    atomic_features=True,
    # The backward LSTM restarts at every step, so the cost is quadratic in `max_history`.
    max_history=48,
    encodes_bot_text=True,
)
_BLSTM1 = Architecture(
    text_encoder="stacked_bilstm",
    dialogue_encoder="latest_message",
    utterance_loss_weight=0,
    intent_loss_weight=1,
    next_slots_loss_weight=0,
    transform_sizes=None,
    embedding_size=50,
    hidden_size=50,
    text_dropout=0.25,
    dialogue_dropout=0,
    atomic_features=True,
)
_CNN = replace(_BLSTM1, entity_loss_weight=0)

ARCHITECTURES = {
    "default": DEFAULT_ARCHITECTURE,
    "mtrl": _DIALOGACT2VEC,
    "blstm1a": _BLSTM1,
    "blstm1b": replace(_BLSTM1, intent_loss_weight=0),
    "blstm1c": replace(_BLSTM1, entity_loss_weight=0),
    "blstm2": replace(_BLSTM1, text_encoder="stacked_bilstm_with_skip"),
    "blstm3": replace(_BLSTM1, pretrains_entity_tagging=True),
    "cnn1": replace(_CNN, text_encoder="parallel_filters"),
    "cnn2a": replace(_CNN, text_encoder="inception"),
    "cnn2b": replace(_CNN, text_encoder="three_inceptions"),
    "cnn_blstm": replace(_BLSTM1, text_encoder="filters_then_bilstm"),
}
