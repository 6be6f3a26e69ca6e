"""`python -m tests.benchmarks`, which `make benchmark` runs."""

import re
import shutil

import pytest

from tests.bots import EXAMPLE_BOT, REPOSITORY_ROOT, run_command

EMPTY_TABLE = "<!-- table:nlu-accuracy -->\n| a | b | c | d | e |\n|---|---|---|---|---|\n"
ACCURACY_ROW = re.compile(r"^\| atis \| Intent accuracy \| – \| \d\.\d{3} \| \d\.\d{3} \|$", re.M)


@pytest.mark.slow
def test_single_part_runs_without_output_directory_and_is_cached(tmp_path):
    data_directory = tmp_path / "data"
    page_path = tmp_path / "page.md"
    (data_directory / "nlu/atis/data").mkdir(parents=True)
    shutil.copy(EXAMPLE_BOT / "data/nlu.yml", data_directory / "nlu/atis/data")

    def run_benchmark():
        page_path.write_text(EMPTY_TABLE)
        arguments = ["-m", "tests.benchmarks", "nlu-atis", "--page", page_path]
        arguments += ["--out", tmp_path / "new/results"]
        output = run_command(
            "python", *arguments, cwd=REPOSITORY_ROOT, RASA_MTRL_DATA=str(data_directory)
        )
        return "Measuring nlu-atis" in output, page_path.read_text(encoding="utf-8")

    was_measured, page = run_benchmark()
    assert was_measured and ACCURACY_ROW.search(page)
    assert run_benchmark() == (False, page)
