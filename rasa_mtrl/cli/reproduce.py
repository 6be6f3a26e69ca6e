"""`rasa-mtrl reproduce`: run the experiments of a paper."""

import argparse
from dataclasses import replace
from pathlib import Path

from rasa_mtrl.cli.arguments import parse_positive_integer
from rasa_mtrl.cli.convert import COMMUNICATOR_SYSTEMS


def register_parser(subparsers: argparse._SubParsersAction) -> None:
    """Add the `reproduce` subcommand to `subparsers`."""
    summary = "train the models of a paper, and compare their scores with the published ones"
    parser = subparsers.add_parser("reproduce", help=summary, description=summary)
    add_argument = parser.add_argument
    add_argument("paper", choices=("dialogact2vec", "multitask"))
    add_argument(
        "--data",
        required=True,
        metavar="SOURCE",
        help="DSTC2 for dialogact2vec; Frames, ATIS or COMMUNICATOR for multitask",
    )
    add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="finished runs in DIR are reused"
    )
    add_argument("--models", nargs="+", default=(), metavar="NAME", help="default: all")
    add_argument(
        "--folds", type=int, choices=range(1, 6), default=5, help="DSTC2 folds to run (default: 5)"
    )
    add_argument(
        "--seeds", type=parse_positive_integer, metavar="N", help="default: 1, or 5 with --curve"
    )
    add_argument(
        "--curve", action="store_true", help="compute single-task and multi-task learning curves"
    )
    add_argument(
        "--jobs",
        type=parse_positive_integer,
        default=1,
        metavar="N",
        help="parallel runs (default: 1)",
    )
    add_argument("--embeddings", type=Path, metavar="FILE", help="a GloVe or word2vec text file")
    add_argument(
        "--text",
        choices=("asr", "transcript"),
        default="asr",
        help="DSTC2: the user's text (default: asr)",
    )
    add_argument(
        "--grid", action="store_true", help="multitask: search batch size, hidden size and dropout"
    )
    add_argument(
        "--system",
        choices=COMMUNICATOR_SYSTEMS,
        type=str.upper,
        help="COMMUNICATOR: run only this system",
    )
    add_argument("--frames", metavar="SOURCE", help="COMMUNICATOR: Frames, to pretrain blstm3b on")
    parser.set_defaults(run_command=run_command)


def run_command(options: argparse.Namespace) -> None:
    """Read the corpus, run the experiments, and print their table."""
    from rasa_mtrl import corpora
    from rasa_mtrl.tools.reproduce.runner import (
        ReproductionConfig,
        reproduce_dialogact2vec,
        reproduce_multitask,
    )

    config = ReproductionConfig(
        output_directory=options.out,
        model_names=options.models,
        fold_count=options.folds,
        seed_count=options.seeds,
        worker_count=options.jobs,
        word_vectors_path=options.embeddings,
        run_grid_search=options.grid,
        run_learning_curve=options.curve,
    )
    source = options.data
    if options.paper == "dialogact2vec":
        dialogues = corpora.read_dstc2(source, actions="acts", text=options.text)
        print(reproduce_dialogact2vec(dialogues, config))
    elif _contains_corpus(source, "frames", "frames.json"):
        print(reproduce_multitask("frames", corpora.read_frames(source), config))
    elif _contains_corpus(source, "atis", ".iob"):
        print(reproduce_multitask("atis", corpora.read_atis(source), config))
    else:
        pretraining_dialogues = corpora.read_frames(options.frames) if options.frames else []
        for system in [options.system] if options.system else COMMUNICATOR_SYSTEMS:
            if not options.system:
                config = replace(config, output_directory=options.out / system)
            dialogues = corpora.read_communicator(source, system=system)
            table = reproduce_multitask(system, dialogues, config, pretraining_dialogues)
            print(system, table, sep="\n")


def _contains_corpus(source: str, corpus_name: str, name_suffix: str) -> bool:
    """Return whether `source` has a file whose name ends in `name_suffix`.

    If `source` is a single file, only its extension has to match.
    """
    from rasa_mtrl.corpora.source import find_files

    extension = name_suffix[name_suffix.index(".") :]
    files = find_files(source, corpus_name, lambda name: name.endswith(name_suffix))
    return any(file.path.name.lower().endswith(extension) for file in files)
