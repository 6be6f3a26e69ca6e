"""The papers' models learn, and `rasa-mtrl reproduce` runs, resumes and reports them."""

import json
from dataclasses import replace

import pytest

from rasa_mtrl.cli import main
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.tools.reproduce import dialogact2vec, multitask
from rasa_mtrl.tools.reproduce.runner import (
    ReproductionConfig,
    reproduce_dialogact2vec,
    reproduce_multitask,
    select_best_grid_point,
)
from rasa_mtrl.tools.reproduce.runs import Run
from tests.corpora import samples
from tests.nn.samples import DISHES

SPLIT_CYCLE = ("train", "train", "train", "dev", "test")


def create_dialogues(count):
    """Return dialogues whose replies follow from the user's text, so any model can learn them."""
    dialogues = []
    for index in range(count):
        turns = []
        for dish in (DISHES[index % 4], DISHES[index // 4 % 4]):
            turns.append(Turn(USER, "order", f"some {dish}"))
            turns.append(Turn(SYSTEM, dish, f"here is your {dish} then"))
        dialogues.append(Dialogue(f"order {index}", turns, SPLIT_CYCLE[index % 5]))
    return dialogues


def mark_slow_except(model_names, *fast_names):
    return [
        name if name in fast_names else pytest.param(name, marks=pytest.mark.slow)
        for name in model_names
    ]


def parse_table_rows(markdown):
    """Return the cells of each line of a Markdown table, including its header."""
    lines = [line for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def read_only_result_row(output_directory):
    header, _, row = parse_table_rows((output_directory / "results.md").read_text())
    return dict(zip(header, row))


@pytest.mark.parametrize(
    "model_name", mark_slow_except(dialogact2vec.MODEL_NAMES, "hcn", "bilstm_crf", "seq2seq")
)
def test_dialogact2vec_model_learns(model_name, monkeypatch):
    schedule = replace(dialogact2vec.SCHEDULE, batch_size=16, epochs=12)
    monkeypatch.setattr(dialogact2vec, "SCHEDULE", schedule)
    result = dialogact2vec.execute_run(create_dialogues(100), TrainingConfig(), Run(model_name))
    metrics = result["metrics"]
    assert min(metrics.get(name, 1) for name in ("micro_f1", "bleu4_cumulative_top1")) > 0.9
    assert {"micro_f1", "bleu1"} & metrics.keys()


@pytest.mark.parametrize(
    "model_name", mark_slow_except(multitask.ACTION_MODELS, "baseline_a", "cnn_baseline")
)
def test_multitask_model_learns(model_name, monkeypatch):
    # An epoch over so few dialogues has very few steps.
    monkeypatch.setattr(multitask, "SCHEDULE", replace(multitask.SCHEDULE, epochs=15))
    run = Run(model_name, grid_point=(15, 25, 0.0))
    result = multitask.execute_run(
        create_dialogues(200), create_dialogues(20), TrainingConfig(), run
    )
    assert result["metrics"]["micro_f1"] > 0.9


def test_folds_partition_the_dialogues():
    dialogues = create_dialogues(23)
    tested_names = []
    for fold in range(5):
        train_dialogues, test_dialogues = dialogact2vec.split_fold(dialogues, fold)
        test_names = [dialogue.name for dialogue in test_dialogues]
        assert {dialogue.name for dialogue in train_dialogues}.isdisjoint(test_names)
        tested_names += test_names
    assert sorted(tested_names) == sorted(dialogue.name for dialogue in dialogues)


def test_interrupted_experiment_resumes_and_other_data_gets_other_cache(tmp_path, monkeypatch):
    started_folds = []
    execute_run = dialogact2vec.execute_run

    def interrupt_second_run(dialogues, config, run):
        started_folds.append(run.fold)
        if len(started_folds) == 2:
            raise KeyboardInterrupt
        return execute_run(dialogues, config, run)

    monkeypatch.setattr(dialogact2vec, "execute_run", interrupt_second_run)
    config = ReproductionConfig(tmp_path, ["mtrl"], fold_count=2)
    dialogues = create_dialogues(30)
    with pytest.raises(KeyboardInterrupt):
        reproduce_dialogact2vec(dialogues, config)
    table = reproduce_dialogact2vec(dialogues, config)

    assert started_folds == [0, 1, 1]
    assert table == (tmp_path / "results.md").read_text()
    assert read_only_result_row(tmp_path)["micro_f1 (paper)"] == "0.7412"
    assert 0 <= json.loads((tmp_path / "results.json").read_text())["mtrl"]["bleu4_cumulative"] <= 1
    plot_names = {path.name for path in tmp_path.glob("*.png")}
    assert plot_names == {"curve.png", "top_k.png", "autoencoder.png"}
    assert config.get_runs_directory(dialogues) != config.get_runs_directory(create_dialogues(31))


def test_learning_curve_pairs_each_model_with_its_single_task_ablation(tmp_path, monkeypatch):
    def execute_fake_run(dialogues, pretraining_dialogues, config, run):
        gain = 0.02 if run.model_name == "blstm1c" else 0
        return {"metrics": {"micro_f1": run.train_fraction / 2 + run.seed / 100 + gain}}

    monkeypatch.setattr(multitask, "execute_run", execute_fake_run)
    config = ReproductionConfig(tmp_path, ["blstm1c"], run_learning_curve=True)
    rows = parse_table_rows(reproduce_multitask("frames", create_dialogues(20), config))
    assert ["blstm1c", "10%", "0.070", "0.020", "0.090", "0.020", "0.020", "0.000"] in rows
    assert len(list(tmp_path.glob("runs/*/*.json"))) == 2 * 4 * 5
    assert (tmp_path / "learning_curve.png").stat().st_size


def test_run_trains_only_on_its_fraction_of_dialogues(monkeypatch):
    sample_counts = []
    train_policy = multitask.train_policy

    def record_sample_count(dialogues, *arguments, **options):
        sample_counts.append(len(dialogues))
        return train_policy(dialogues, *arguments, **options)

    monkeypatch.setattr(multitask, "train_policy", record_sample_count)
    run = Run("cnn1", train_fraction=0.1)
    multitask.execute_run(create_dialogues(100), (), TrainingConfig(), run)
    assert sample_counts == [2 * 6]


def test_grid_point_is_selected_by_dev_score():
    results = [
        {"grid_point": point, "dev": {"micro_f1": dev_f1}, "metrics": {"micro_f1": test_f1}}
        for point, dev_f1, test_f1 in (([15], 0.2, 0.9), ([25], 0.4, 0.1))
    ]
    assert select_best_grid_point(results) == results[1:]


@pytest.mark.slow
def test_command_runs_on_frames_with_two_workers(tmp_path, capsys):
    frames_directory = tmp_path / "frames"
    samples.write_files(frames_directory, samples.build_frames_files(20))
    arguments = ["reproduce", "multitask", "--data", str(frames_directory), "--out", str(tmp_path)]
    assert main([*arguments, "--models", "blstm9"]) == 1
    assert "Choose from default, default_single_task, baseline_a" in capsys.readouterr().err
    assert main([*arguments, "--models", "cnn1", "cnn_baseline", "--jobs", "2"]) == 0
    metrics = json.loads((tmp_path / "results.json").read_text())["cnn1"]
    assert {"micro_f1", "micro_f1_best", "intent_f1", "p_baseline_b"} <= metrics.keys()


def test_command_runs_on_one_communicator_system(tmp_path):
    content = next(iter(samples.build_communicator_files().values()))
    samples.write_files(tmp_path / "data", {f"CMU/call{index}.txt": content for index in range(12)})
    samples.write_files(tmp_path / "frames", samples.build_frames_files())
    arguments = ["reproduce", "multitask", "--system", "cmu", "--models", "blstm3b"]
    arguments += ["--data", str(tmp_path / "data"), "--frames", str(tmp_path / "frames")]
    assert main([*arguments, "--out", str(tmp_path)]) == 0
    assert read_only_result_row(tmp_path)["micro_f1_best (paper)"] == "0.3801"
