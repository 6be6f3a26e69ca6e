"""ATIS (Hemphill, Godfrey and Doddington 1990), as lines of `BOS words EOS<TAB>tags intent`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import get_args

from rasa_mtrl.corpora.reading import Reading
from rasa_mtrl.corpora.source import Source, SourceFile, find_files
from rasa_mtrl.dialogue import USER, Act, Dialogue, Span, Split, Turn
from rasa_mtrl.errors import InputError

_SPLITS_BY_KEYWORD: dict[str, Split] = {
    "train": "train",
    "dev": "dev",
    "valid": "dev",
    "test": "test",
}
# The download also has copies without intents, and a train file that includes the dev split.
_PREFERRED_NAME_PARTS = ("intent", "atis-2")
_TAG_PATTERN = re.compile(r"O|[BI]-.+")


def read_atis(source: Source, *, reading: Reading | None = None) -> list[Dialogue]:
    """Return a dialogue with one user turn for each line, including duplicate lines."""
    reading = reading or Reading()
    dialogues = []
    for split, file in _select_split_files(source, reading).items():
        lines = reading.wrap_with_progress(file.read_lines(), "lines")
        for example_number, (line_number, line) in enumerate(lines, start=1):
            with reading.handle_invalid_dialogue():
                turn = _parse_line(line, f"{file.path}, line {line_number}")
                dialogues.append(Dialogue(f"{split}-{example_number}", [turn], split))
    _report_train_overlap(dialogues, reading)
    reading.check_not_empty(dialogues, source)
    return dialogues


def _report_train_overlap(dialogues: list[Dialogue], reading: Reading) -> None:
    """Count the held-out utterances that also occur in the train split.

    The standard split has some. They are kept, so that scores are comparable with published ones.
    """
    train_texts = {dialogue.turns[0].text for dialogue in dialogues if dialogue.split == "train"}
    for dialogue in dialogues:
        if dialogue.split != "train" and dialogue.turns[0].text in train_texts:
            reading.notes[f"{dialogue.split} utterances that also occur in the train split"] += 1


def _select_split_files(source: Source, reading: Reading) -> dict[Split, SourceFile]:
    """Return one file for each split that `source` contains."""
    files = list(find_files(source, "atis", lambda name: name.endswith((".iob", ".iob.txt"))))
    if files and files[0].path == Path(source):
        return {_infer_split(files[0]) or "train": files[0]}

    files_by_split = {}
    for split in get_args(Split):
        candidates = [file for file in files if _infer_split(file) == split]
        for name_part in _PREFERRED_NAME_PARTS:
            candidates = [file for file in candidates if name_part in file.path.name] or candidates
        distinct_contents = {tuple(line for _, line in file.read_lines()) for file in candidates}
        if len(distinct_contents) > 1:
            paths = " and ".join(str(file.path) for file in candidates)
            raise InputError(f"{paths} are different files for the {split} split. Keep only one.")
        if candidates:
            files_by_split[split] = candidates[0]
    if not files_by_split:
        raise InputError(
            f"{source} contains no .iob file with train, dev or test in its name. Pass the "
            "directory that contains atis.test.w-intent.iob and the other splits."
        )

    selected_names = {file.path.name for file in files_by_split.values()}
    for name in {file.path.name for file in files} - selected_names:
        reading.notes[f"ignored files named {name}"] += 1
    return files_by_split


def _infer_split(file: SourceFile) -> Split | None:
    words = re.findall("[a-z]+", file.path.name.lower())
    return next((_SPLITS_BY_KEYWORD[word] for word in words if word in _SPLITS_BY_KEYWORD), None)


def _parse_line(line: str, location: str) -> Turn:
    tokens = line.split()
    if tokens[0] != "BOS" or "EOS" not in tokens:
        raise InputError(f"{location}: expected BOS, the words, EOS, and then their tags.")
    word_count = len(tokens) - tokens[::-1].index("EOS")
    tag_count = len(tokens) - word_count
    if word_count != tag_count:
        raise InputError(
            f"{location}: {word_count} words, counting BOS and EOS, but {tag_count} tags."
        )
    words = tokens[1 : word_count - 1]
    tags = tokens[word_count + 1 : -1]
    intent = tokens[-1]
    if _TAG_PATTERN.fullmatch(intent):
        raise InputError(
            f"{location}: the last tag is {intent}, not an intent as in w-intent files."
        )

    text = " ".join(words)
    spans = _decode_spans(words, tags, location)
    slot_values = tuple((span.entity, text[span.start : span.end]) for span in spans)
    entities = tuple(dict.fromkeys(span.entity for span in spans))
    acts = (Act(intent, slot_values),)
    return Turn(USER, intent, text, acts, spans, entities, informed=slot_values)


def _decode_spans(words: list[str], tags: list[str], location: str) -> tuple[Span, ...]:
    """Return the spans that the BIO `tags` mark in `words` joined by single spaces."""
    spans: list[Span] = []
    start = 0
    for word, tag in zip(words, tags):
        if not _TAG_PATTERN.fullmatch(tag):
            raise InputError(
                f"{location}: the tag of {word!r} is {tag!r}, not O, B-slot or I-slot."
            )
        end = start + len(word)
        if spans and tag == f"I-{spans[-1].entity}" and spans[-1].end == start - 1:
            spans[-1] = replace(spans[-1], end=end)
        elif tag != "O":
            spans.append(Span(start, end, tag[2:]))
        start = end + 1
    return tuple(spans)
