"""Each model of the papers depends on the inputs that its paper specifies, and on no others."""

from dataclasses import replace

import numpy as np
import pytest

from rasa_mtrl.dialogue import SYSTEM, USER, Act, Dialogue, Span, Turn
from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu.training import pretrain_first_layer
from rasa_mtrl.nn.architectures import ARCHITECTURES
from rasa_mtrl.nn.ops import Ops
from rasa_mtrl.nn.training.plan import StoryData, TrainingConfig, plan_training
from rasa_mtrl.policy.training.batch_builder import BatchBuilder
from rasa_mtrl.policy.training.dataset import build_dataset
from rasa_mtrl.tools.reproduce import dialogact2vec, multitask
from rasa_mtrl.tools.reproduce.baselines.architectures import CRF_EMISSION_NETWORK

MODEL_ARCHITECTURES = {
    **dialogact2vec.MODEL_ARCHITECTURES,
    "bilstm_crf": CRF_EMISSION_NETWORK,
    **multitask.MODEL_ARCHITECTURES,
}
PUBLISHED_POLICY_NAMES = [
    name
    for name in MODEL_ARCHITECTURES
    if not name.startswith("default") and name not in multitask.SLOT_MODELS
]


def create_dialogue(
    intent="inform", slot="food", text="some soup", system_act="greet", system_text="hello there"
):
    message = Turn(USER, intent, text, (Act(intent),), (Span(0, 4, slot),), (slot,))
    message.informed = ((slot, "some"),)
    turns = [Turn(SYSTEM, system_act, system_text), message, Turn(SYSTEM, "offer", "enjoy")]
    return Dialogue("call", turns)


# Each of these differs from the default dialogue in one input.
DIALOGUES_BY_CHANGED_INPUT = {
    "slots": create_dialogue(slot="area"),
    "intent": create_dialogue(intent="deny"),
    "user text": create_dialogue(text="some cake"),
    "system act": create_dialogue(system_act="ask"),
    "system text": create_dialogue(system_text="what else"),
}


def get_expected_inputs(model_name):
    if model_name in multitask.MODEL_ARCHITECTURES:
        return {"user text"}
    if model_name == "hcn":
        return {"user text", "system text", "slots"}
    if model_name in ("mtrl_without_acts", "hisseq2seq_act", "hisseq2seq_utterance", "bilstm_crf"):
        return {"user text", "system text"}
    if model_name == "mtrl_without_user_acts":
        return {"user text", "system text", "system act"}
    return {"user text", "system text", "system act", "intent"}


def create_plan(architecture, dialogues):
    config = TrainingConfig(architecture, as_published=True, simulate_nlu_errors=False)
    return plan_training(StoryData(dialogues, (), 1, is_recorded=True), config)


def create_untrained_encoder(model_name):
    """Return a function that embeds a dialogue. With random weights, every input has an effect."""
    protocol = multitask if model_name in multitask.MODEL_ARCHITECTURES else dialogact2vec
    dialogues = protocol.prepare_inputs(
        model_name, [create_dialogue(), *DIALOGUES_BY_CHANGED_INPUT.values()]
    )
    plan = create_plan(MODEL_ARCHITECTURES[model_name], dialogues)
    dataset = build_dataset(dialogues, (), (), plan)
    rng = np.random.default_rng(0)
    step_store = dataset.step_store
    batch = BatchBuilder(dataset, plan, rng).build_clean_batch(step_store.steps, step_store.lengths)
    dataset.model.network(Ops(dataset.model.weights, initializer=rng), batch)

    def embed_dialogue(dialogue):
        samples = protocol.prepare_inputs(model_name, [dialogue])
        return dataset.model.predict_all(samples).embeddings[-1]

    return embed_dialogue


@pytest.mark.parametrize("model_name", PUBLISHED_POLICY_NAMES)
def test_embedding_depends_on_exactly_the_published_inputs(model_name):
    embed_dialogue = create_untrained_encoder(model_name)
    effective_inputs = {
        input_name
        for input_name, dialogue in DIALOGUES_BY_CHANGED_INPUT.items()
        if not np.allclose(embed_dialogue(dialogue), embed_dialogue(create_dialogue()))
    }
    assert effective_inputs == get_expected_inputs(model_name)


@pytest.mark.parametrize("model_name", PUBLISHED_POLICY_NAMES)
def test_user_text_is_encoded_for_unseen_intent(model_name):
    embed_dialogue = create_untrained_encoder(model_name)
    embedding = embed_dialogue(create_dialogue("unseen"))
    assert not np.allclose(embedding, embed_dialogue(create_dialogue("unseen", text="some cake")))
    if "intent" not in get_expected_inputs(model_name):
        assert np.allclose(embedding, embed_dialogue(create_dialogue()))


def test_seq2seq_receives_only_last_user_text():
    def get_last_sample(dialogue):
        dialogues = dialogact2vec.prepare_inputs("seq2seq", [dialogue])
        return dialogact2vec.collect_text_pairs(dialogues)[-1]

    effective_inputs = {
        input_name
        for input_name, dialogue in DIALOGUES_BY_CHANGED_INPUT.items()
        if get_last_sample(dialogue) != get_last_sample(create_dialogue())
    }
    assert effective_inputs == {"user text"}


def test_compound_act_is_encoded_as_atomic_label():
    embed_dialogue = create_untrained_encoder("mtrl")
    assert np.allclose(
        embed_dialogue(create_dialogue("deny+inform")), embed_dialogue(create_dialogue("unseen"))
    )
    assert np.allclose(
        embed_dialogue(create_dialogue(system_act="ask+greet")),
        embed_dialogue(create_dialogue(system_act="unseen")),
    )


def test_search_state_of_default_model_does_not_depend_on_reply():
    def create_dialogue_with_reply(*acts):
        dialogue = create_dialogue()
        dialogue.turns[-1].acts = acts
        return dialogue

    offer_acts = (Act("offer", (("name", "ladle"),)), Act("inform", (("food", "some"),)))
    table_dialogues = [create_dialogue_with_reply(*offer_acts)]
    for reply_acts in (offer_acts, [Act("canthelp")]):
        dialogue = create_dialogue_with_reply(*reply_acts)
        (prepared,) = dialogact2vec.prepare_inputs("default", [dialogue], table_dialogues)
        assert prepared.turns[-1].state == (("food", (1.0,)), ("mtrl_matches=one", (1.0,)))


def test_published_models_have_no_word_dropout():
    plan = create_plan(ARCHITECTURES["blstm1a"], [create_dialogue()])
    assert plan.architecture.word_dropout == 0


def test_blstm3_transfers_only_first_layer():
    config = TrainingConfig(ARCHITECTURES["blstm3"], max_epochs=1, as_published=True)
    examples = [tokenize_text("some soup", None, (Span(5, 9, "food"),))]
    initial_model = pretrain_first_layer(examples, replace(config, simulate_nlu_errors=False))
    assert {name.partition(".")[0] for name in initial_model.weights} == {"first"}
