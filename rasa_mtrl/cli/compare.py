"""`rasa-mtrl compare`: measure a bot with Rasa's components and with the MTRL components."""

import argparse
from pathlib import Path

from rasa_mtrl.cli.arguments import (
    add_encoder_flags,
    parse_assignment,
    parse_fraction,
    parse_positive_integer,
)


def register_parser(subparsers: argparse._SubParsersAction) -> None:
    """Add the `compare` subcommand to `subparsers`."""
    summary = "train a bot with TED and DIET (the baseline) and with MTRL, and measure both"
    parser = subparsers.add_parser("compare", help=summary, description=summary)
    add_argument = parser.add_argument
    add_argument("bot", type=Path, metavar="BOT", help="a Rasa project, which is not modified")
    add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a baseline run in DIR is reused"
    )
    add_argument("--config", type=Path, metavar="FILE", help="default: BOT/config.yml")
    add_argument(
        "--tests", default="tests", metavar="PATH", help="relative to BOT (default: tests)"
    )
    add_argument(
        "--folds",
        type=parse_positive_integer,
        default=3,
        metavar="N",
        help="cross-validation folds, used if there are few test stories (default: 3)",
    )
    add_argument("--seed", type=int, default=1, metavar="N", help="for all systems (default: 1)")
    add_argument("--augmentation", type=int, metavar="N", help="passed to `rasa train`")
    add_argument("--peer-minutes", type=float, metavar="M", help="timeout of the baseline")
    add_argument("--ours-only", action="store_true", help="skip the baseline")
    add_encoder_flags(parser, "also score MTRL with a sentence encoder")
    add_argument("--keep-models", action="store_true", help="copy the trained models to --out")
    add_argument(
        "--fraction",
        type=parse_fraction,
        default=1.0,
        metavar="F",
        help="fraction of the stories to train on",
    )
    add_argument(
        "--set",
        type=parse_assignment,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="set an option of MTRLPolicy",
    )
    parser.set_defaults(run_command=run_command)


def run_command(options: argparse.Namespace) -> None:
    """Run the comparison and print its summary."""
    from rasa_mtrl.tools.compare.runner import ComparisonConfig, run_comparison
    from rasa_mtrl.tools.evaluation.optional_encoder import get_encoder_mode

    config = ComparisonConfig(
        bot_directory=options.bot,
        output_directory=options.out,
        config_path=options.config,
        tests_path=options.tests,
        fold_count=options.folds,
        seed=options.seed,
        train_fraction=options.fraction,
        augmentation=options.augmentation,
        baseline_timeout_minutes=options.peer_minutes,
        skip_baseline=options.ours_only,
        encoder_mode=get_encoder_mode(options.encoder),
        keep_models=options.keep_models,
        policy_options=dict(options.set),
    )
    print(run_comparison(config))
    print(f"Wrote results.json, report.html and the migrated config.yml in {options.out}.")
