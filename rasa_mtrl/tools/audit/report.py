"""The outputs of an audit: a terminal summary, JSON, an HTML page, and YAML files to review."""

import re
import textwrap
from collections import Counter
from pathlib import Path

from rasa_mtrl.export.annotation import format_plain_example
from rasa_mtrl.export.nlu import format_intent
from rasa_mtrl.export.yaml_text import format_document, format_section
from rasa_mtrl.tools.audit.findings import SEVERITIES, AuditResult, FindingType
from rasa_mtrl.tools.audit.inferences import CONFIG_LINES, DECLARABLE_ACTS, Inferences
from rasa_mtrl.tools.evaluation.result_cache import write_json
from rasa_mtrl.tools.reporting.rendering import render_page

HTML_FILE_NAME = "audit.html"
JSON_FILE_NAME = "audit.json"
# The terminal summary and the HTML page are truncated. The JSON file is complete.
MAX_PRINTED_FINDINGS = 20
MAX_PRINTED_EVIDENCE = 2
MAX_PRINTED_LINE_LENGTH = 300
MAX_PAGE_FINDINGS_PER_TYPE = 300
WRAP_WIDTH = 100
PRIVACY_NOTICE = (
    "This output contains messages from real users. Keep it as private as the tracker store."
)

_CONFIG_HINT = (
    "To change these, add options in config.yml. "
    f"ACT is one of {', '.join(DECLARABLE_ACTS)}. ACTION must have no side effect."
)
# The phrase for each failure count, by its key in `AuditResult.counts`.
_FAILURE_DESCRIPTIONS = {
    "fallback": "fell back on an expected message",
    "other_fallback": "fell back on a message that no story expects",
    "silence": "had no response",
    "loop": "looped",
    "empty_slot": "had an empty slot",
}
# Control characters and lone surrogates.
_UNPRINTABLE_PATTERN = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def write_audit_report(result: AuditResult, output_directory: Path) -> list[str]:
    """Write the JSON, the HTML page and the YAML files, and return the names of the files."""
    write_json(
        output_directory / JSON_FILE_NAME,
        {
            "bot": result.bot_name,
            "date": result.date,
            "policies": result.policies,
            "holds_users_words": result.has_user_messages,
            "counts": result.counts,
            "notes": result.notes,
            "inferred": result.inferences.to_json(),
            "findings": [finding.to_json() for finding in result.findings],
        },
    )
    contents = {HTML_FILE_NAME: _render_audit_page(result)}
    if result.drafts_yaml:
        contents[result.drafts_file_name] = result.drafts_yaml
    else:
        # The drafts of an earlier audit do not belong to these findings.
        (output_directory / result.drafts_file_name).unlink(missing_ok=True)
    if result.candidate_examples is not None:
        contents[result.candidates_file_name] = _format_candidates(result.candidate_examples)
    for file_name, content in contents.items():
        # A user's message can contain a lone surrogate, which UTF-8 cannot encode.
        (output_directory / file_name).write_text(content, encoding="utf-8", errors="replace")
    return [JSON_FILE_NAME, *contents]


def format_audit_summary(result: AuditResult) -> str:
    """Return the inferences, the top findings and the totals as text for a terminal."""
    lines = _format_inferences(result.inferences)
    for rank, finding in enumerate(result.findings[:MAX_PRINTED_FINDINGS], start=1):
        location = finding.location or result.bot_name
        lines.append(f"{rank:2}. {finding.severity}: {location}: {finding.title}")
        for evidence in finding.evidence[:MAX_PRINTED_EVIDENCE]:
            lines.append(f"      {evidence.text}")
            if evidence.corrected_line:
                lines.append(f"        Change {evidence.location} to: {evidence.corrected_line}")
        lines += [f"    {finding.fix}", ""]
    severity_counts = Counter(finding.severity for finding in result.findings)
    totals = ", ".join(f"{severity_counts[severity]} {severity}" for severity in SEVERITIES)
    lines.append(f"Findings in {result.bot_name}: {totals}.")
    lines += _describe_coverage(result)
    if result.has_user_messages:
        lines.append(PRIVACY_NOTICE)
    return "\n".join(map(_sanitize_line, lines))


def _format_inferences(inferences: Inferences) -> list[str]:
    paragraphs = [
        f"{label}: {', '.join(names)}" for label, names in inferences.group_names().items()
    ]
    if not paragraphs:
        return []
    wrapper = textwrap.TextWrapper(
        WRAP_WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    lines = [line for paragraph in (*paragraphs, _CONFIG_HINT) for line in wrapper.wrap(paragraph)]
    return [*lines, *(f"    {line}" for line in CONFIG_LINES), ""]


def _sanitize_line(line: str) -> str:
    """Truncate `line`, and remove the escape sequences that a user's message could contain."""
    printable_line = _UNPRINTABLE_PATTERN.sub(" ", line)
    if len(printable_line) > MAX_PRINTED_LINE_LENGTH:
        return f"{printable_line[:MAX_PRINTED_LINE_LENGTH]}…"
    return printable_line


def _describe_coverage(result: AuditResult) -> list[str]:
    """Return sentences about the amount of data that was checked, followed by the notes."""
    counts = result.counts
    sentences = []
    if "played" in counts:
        failures = [
            f"{counts[key]:,} {description}"
            for key, description in _FAILURE_DESCRIPTIONS.items()
            if counts[key]
        ]
        outcome = ", ".join(failures) or "none fell back or revealed a defect"
        sentences.append(f"Conversations simulated: {counts['played']:,}, of which {outcome}.")
    if "pursued" in counts:
        sentences.append(
            f"Conversations in words: {counts['pursued']:,}, "
            f"of which {counts['succeeded']:,} had the expected outcome."
        )
    sentences.append(f"Examples cross-validated: {counts['examples']:,}.")
    if "conversations" in counts:
        sentences.append(
            f"Real conversations read: {counts['conversations']:,}, "
            f"with {counts['messages']:,} messages."
        )
    return sentences + result.notes


def _render_audit_page(result: AuditResult) -> str:
    severity_counts = Counter(finding.severity for finding in result.findings)
    type_counts: Counter[FindingType] = Counter()
    ranked_findings = []
    for rank, finding in enumerate(result.findings, start=1):
        type_counts[finding.type] += 1
        if type_counts[finding.type] <= MAX_PAGE_FINDINGS_PER_TYPE:
            ranked_findings.append((rank, finding))
    truncation_note = ""
    if len(ranked_findings) < len(result.findings):
        truncation_note = (
            f"This page has the first {MAX_PAGE_FINDINGS_PER_TYPE} findings of each type, "
            f"and {JSON_FILE_NAME} has all of them."
        )
    severity_labels = {
        severity: f"{severity.capitalize()} ({count:,})"
        for severity, count in severity_counts.items()
    }
    type_labels = {
        finding_type.key: f"{finding_type.value} ({count:,})"
        for finding_type, count in type_counts.items()
    }
    return render_page(
        "audit/templates/report.html",
        command="audit",
        title=f"Audit of {result.bot_name}",
        metadata={
            "Bot": result.bot_name,
            "Model": " + ".join(result.policies) or "none trained",
            "Date": result.date,
        },
        privacy_notice=PRIVACY_NOTICE if result.has_user_messages else None,
        totals=[
            (severity_counts[severity], f"of {severity} severity", severity)
            for severity in SEVERITIES
        ],
        coverage_sentences=_describe_coverage(result),
        menus={"severity": ("All severities", severity_labels), "type": ("All types", type_labels)},
        ranked_findings=ranked_findings,
        inferred_groups=result.inferences.group_names(),
        config_hint=_CONFIG_HINT,
        config_lines=CONFIG_LINES,
        truncation_note=truncation_note,
        drafts_file_name=result.drafts_file_name,
        json_file_name=JSON_FILE_NAME,
    )


def _format_candidates(texts_by_intent: dict[str, list[str]]) -> str:
    """Return NLU training data in which each text is labelled with its predicted intent."""
    intent_lines: list[str] = []
    for intent, texts in sorted(texts_by_intent.items()):
        examples = [format_plain_example(text) for text in texts]
        intent_lines += format_intent(intent, examples, "metadata: {labelled_by: model}")
    lines = [
        f"# {PRIVACY_NOTICE}",
        "# Check each label, remove personal data, and annotate the entities.",
        'version: "3.1"',
        *format_section("nlu", intent_lines),
    ]
    return format_document("Model-labelled examples, for review", lines, "drafted")
