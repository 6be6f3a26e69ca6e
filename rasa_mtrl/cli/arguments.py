"""Parsers for the values of command-line arguments."""

import argparse
import json
from typing import Any


def parse_positive_integer(text: str) -> int:
    """Return `text` as an integer of at least 1."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive integer")
    return int(text)


def parse_fraction(text: str) -> float:
    """Return `text` as a number above 0 and at most 1."""
    try:
        fraction = float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number") from None
    if not 0 < fraction <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not in the range (0, 1]")
    return fraction


def parse_assignment(text: str) -> tuple[str, Any]:
    """Split KEY=VALUE. The value is parsed as JSON if possible, and is a string otherwise."""
    key, _, value = text.partition("=")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value


def add_encoder_flags(parser: argparse.ArgumentParser, purpose: str) -> None:
    """Add `--encoder` and `--no-encoder`. Without either, the option `encoder` is None."""
    parser.add_argument(
        "--encoder",
        action=argparse.BooleanOptionalAction,
        help=f"{purpose}, and download it if necessary (default: only if it is already downloaded)",
    )
