"""Run the selected test cases on a model, and report their results."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rasa_mtrl.atomic_files import write_file_atomically
from rasa_mtrl.tools.conversation_tests.cases import ConversationCase, validate_references
from rasa_mtrl.tools.conversation_tests.discovery import load_cases
from rasa_mtrl.tools.conversation_tests.explanation_pages import write_explanation_pages
from rasa_mtrl.tools.conversation_tests.junit_report import format_junit_xml
from rasa_mtrl.tools.conversation_tests.runner import CaseResult, run_case
from rasa_mtrl.tools.conversation_tests.text_report import format_failure, format_summary
from rasa_mtrl.tools.project.conversation_driver import (
    BotEndpoints,
    ConversationDriver,
    read_endpoints,
)

DEFAULT_ENDPOINTS_PATH = Path("endpoints.yml")


@dataclass(frozen=True)
class SuiteConfig:
    """The options of a run. Relative paths start at the bot's directory."""

    # Each is `PATH` or `PATH::NAME`. If there are none, the default directories are searched.
    selectors: Sequence[str]
    # If None, `DEFAULT_ENDPOINTS_PATH` is used if it exists.
    endpoints_path: Path | None
    output_directory: Path
    junit_path: Path | None


def prepare_cases(config: SuiteConfig) -> list[ConversationCase]:
    """Return the selected test cases, and remove the JUnit file of an earlier run.

    That file would otherwise pass for the result of a run that stops at an error.
    """
    if config.junit_path:
        config.junit_path.unlink(missing_ok=True)
    return load_cases(config.selectors)


def load_driver(model_path: Path, config: SuiteConfig) -> ConversationDriver:
    """Return a driver for the model at `model_path`, with the endpoints of `config`."""
    endpoints = BotEndpoints()
    if config.endpoints_path or DEFAULT_ENDPOINTS_PATH.exists():
        endpoints = read_endpoints(config.endpoints_path or DEFAULT_ENDPOINTS_PATH)
    return ConversationDriver(model_path, endpoints)


def run_preview(driver: ConversationDriver, cases: Sequence[ConversationCase]) -> None:
    """Run `cases` on an approximate model, and print the failures and a summary."""
    _print_results(_run_cases(driver, cases), summary_prefix="Preview: ")


def run_suite(
    driver: ConversationDriver, cases: Sequence[ConversationCase], config: SuiteConfig
) -> bool:
    """Run `cases`, print the failures and a summary, and return whether all of them passed."""
    results = _run_cases(driver, cases)
    failures = [result for result in results if result.has_failed]
    write_explanation_pages(driver, failures, config.output_directory)
    if config.junit_path:
        config.junit_path.parent.mkdir(parents=True, exist_ok=True)
        write_file_atomically(config.junit_path, format_junit_xml(results))
    _print_results(results)
    return not failures


def _run_cases(driver: ConversationDriver, cases: Sequence[ConversationCase]) -> list[CaseResult]:
    validate_references(cases, driver.domain)
    return [asyncio.run(run_case(driver, case)) for case in cases]


def _print_results(results: Sequence[CaseResult], summary_prefix: str = "") -> None:
    failures = [format_failure(result) for result in results if result.has_failed]
    print(*failures, summary_prefix + format_summary(results), sep="\n\n", flush=True)
