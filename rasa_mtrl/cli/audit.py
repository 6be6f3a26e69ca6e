"""`rasa-mtrl audit`: find gaps in a bot's stories and errors in its NLU examples."""

import argparse
from pathlib import Path

from rasa_mtrl.cli.arguments import add_encoder_flags
from rasa_mtrl.cli.log_settings import silence_rasa_logging
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.audit.findings import SEVERITIES

# Status 1 is for errors, and argparse uses 2 for invalid arguments.
FINDINGS_EXIT_STATUS = 3


def register_parser(subparsers: argparse._SubParsersAction) -> None:
    """Add the `audit` subcommand to `subparsers`."""
    summary = "find gaps in a bot's stories and errors in its NLU examples"
    parser = subparsers.add_parser("audit", help=summary, description=summary)
    add_argument = parser.add_argument
    add_argument("bot", type=Path, metavar="BOT", help="a Rasa project, which is not modified")
    add_argument(
        "--out", type=Path, default="results/audit", metavar="DIR", help="default: results/audit"
    )
    add_argument("--config", type=Path, metavar="FILE", help="default: BOT/config.yml")
    add_argument(
        "--endpoints", type=Path, metavar="FILE", help="also read the tracker store in this file"
    )
    add_argument(
        "--fail-on",
        choices=SEVERITIES,
        help=f"exit with status {FINDINGS_EXIT_STATUS} on a finding of this severity or higher",
    )
    add_encoder_flags(parser, "compare the examples with a sentence encoder")
    parser.set_defaults(run_command=run_command)


def run_command(options: argparse.Namespace) -> int:
    """Audit the bot, write the report, and return the exit status."""
    _validate_output_directory(options.out, options.bot)

    from rasa_mtrl.tools.audit.report import format_audit_summary, write_audit_report
    from rasa_mtrl.tools.audit.runner import AuditConfig, run_audit
    from rasa_mtrl.tools.evaluation.optional_encoder import get_encoder_mode

    silence_rasa_logging()
    config = AuditConfig(
        bot_directory=options.bot,
        config_path=options.config,
        endpoints_path=options.endpoints,
        encoder_mode=get_encoder_mode(options.encoder),
    )
    result = run_audit(config)
    file_names = write_audit_report(result, options.out)
    print(f"{format_audit_summary(result)}\nWrote {', '.join(file_names)} in {options.out}.")
    if options.fail_on:
        failing_severities = SEVERITIES[: SEVERITIES.index(options.fail_on) + 1]
        if any(finding.severity in failing_severities for finding in result.findings):
            return FINDINGS_EXIT_STATUS
    return 0


def _validate_output_directory(output_directory: Path, bot_directory: Path) -> None:
    for name in ("data", "domain"):
        if output_directory.resolve().is_relative_to((bot_directory / name).resolve()):
            raise InputError(
                f"--out={output_directory} is inside {name}/, so `rasa train` would load the "
                "generated files. Choose a directory outside it."
            )
    if output_directory.exists() and not output_directory.is_dir():
        raise InputError(f"--out={output_directory} is a file. Pass a directory.")
