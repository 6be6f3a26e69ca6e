"""`rasa-mtrl test`: run conversation tests on a trained bot."""

import argparse
import sys
from pathlib import Path

from rasa_mtrl.cli.log_settings import silence_rasa_logging
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.project.directory import enter_bot_directory


def register_parser(subparsers: argparse._SubParsersAction) -> None:
    """Add the `test` subcommand to `subparsers`."""
    summary = "send the messages of end-to-end test cases through a bot, and check what it does"
    parser = subparsers.add_parser("test", help=summary, description=summary)
    add_argument = parser.add_argument
    add_argument(
        "selectors",
        nargs="*",
        metavar="PATH",
        help="a test file, a directory, or FILE::TEST_CASE (default: e2e_tests and tests)",
    )
    model_group = parser.add_mutually_exclusive_group()
    model_group.add_argument(
        "--model", type=Path, default="models", help="a model or a directory (default: models)"
    )
    model_group.add_argument(
        "--watch", action="store_true", help="train and test again whenever a file is saved"
    )
    add_argument(
        "--endpoints",
        type=Path,
        metavar="FILE",
        help="names the action server (default: endpoints.yml)",
    )
    add_argument("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
    add_argument(
        "--out",
        type=Path,
        default="results/e2e",
        metavar="DIR",
        help="for the pages that explain failures (default: results/e2e)",
    )
    parser.set_defaults(run_command=run_command)


def run_command(options: argparse.Namespace) -> int:
    """Run the tests, and return 1 if any of them failed."""
    if options.junit and (options.junit.suffix.lower() != ".xml" or options.junit.is_dir()):
        raise InputError(
            f"--junit={options.junit} would be overwritten with the results. "
            "Pass a file name ending in .xml."
        )
    if options.out.is_file():
        raise InputError(f"--out={options.out} is a file. Pass a directory.")
    # A transcript can have characters that the terminal's encoding lacks.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    silence_rasa_logging()
    from rasa_mtrl.tools.conversation_tests.project_files import find_newer_training_file
    from rasa_mtrl.tools.conversation_tests.suite import (
        SuiteConfig,
        load_driver,
        prepare_cases,
        run_suite,
    )

    config = SuiteConfig(options.selectors, options.endpoints, options.out, options.junit)
    with enter_bot_directory(Path()):
        if options.watch:
            from rasa_mtrl.tools.conversation_tests.watch.loop import watch_project

            watch_project(config)
        cases = prepare_cases(config)
        driver = load_driver(options.model, config)
        if newer_path := find_newer_training_file(driver.model_path):
            print(
                f"rasa-mtrl: {newer_path} is newer than {driver.model_path}. "
                "Run `rasa train` to test the change, or use --watch.",
                file=sys.stderr,
            )
        return 0 if run_suite(driver, cases, config) else 1
