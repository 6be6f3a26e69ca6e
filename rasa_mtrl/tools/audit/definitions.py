"""Definitions that nothing refers to, and buttons whose payload contradicts their title.

The simulations take the stories as the author's intention, so they cannot see a story that names
the wrong response or omits an action. Such a mistake usually leaves a definition unused.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from rasa.shared.core.constants import ACTION_VALIDATE_SLOT_MAPPINGS, DEFAULT_ACTION_NAMES
from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.structures import StoryStep

from rasa_mtrl.components.trackers.events import get_action_names
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.phrases import load_phrase_labels
from rasa_mtrl.text.clauses import split_words
from rasa_mtrl.tools.audit.findings import HIGH, LOW, MEDIUM, Evidence, Finding, FindingType
from rasa_mtrl.tools.audit.stories.messages import parse_button_payload
from rasa_mtrl.tools.project.examples import NluExample
from rasa_mtrl.tools.project.source_index import SourceIndex

# Where `rasa run actions` finds custom actions by default.
_ACTION_CODE_PATTERNS = ("actions.py", "actions/**/*.py")
# Rasa's default actions send these.
_DEFAULT_RESPONSES = ("utter_default", "utter_restart", "utter_back", "utter_ask_rephrase")
_OPPOSITE_ACTS = {DialogueAct.AFFIRM, DialogueAct.NEGATE}
_NAME_PATTERN = re.compile(r"[\w-]+")
_UNUSED_FIXES = {
    "responses": "Check whether a story or a rule sends another response in its place.",
    "actions": "Check whether a story or a rule omits it.",
    "entities": "Check whether a slot maps another entity in its place.",
}


def check_unused_definitions(
    domain: Domain,
    story_steps: Iterable[StoryStep],
    referenced_names: Collection[str],
    source_index: SourceIndex,
) -> Iterator[Finding]:
    """Yield a finding for each section of the domain that has definitions without a reference.

    `referenced_names` are the entities in use and the actions that the config names. The custom
    actions' code is read from the working directory.
    """
    code_counts = _count_names_in_code(Path())
    # A name that ends with an underscore, as in f"utter_help_{topic}", is completed at run time.
    prefixes = tuple(name for name in code_counts if name.endswith("_"))
    used_names = {*referenced_names, *_iter_implicit_actions(domain)}
    for step in story_steps:
        used_names.update(get_action_names(step.events))
    custom_actions = [
        name
        for name in domain.user_actions
        if name not in domain.responses and not name.startswith("utter_")
    ]
    # The code of a custom action names that action once, in its definition.
    code_counts.subtract(custom_actions)
    names_by_section = {
        "responses": [name for name in domain.responses if "/" not in name],
        "actions": custom_actions,
        "entities": domain.entities,
    }
    is_code_missing = bool(custom_actions) and not +code_counts
    for section, names in names_by_section.items():
        evidence = [
            Evidence(name, source_index.find_first((section, name)))
            for name in sorted(set(names) - used_names)
            if code_counts[name] <= 0 and not name.startswith(prefixes)
        ]
        if not evidence:
            continue
        title = f"Unused {section} in the domain: {len(evidence)}"
        fix = f"{_UNUSED_FIXES[section]} Otherwise delete it."
        if is_code_missing:
            title += ", unless a custom action refers to them"
        severity = LOW if is_code_missing else MEDIUM
        yield Finding(
            FindingType.UNUSED_DEFINITION, severity, title, evidence[0].location, evidence, fix
        )


def check_undeclared_entities(domain: Domain, examples: Sequence[NluExample]) -> Iterator[Finding]:
    """Yield a finding for each entity that `examples` annotate and the domain lacks."""
    evidence_by_entity: dict[str, list[Evidence]] = {}
    for example in examples:
        for entity in sorted({span.entity for span in example.spans}.difference(domain.entities)):
            location = next(iter(example.locations), None)
            evidence_by_entity.setdefault(entity, []).append(Evidence(example.text, location))
    for entity, evidence in evidence_by_entity.items():
        yield Finding(
            FindingType.UNDECLARED_ENTITY,
            MEDIUM,
            f"The examples annotate the entity {entity}, which the domain does not declare",
            evidence[0].location,
            evidence,
            "Correct the entity's name in the examples, or declare it and map it to a slot.",
            len(evidence),
        )


def check_button_titles(
    domain: Domain, intent_acts: Mapping[str, DialogueAct], language: str, source_index: SourceIndex
) -> Iterator[Finding]:
    """Yield a finding for each response with a yes button that sends a no, or the reverse."""
    phrase_labels = load_phrase_labels(language)
    for name, variations in domain.responses.items():
        evidence = []
        for button in (item for variation in variations for item in variation.get("buttons") or ()):
            title, payload = str(button.get("title")), str(button.get("payload"))
            message = parse_button_payload(payload)
            title_act = phrase_labels.get(" ".join(split_words(title)))
            if message and {title_act, intent_acts.get(message.intent)} == _OPPOSITE_ACTS:
                evidence.append(Evidence(f'"{title}" sends {payload}'))
        if evidence:
            yield Finding(
                FindingType.CONTRADICTORY_BUTTON,
                HIGH,
                f"A button of {name} sends the opposite of its title",
                source_index.find_first(("responses", name)),
                evidence,
                "Correct the payload or the title.",
            )


def _count_names_in_code(bot_directory: Path) -> Counter[str]:
    paths = (path for pattern in _ACTION_CODE_PATTERNS for path in bot_directory.glob(pattern))
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in paths)
    return Counter(name for text in texts for name in _NAME_PATTERN.findall(text))


def _iter_implicit_actions(domain: Domain) -> Iterator[str]:
    """Yield the actions that Rasa runs because of their names or of a slot mapping."""
    yield from (*DEFAULT_ACTION_NAMES, *_DEFAULT_RESPONSES, ACTION_VALIDATE_SLOT_MAPPINGS)
    form_prefixes = ["", *(f"{form}_" for form in domain.form_names)]
    yield from (f"validate_{form}" for form in domain.form_names)
    for slot in domain.slots:
        yield from (str(mapping.get("action")) for mapping in slot.mappings)
        for prefix in form_prefixes:
            yield from (f"{verb}_ask_{prefix}{slot.name}" for verb in ("utter", "action"))
