"""The parts of the benchmark. Each takes a Workspace and returns rows for docs/benchmarks.md."""

from functools import partial

from rasa.core.agent import Agent
from rasa.shared.utils.io import write_yaml

from rasa_mtrl.export.knowledge_base import TABLE_FILE_NAME
from rasa_mtrl.tools.compare.configs import build_baseline_config, set_component_options
from rasa_mtrl.tools.evaluation.optional_encoder import EncoderMode
from tests.benchmarks import rows
from tests.benchmarks.command_timing import time_all_commands, time_command
from tests.benchmarks.conversations import score_conversations
from tests.benchmarks.dstc2_simulation import count_replies, simulate_dialogues
from tests.benchmarks.intent_policy import evaluate_intent_policy
from tests.benchmarks.label_noise import count_detected_flips
from tests.benchmarks.requested_slots import score_requested_slots
from tests.benchmarks.scaling import measure_scaling
from tests.benchmarks.serving_latency import measure_latencies
from tests.benchmarks.tables import TableRow, format_score_cells
from tests.bots import CLASSIFIER, POLICY, TOKENIZER, run_command, train_bot

RULE_POLICY = {"name": "RulePolicy"}
MEMOIZATION_POLICY = {"name": "MemoizationPolicy"}
PIPELINE = [TOKENIZER, {"name": "RegexFeaturizer"}, CLASSIFIER]
DEFAULT_BASELINE_EPOCHS = 100
# These come from sara's config.yml. With 100 epochs, TED would take half an hour on that bot.
SARA_TED_OPTIONS = {"max_history": 10, "epochs": 20}
FALLBACK_CLASSIFIER = {"name": "FallbackClassifier", "threshold": 0.3, "ambiguity_threshold": 0.1}

CONVERSATION_SYSTEMS = {"baseline": "TED + DIET", "mtrl": "MTRL", "encoder": "MTRL + encoder"}
BOOKING_BOTS = ("bus", "dentist", "house", "restaurant")
FLIGHT_BOTS = ("flights_small", "flights_large")
WRITTEN_STORY_BOTS = ("example_bot", "helpdesk", "financial", "pt_boilerplate", "sara")
INTENT_POLICY_BOTS = ("example_bot", "helpdesk", "pt_boilerplate", "sara")
FEW_SHOT_DATASETS = ("banking77_10shot", "clinc150_10shot", "hwu64_10shot")


def build_config(pipeline=(), policies=(), language="en"):
    """Return the TED and DIET config that corresponds to these MTRL components."""
    mtrl_config = {"language": language, "pipeline": list(pipeline), "policies": list(policies)}
    return build_baseline_config(mtrl_config, has_responses=False)


def compare_flight_bot(bot_name, workspace):
    config = build_config(PIPELINE, [MEMOIZATION_POLICY, RULE_POLICY, POLICY])
    return workspace.compare(
        bot_name, bot_name, config, fold_count=1, augmentation=0, keep_models=True
    )


def measure_flight_bot(bot_name, workspace):
    results = compare_flight_bot(bot_name, workspace)
    return [
        *rows.build_end_to_end_rows(bot_name, results),
        *rows.build_policy_score_rows(bot_name, results),
        *rows.build_nlu_rows(bot_name, results),
    ]


def measure_init_bot(workspace):
    results = workspace.compare(
        "init", "init", None, fold_count=1, encoder_mode=EncoderMode.DISABLED
    )
    return rows.build_end_to_end_rows("init", results)


def measure_commands(bot_name, workspace):
    compare_flight_bot(bot_name, workspace)
    timings = time_all_commands(
        workspace.prepare_bot(bot_name), workspace.get_comparison_directory(bot_name)
    )
    return [rows.build_command_row(bot_name, *timing) for timing in timings]


def build_policy_rows(label, results):
    return [
        *rows.build_policy_cost_rows(label, results),
        *rows.build_policy_score_rows(label, results),
        *rows.build_probe_rows(label, results),
    ]


def measure_policy(bot_name, workspace):
    config = build_config(policies=[RULE_POLICY, POLICY])
    if bot_name == "sara":
        config = set_component_options(config, {"TEDPolicy": SARA_TED_OPTIONS})
    results = workspace.compare(f"policy-{bot_name}", bot_name, config, fold_count=1)
    return build_policy_rows(bot_name, results)


def measure_policy_on_other_bots(workspace):
    config = build_config(policies=[RULE_POLICY, POLICY])
    results_by_bot = [
        workspace.compare(f"other-{path.name}", path.name, config, fold_count=1, skip_baseline=True)
        for path in sorted(workspace.data_directory.glob("other_bots/*"))
    ]
    return rows.build_pooled_probe_rows("Other bots", results_by_bot)


def measure_policy_on_multiwoz(workspace):
    config = build_config(policies=[POLICY])
    results = workspace.compare("multiwoz", "ted_multiwoz", config, augmentation=0)
    return build_policy_rows("MultiWOZ", results)


def measure_policy_on_dstc2(workspace):
    config = {"language": "en", "pipeline": [], "policies": [POLICY | {"table": TABLE_FILE_NAME}]}
    return build_policy_rows("DSTC2", workspace.compare("dstc2", "dstc2", config, augmentation=0))


def measure_classifier(bot_name, workspace, language="en", **options):
    config = build_config(PIPELINE, language=language)
    results = workspace.compare(f"nlu-{bot_name}", bot_name, config, **options)
    return rows.build_nlu_rows(bot_name, results, language)


def measure_conversations(system, workspace):
    """Return the mean rates of the booking bots, for one key of `CONVERSATION_SYSTEMS`."""
    classifier = CLASSIFIER | ({"encoder": "english"} if system == "encoder" else {})
    pipeline = [*PIPELINE[:-1], classifier, {"name": "EntitySynonymMapper"}, FALLBACK_CLASSIFIER]
    policies = [MEMOIZATION_POLICY, RULE_POLICY, POLICY]
    config = {"language": "en", "pipeline": pipeline, "policies": policies}
    if system == "baseline":
        config = build_config(pipeline, policies)
    rates = []
    for bot_name in BOOKING_BOTS:
        directory = workspace.prepare_bot(bot_name)
        write_yaml(
            {"recipe": "default.v1", "assistant_id": system, **config}, directory / "config.yml"
        )
        agent = Agent.load(train_bot(directory, system))
        rates.append(score_conversations(agent, directory / "users/test.jsonl"))
    return [rows.build_conversation_row(CONVERSATION_SYSTEMS[system], rates)]


def measure_requested_slots(workspace):
    archive_path = workspace.data_directory / "corpora/restaurants8k.tar.gz"
    scores = [
        score_requested_slots(
            archive_path, CLASSIFIER | options, workspace.output_directory / "bots/restaurants8k"
        )
        for options in ({}, {"encoder": "english"})
    ]
    return [
        TableRow("nlu-accuracy", ["restaurants8k", "Entity F1"], format_score_cells(None, *scores))
    ]


def measure_task_success(workspace):
    bot_directory = workspace.prepare_bot("dstc2")
    run_command("rasa", "train", cwd=bot_directory)
    results = simulate_dialogues(workspace.dstc2_path, Agent.load(bot_directory / "models"))
    success_count = sum(result.is_success for result in results)
    return [rows.build_simulation_row(len(results), success_count, *count_replies(results))]


def measure_intent_policies(bot_name, workspace):
    bot_directory = workspace.prepare_bot(bot_name)
    epochs = SARA_TED_OPTIONS["epochs"] if bot_name == "sara" else DEFAULT_BASELINE_EPOCHS
    baseline = {
        "name": "UnexpecTEDIntentPolicy",
        "max_history": 5,
        "epochs": epochs,
        "random_seed": 1,
    }
    return rows.build_intent_policy_rows(
        bot_name,
        evaluate_intent_policy(bot_directory, baseline),
        evaluate_intent_policy(bot_directory, {"name": "rasa_mtrl.MTRLIntentPolicy"}),
    )


def measure_audit(bot_name, workspace):
    bot_directory = workspace.prepare_bot(bot_name)
    report_directory = workspace.output_directory / "audits" / bot_name
    seconds = time_command(bot_directory, "rasa-mtrl", "audit", ".", "--out", report_directory)
    # The flips are seeded, so both calls flip the same labels.
    detected_count, flipped_count = count_detected_flips(bot_directory, ["--encoder"])
    detected_without_encoder, _ = count_detected_flips(bot_directory, ["--no-encoder"])
    counts = (flipped_count, detected_count, detected_without_encoder)
    return [rows.build_audit_row(bot_name, seconds, *counts)]


def measure_serving(workspace):
    latencies_by_turn = measure_latencies(workspace.prepare_bot("example_bot"))
    return [
        rows.build_serving_row(turn_count, *latencies)
        for turn_count, latencies in latencies_by_turn.items()
    ]


def measure_generated_bots(workspace):
    return [rows.build_scaling_row(*item) for item in measure_scaling().items()]


def define_parts(prefix, measure, bot_names, **options):
    """Return a part named PREFIX-BOT for each of `bot_names`."""
    return {f"{prefix}-{name}": partial(measure, name, **options) for name in bot_names}


PARTS = {
    **define_parts("conversations", measure_conversations, CONVERSATION_SYSTEMS),
    **define_parts("whole", measure_flight_bot, FLIGHT_BOTS),
    "whole-init": measure_init_bot,
    **define_parts("commands", measure_commands, FLIGHT_BOTS),
    **define_parts("policy", measure_policy, WRITTEN_STORY_BOTS),
    "policy-others": measure_policy_on_other_bots,
    "policy-multiwoz": measure_policy_on_multiwoz,
    "policy-dstc2": measure_policy_on_dstc2,
    **define_parts("nlu", measure_classifier, ["financial"]),
    **define_parts("nlu", measure_classifier, ["pt_boilerplate"], language="pt"),
    **define_parts("nlu", measure_classifier, FEW_SHOT_DATASETS, skip_baseline=True),
    **define_parts("nlu", measure_classifier, ["xsid_de"], language="de", skip_baseline=True),
    **define_parts("nlu", measure_classifier, ["xsid_tr"], language="tr", skip_baseline=True),
    **define_parts("nlu", measure_classifier, ["xsid_ar"], language="ar", skip_baseline=True),
    **define_parts("nlu", measure_classifier, ["hwu64", "atis"], skip_baseline=True),
    "nlu-restaurants8k": measure_requested_slots,
    "finder": measure_task_success,
    **define_parts("unlikely", measure_intent_policies, INTENT_POLICY_BOTS),
    **define_parts("audit", measure_audit, ["financial", "sara"]),
    "serving": measure_serving,
    "scaling": measure_generated_bots,
}
