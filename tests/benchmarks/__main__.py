"""Measure the figures of docs/benchmarks.md, and write them into its tables.

A part whose result is in --out is skipped, so an interrupted run resumes. Delete the result to run
the part again.
"""

import argparse
import fnmatch
import os
import sys
from pathlib import Path

from rasa_mtrl.cli.interrupts import handle_interrupts
from rasa_mtrl.cli.log_settings import silence_libraries, silence_rasa_logging
from rasa_mtrl.tools.evaluation.result_cache import read_json, write_json
from tests.benchmarks.tables import TableRow, update_tables

DEFAULT_PAGE_PATH = Path(__file__).parents[2] / "docs/benchmarks.md"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="PART", help="names or globs (default: all)")
    parser.add_argument("--out", type=Path, default="results/benchmark")
    parser.add_argument("--page", type=Path, default=DEFAULT_PAGE_PATH, help="the page to update")
    options = parser.parse_args()
    data_directory = os.environ.get("RASA_MTRL_DATA")
    if not data_directory:
        parser.error("set RASA_MTRL_DATA to the directory of real data (docs/development.md)")
    silence_libraries()
    silence_rasa_logging()
    from tests.benchmarks.parts import PARTS
    from tests.benchmarks.workspace import Workspace

    part_names = []
    for pattern in options.patterns or ["*"]:
        matching_names = fnmatch.filter(PARTS, pattern)
        if not matching_names:
            parser.error(f"no part matches '{pattern}'; the parts are {', '.join(PARTS)}")
        part_names += matching_names

    workspace = Workspace(Path(data_directory).resolve(), options.out.resolve())
    for part_name in dict.fromkeys(part_names):
        result_path = workspace.output_directory / f"{part_name}.json"
        if not result_path.exists():
            print(f"Measuring {part_name} ...", file=sys.stderr, flush=True)
            with handle_interrupts():
                write_json(result_path, PARTS[part_name](workspace))
        rows = [TableRow(*fields) for fields in read_json(result_path)]
        page = update_tables(options.page.read_text(encoding="utf-8"), rows)
        options.page.write_text(page, encoding="utf-8")
        for row in rows:
            print(f"{row.table}: {' | '.join([*row.labels, *row.values])}", flush=True)


main()
