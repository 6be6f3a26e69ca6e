"""Format the results of test cases as JUnit XML."""

import re
from collections import defaultdict
from collections.abc import Sequence
from xml.etree import ElementTree

from rasa_mtrl.tools.conversation_tests.runner import CaseResult
from rasa_mtrl.tools.conversation_tests.text_report import format_failure

# XML 1.0 has no representation for these characters.
_INVALID_CHARACTER_PATTERN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def format_junit_xml(results: Sequence[CaseResult]) -> str:
    """Return a document with one test suite for each test file."""
    results_by_file = defaultdict(list)
    for result in results:
        results_by_file[result.case.location.file].append(result)
    root = ElementTree.Element("testsuites", _get_totals(results), name="rasa-mtrl test")
    for file, file_results in results_by_file.items():
        suite = ElementTree.SubElement(root, "testsuite", _get_totals(file_results), name=file)
        suite.extend(list(map(_create_case_element, file_results)))
    ElementTree.indent(root)
    document = ElementTree.tostring(root, encoding="unicode")
    document = _INVALID_CHARACTER_PATTERN.sub(lambda match: f"\\u{ord(match[0]):04x}", document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def _get_totals(results: Sequence[CaseResult]) -> dict[str, str]:
    return {
        "tests": str(len(results)),
        "failures": str(sum(result.has_failed for result in results)),
        "errors": "0",
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _create_case_element(result: CaseResult) -> ElementTree.Element:
    file, line = result.case.location
    element = ElementTree.Element(
        "testcase",
        name=result.case.name,
        classname=file,
        file=file,
        line=str(line),
        time=f"{result.seconds:.3f}",
    )
    if result.has_failed:
        location, expected, actual = result.mismatches[0]
        message = f"{location}: expected: {expected}; actual: {actual}"
        ElementTree.SubElement(element, "failure", message=message).text = format_failure(result)
    return element
