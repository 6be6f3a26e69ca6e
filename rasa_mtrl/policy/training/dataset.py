"""Construction of the vocabulary and the feature arrays from stories and NLU examples."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rasa_mtrl.constants import ACTION_LISTEN, END_TO_END_INTENT, UNKNOWN_LABEL
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.features.arrays import build_index
from rasa_mtrl.features.steps import NO_TEXT, StepStore, iter_step_feature_names
from rasa_mtrl.features.text_batches import TextStore
from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.nn.training.plan import TrainingPlan
from rasa_mtrl.nn.training.trainer import create_untrained_network
from rasa_mtrl.policy.model import PolicyModel


@dataclass
class PolicyDataset:
    """The featurized training data, and the model whose vocabulary it uses."""

    model: PolicyModel
    step_store: StepStore
    # None if the network has no text input.
    text_store: TextStore | None


def build_dataset(
    dialogues: Sequence[Dialogue],
    examples: Sequence[Turn],
    extra_intents: Sequence[str],
    plan: TrainingPlan,
    forms: Sequence[str] = (),
) -> PolicyDataset:
    """Return the featurized `dialogues` and NLU `examples` with an untrained model.

    `extra_intents` are added to the vocabulary, because a multi-intent that is not in the data can
    be embedded from its parts. `forms` are added to the actions, because the policy resumes a form
    after a digression even if only rules use that form.
    """
    turns = [
        turn for dialogue in dialogues for turn in dialogue.turns if turn.label != UNKNOWN_LABEL
    ]
    turns += [Turn(SYSTEM, action) for action in (ACTION_LISTEN, *forms)]
    turns_with_text = filter(plan.architecture.should_encode_text, turns)
    turns_by_text_key = {_get_text_key(turn): turn for turn in [*turns_with_text, *examples]}
    texts = [_tokenize_turn(turn) for turn in turns_by_text_key.values()]
    example_intents = {example.label or END_TO_END_INTENT for example in examples}
    vocabulary = _build_vocabulary(turns, example_intents.union(extra_intents), plan)
    model = PolicyModel.from_network(create_untrained_network(vocabulary, texts, plan))
    text_ids = {key: text_id for text_id, key in enumerate(turns_by_text_key)}
    step_store = StepStore(
        dialogues, vocabulary, lambda turn: text_ids.get(_get_text_key(turn), NO_TEXT)
    )
    return PolicyDataset(model, step_store, model.create_text_store(texts) if texts else None)


def _build_vocabulary(
    turns: Sequence[Turn], extra_intents: Collection[str], plan: TrainingPlan
) -> Vocabulary:
    """Return the dialogue vocabulary. `create_untrained_network` adds the text features."""
    architecture = plan.architecture
    user_turns = [turn for turn in turns if turn.is_user]
    system_turns = [turn for turn in turns if not turn.is_user]
    story_intents = {turn.label or END_TO_END_INTENT for turn in user_turns}
    intents_with_text = {turn.label or END_TO_END_INTENT for turn in user_turns if turn.text}
    vocabulary = Vocabulary(
        intents=[UNKNOWN_LABEL, *sorted(story_intents.union(extra_intents))],
        slot_sizes=_collect_slot_sizes(system_turns),
        actions=[UNKNOWN_LABEL, *sorted({turn.label for turn in system_turns if turn.label})],
        story_intents=sorted(story_intents),
        intents_with_text=sorted(intents_with_text),
        atomic_history_labels=architecture.atomic_features,
    )
    vocabulary.encodes_unseen_intent_text = plan.is_recorded and bool(intents_with_text)
    vocabulary.step_features = sorted(set(iter_step_feature_names(turns, vocabulary)))
    # The default architecture has the previous utterance as an input even without the utterance
    # loss.
    if architecture.utterance_loss_weight or not architecture.atomic_features:
        vocabulary.utterances, vocabulary.utterance_ids_by_action = _index_utterances(system_turns)
    return vocabulary


def _get_text_key(turn: Turn) -> tuple:
    return turn.speaker, turn.text, turn.label, turn.spans


def _tokenize_turn(turn: Turn) -> TokenizedText:
    if turn.is_user:
        return tokenize_text(turn.text or "", turn.label or END_TO_END_INTENT, turn.spans)
    return tokenize_text(turn.text or "")


def _collect_slot_sizes(system_turns: Sequence[Turn]) -> dict[str, int]:
    """Return the feature count of every slot that is set in some turn, sorted by slot name."""
    states = {turn.state for turn in system_turns}
    sizes = {name: len(features) for state in states for name, features in state if features}
    return dict(sorted(sizes.items()))


def _index_utterances(system_turns: Sequence[Turn]) -> tuple[list[str], dict[str, list[int]]]:
    """Return the sorted distinct utterances, and the IDs of those that occur with each action."""
    pairs = sorted({(turn.text, turn.label) for turn in system_turns if turn.text and turn.label})
    utterance_ids = build_index(dict.fromkeys(text for text, _ in pairs))
    ids_by_action = defaultdict(list)
    for text, action in pairs:
        ids_by_action[action].append(utterance_ids[text])
    return list(utterance_ids), dict(ids_by_action)
