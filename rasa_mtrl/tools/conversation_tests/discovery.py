"""Find the test files and the test cases that the command line selects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.conversation_tests.cases import ConversationCase
from rasa_mtrl.tools.conversation_tests.file_parser import parse_test_file
from rasa_mtrl.tools.conversation_tests.stub_parser import SCOPE_SEPARATOR
from rasa_mtrl.tools.conversation_tests.yaml_nodes import suggest_name

DEFAULT_DIRECTORIES = ("e2e_tests", "tests")
YAML_SUFFIXES = (".yml", ".yaml")

# A file is recognized without parsing it, so that a file with a syntax error or a misspelled
# top-level key is reported, while test stories are skipped. UTF-16 has null bytes between letters.
_TEST_FILE_PATTERN = re.compile(rb"^[^#\n\w]*test_cases?['\"]?\s*:", re.MULTILINE)


def get_selected_paths(selectors: Sequence[str]) -> list[Path]:
    """Return the path of each `PATH` or `PATH::NAME` in `selectors`, or the default directories."""
    return [Path(text.partition(SCOPE_SEPARATOR)[0]) for text in selectors or DEFAULT_DIRECTORIES]


def iter_files(paths: Iterable[Path], suffixes: Sequence[str]) -> Iterator[Path]:
    """Yield each file in `paths`, and the files with one of `suffixes` below each directory.

    Hidden files and directories, which include the lock files of editors, are skipped.
    """
    for path in paths:
        if path.is_file():
            yield path
        elif path.is_dir():
            children = [
                child
                for child in sorted(path.iterdir())
                if not child.name.startswith(".")
                and (child.suffix.lower() in suffixes or child.is_dir())
            ]
            yield from iter_files(children, suffixes)


def load_cases(selectors: Sequence[str]) -> list[ConversationCase]:
    """Return the selected test cases. The `InputError` lists the errors of all files."""
    cases, errors = {}, []
    for selector, path in zip(selectors or DEFAULT_DIRECTORIES, get_selected_paths(selectors)):
        if selectors and not path.exists():
            raise InputError(f"{path} does not exist. Pass a test file or a directory of them.")
        path_cases = []
        for file_path in iter_files([path], YAML_SUFFIXES):
            try:
                if file_path == path or _is_test_file(file_path):
                    path_cases += parse_test_file(file_path)
            except InputError as error:
                errors.append(str(error))
        if errors:
            continue
        if selectors and not path_cases:
            raise _create_no_cases_error(path)
        for case in _select_by_name(path_cases, selector.partition(SCOPE_SEPARATOR)[2], path):
            cases[case.location, case.name] = case
    if errors:
        raise InputError("\n".join(dict.fromkeys(errors)))
    if not cases:
        raise _create_no_cases_error(" or ".join(f"{name}/" for name in DEFAULT_DIRECTORIES))
    return list(cases.values())


def _is_test_file(path: Path) -> bool:
    return bool(_TEST_FILE_PATTERN.search(path.read_bytes().replace(b"\0", b"")))


def _select_by_name(cases: list[ConversationCase], name: str, path: Path) -> list[ConversationCase]:
    names = [case.name for case in cases]
    if name and name not in names:
        raise InputError(
            f"{path} has no test case `{name}`.{suggest_name(name, names)} "
            f"Correct the name after `{SCOPE_SEPARATOR}`."
        )
    return [case for case in cases if name in ("", case.name)]


def _create_no_cases_error(searched_paths: object) -> InputError:
    return InputError(
        f"There is no YAML file with `test_cases` in {searched_paths}. Run the command in the "
        "bot's directory, and pass the path of its conversation tests."
    )
