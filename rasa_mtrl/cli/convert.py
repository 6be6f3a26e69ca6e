"""`rasa-mtrl convert`: convert a downloaded corpus into a Rasa project."""

import argparse
import sys
from pathlib import Path
from typing import Any, NamedTuple


class CorpusInfo(NamedTuple):
    """`reader_options` names the keys of READER_OPTIONS that the corpus's reader accepts."""

    description: str
    credit: str
    reader_options: tuple[str, ...] = ()


CORPORA = {
    "dstc2": CorpusInfo(
        "restaurant search by telephone",
        "DSTC2 (Henderson, Thomson and Williams 2014)",
        ("text", "actions"),
    ),
    "frames": CorpusInfo("holiday booking by chat", "Frames (El Asri et al. 2017)", ("seed",)),
    "communicator": CorpusInfo(
        "flight booking by telephone; the reader is untested on real files",
        "DARPA COMMUNICATOR, as annotated by Georgila, Lemon, Henderson and Moore (2009)",
        ("system", "text", "seed"),
    ),
    "atis": CorpusInfo(
        "single questions about flights; NLU only", "ATIS (Hemphill, Godfrey and Doddington 1990)"
    ),
}

COMMUNICATOR_SYSTEMS = ("ATT", "BBN", "CMU", "SRI")
READER_OPTIONS: dict[str, dict[str, Any]] = {
    "text": {
        "choices": ("transcript", "asr"),
        "help": "use the transcript (default) or the speech recognizer's output as the user's text",
    },
    "actions": {
        "choices": ("slots", "acts"),
        "help": "name an action by its acts and slots (default) or by its first act",
    },
    "system": {
        "choices": COMMUNICATOR_SYSTEMS,
        "type": str.upper,
        "help": "read only the files with this system in their path (default: all files)",
    },
    "seed": {"type": int, "help": "seed of the train, dev and test split (default: 0)"},
}


def register_parser(subparsers: argparse._SubParsersAction) -> None:
    """Add the `convert` subcommand to `subparsers`, with a nested subcommand for each corpus."""
    summary = "convert a downloaded corpus into a Rasa project"
    convert_parser = subparsers.add_parser("convert", help=summary, description=summary)
    corpus_parsers = convert_parser.add_subparsers(dest="corpus", required=True, metavar="CORPUS")
    for corpus_name, corpus in CORPORA.items():
        parser = corpus_parsers.add_parser(
            corpus_name,
            help=corpus.description,
            description=f"{corpus.credit}: {corpus.description}",
        )
        add_argument = parser.add_argument
        add_argument("source", metavar="SOURCE", help="the archive, directory or file")
        add_argument("--out", type=Path, required=True, metavar="DIR", help="the project directory")
        for name in corpus.reader_options:
            # With SUPPRESS, an omitted option falls back to the default of the reader.
            add_argument(f"--{name}", default=argparse.SUPPRESS, **READER_OPTIONS[name])
        add_argument(
            "--skip-invalid", action="store_true", help="skip invalid dialogues and list them"
        )
        add_argument(
            "--force", action="store_true", help="replace the project's files in an existing DIR"
        )
    convert_parser.set_defaults(run_command=run_command)


def run_command(options: argparse.Namespace) -> None:
    """Read the corpus, write the project, and print its statistics."""
    from rasa_mtrl import corpora, export

    corpus = CORPORA[options.corpus]
    export.check_output_directory(options.out, force=options.force)
    reading = corpora.Reading(options.skip_invalid, show_progress=sys.stderr.isatty())
    reader_options = {
        name: value for name, value in vars(options).items() if name in corpus.reader_options
    }
    read_corpus = getattr(corpora, f"read_{options.corpus}")
    dialogues = read_corpus(options.source, reading=reading, **reader_options)
    export.write_project(
        dialogues, options.out, name=options.corpus, credit=corpus.credit, force=options.force
    )

    print(export.format_summary(dialogues), end="\n\n", flush=True)
    for note, count in sorted(reading.notes.items()):
        print(f"Note: {note}: {count:,}", file=sys.stderr)
    for error in reading.skipped:
        print(f"Skipped: {error}", file=sys.stderr)
    if reading.skipped:
        print(f"Skipped dialogues: {len(reading.skipped):,}")
    print(f"Wrote {options.out}. Run `rasa train` there.")
