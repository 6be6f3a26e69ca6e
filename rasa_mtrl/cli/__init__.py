"""The entry point of the `rasa-mtrl` command.

Each subcommand imports Rasa, NumPy and TensorFlow only when it runs, so that `--help` is fast.
"""

import argparse
import io
import sys
from collections.abc import Sequence

from rasa_mtrl.cli import audit, compare, convert, explain, migrate, reproduce, test
from rasa_mtrl.cli.interrupts import CommandInterrupted, handle_interrupts
from rasa_mtrl.cli.log_settings import silence_libraries
from rasa_mtrl.cli.supervisor import run_supervised
from rasa_mtrl.errors import InputError

SUBCOMMANDS = (migrate, compare, audit, test, explain, convert, reproduce)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the subcommand in `arguments`, and return the exit status.

    Without `arguments`, this is the program's entry point. It then reads `sys.argv` and runs the
    subcommand in a supervised child process, from which it returns as well.
    """
    parser = argparse.ArgumentParser(
        prog="rasa-mtrl", description="Tools for Rasa bots that use the MTRL components."
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for subcommand in SUBCOMMANDS:
        subcommand.register_parser(subparsers)
    options = parser.parse_args(arguments)
    silence_libraries()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As on stderr, a character that the locale's encoding lacks is escaped.
        sys.stdout.reconfigure(errors="backslashreplace")

    def run_command() -> int:
        return options.run_command(options) or 0

    try:
        with handle_interrupts():
            return run_supervised(run_command) if arguments is None else run_command()
    except CommandInterrupted as interruption:
        print("rasa-mtrl: stopped.", file=sys.stderr)
        return interruption.exit_status
    except (InputError, OSError) as error:
        print(f"rasa-mtrl: {error}", file=sys.stderr)
        return 1
