"""The scores that the papers report."""

from rasa_mtrl.tools.evaluation.metrics import BLEU_NAMES

# (micro-F1, macro-F1)
_ACT_SCORES = {
    "mtrl": (0.7412, 0.4654),
    "mtrl_without_acts": (0.6922, 0.3665),
    "mtrl_without_autoencoder": (0.7188, 0.4123),
    "single_mtrl_act": (0.7159, 0.4058),
    "hisseq2seq_act": (0.6901, 0.3828),
    "hisseq2seq_with_acts_act": (0.7032, 0.3955),
    "bilstm_crf": (0.7381, 0.3259),
}
# In the order of BLEU_NAMES.
_UTTERANCE_SCORES = {
    "mtrl": (0.6609, 0.5237, 0.4672, 0.4388, 0.4672),
    "mtrl_without_acts": (0.5973, 0.4341, 0.3703, 0.3400, 0.3710),
    "mtrl_without_autoencoder": (0.6354, 0.4949, 0.4376, 0.4099, 0.4368),
    "single_mtrl_utterance": (0.6454, 0.5049, 0.4476, 0.4199, 0.4468),
    "hisseq2seq_utterance": (0.5787, 0.4097, 0.3444, 0.3119, 0.3446),
    "hisseq2seq_with_acts_utterance": (0.6255, 0.4771, 0.4187, 0.3912, 0.4178),
    "hcn": (0.5352, 0.4915, 0.4658, 0.4429, 0.4488),
    "seq2seq": (0.2812, 0.1230, 0.1631, 0.2045, 0.2112),
}

_CORPUS_NAMES = ("frames", "ATT", "BBN", "CMU", "SRI")
# In the order of _CORPUS_NAMES.
_BEST_ACTION_F1 = {
    "baseline_a": (0.3477, 0.5255, 0.4059, 0.3611, 0.5772),
    "blstm_baseline": (0.3626, 0.5256, 0.4352, 0.3706, 0.5736),
    "blstm1a": (0.3608, 0.5252, 0.4371, 0.3749, 0.5812),
    "blstm1b": (0.3588, 0.5231, 0.4252, 0.3806, 0.5732),
    "blstm1c": (0.3793, 0.5312, 0.4296, 0.3658, 0.5721),
    "blstm2": (0.3629, 0.5174, 0.4356, 0.3755, 0.5861),
    "blstm3": (0.3749, 0.5213, 0.4227, 0.3734, 0.58),
    "blstm3b": (None, 0.5229, 0.4319, 0.3801, 0.5830),
    "cnn_baseline": (0.3537, 0.4693, 0.4393, 0.3644, 0.5739),
    "cnn1": (0.3459, 0.5190, 0.4393, 0.3673, 0.5909),
    "cnn2a": (0.3278, 0.5262, 0.4329, 0.3759, 0.5609),
    "cnn2b": (0.3280, 0.5328, 0.4374, 0.3847, 0.56),
    "cnn_blstm": (0.3682, 0.5138, 0.4373, 0.3853, 0.5849),
}
# (best, mean) of Baseline A.
_SLOT_F1 = {
    "atis": (0.9548, 0.9470),
    "frames": (0.7426, 0.7305),
    "ATT": (0.4817, 0.4598),
    "BBN": (0.5034, 0.4877),
    "CMU": (0.5396, 0.5259),
    "SRI": (0.5974, 0.5855),
}


def get_dialogact2vec_metrics() -> dict[str, dict[str, float]]:
    """Return the DSTC2 scores of the DialogAct2Vec paper, by model and metric name."""
    return {
        model_name: dict(zip(("micro_f1", "macro_f1"), _ACT_SCORES.get(model_name, ())))
        | dict(zip(BLEU_NAMES, _UTTERANCE_SCORES.get(model_name, ())))
        for model_name in _ACT_SCORES | _UTTERANCE_SCORES
    }


def get_multitask_metrics(corpus_name: str) -> dict[str, dict[str, float]]:
    """Return the scores of McLeod et al. on one corpus, by model and metric name."""
    metrics_by_model = {}
    for model_name, scores in _BEST_ACTION_F1.items():
        best_f1 = dict(zip(_CORPUS_NAMES, scores)).get(corpus_name)
        if best_f1 is not None:
            metrics_by_model[model_name] = {"micro_f1_best": best_f1}
    best_slot_f1, mean_slot_f1 = _SLOT_F1[corpus_name]
    metrics_by_model["baseline_a_slots"] = {"slot_f1_best": best_slot_f1, "slot_f1": mean_slot_f1}
    return metrics_by_model
