"""`rasa-mtrl migrate`: replace TED and DIET in a bot's config with the MTRL components."""

import argparse
from pathlib import Path


def register_parser(subparsers: argparse._SubParsersAction) -> None:
    """Add the `migrate` subcommand to `subparsers`."""
    summary = "replace TED and DIET in a bot's config.yml with the MTRL components"
    parser = subparsers.add_parser("migrate", help=summary, description=summary)
    add_argument = parser.add_argument
    add_argument(
        "bot", type=Path, metavar="BOT", help="a Rasa project directory or its config file"
    )
    add_argument("--dry-run", action="store_true", help="print the changes without writing them")
    add_argument(
        "--encoder", action="store_true", help="add the sentence encoder for the bot's language"
    )
    parser.set_defaults(run_command=run_command)


def run_command(options: argparse.Namespace) -> None:
    """Migrate the config and print the changes."""
    from rasa_mtrl.tools.migrate.migration import migrate_project

    print(migrate_project(options.bot, add_encoder=options.encoder, dry_run=options.dry_run))
