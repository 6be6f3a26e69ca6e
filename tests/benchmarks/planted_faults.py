"""Measure how many faults `rasa-mtrl audit` finds after they are planted in public bots.

Usage: `python -m tests.benchmarks.planted_faults`, with RASA_MTRL_DATA set.
"""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rasa.shared.utils.io import read_yaml_file, write_yaml

from tests.bots import EXAMPLE_BOT, run_command


class Fault(NamedTuple):
    description: str
    bot_path: str
    # Modifies the domain, and the stories and rules, in place.
    plant: Callable[[dict, dict], None]
    # The fault is found if this matches the title of a new finding of high or medium severity.
    title_pattern: str


def update_mapping(slot, mapping_index=0, **changes):
    return lambda domain, _: domain["slots"][slot]["mappings"][mapping_index].update(changes)


def rename_number_entity(domain, _):
    domain["entities"].append("count")
    domain["slots"]["travelers"]["mappings"][0]["entity"] = "count"


def map_any_text(domain, _):
    domain["slots"]["restaurant"]["mappings"].append({"type": "from_text"})


def book_with_custom_action(domain, data, following_steps=()):
    domain["actions"] = ["action_book"]
    for story in data["stories"]:
        if {"action": "utter_booked"} in story["steps"]:
            index = story["steps"].index({"action": "utter_booked"})
            story["steps"][index : index + 1] = [{"action": "action_book"}, *following_steps]


def confirm_regardless_of_failure(domain, data):
    book_with_custom_action(domain, data, [{"action": "utter_booked"}])


def book_after_no(domain, data):
    book_with_custom_action(domain, data)
    (steps,) = (story["steps"] for story in data["stories"] if {"intent": "deny"} in story["steps"])
    steps[steps.index({"intent": "deny"}) + 1 :] = [{"action": "action_book"}]


def book_by_rule(domain, data):
    book_with_custom_action(domain, data)
    data["rules"] = [{"rule": "book", "steps": [{"intent": "affirm"}, {"action": "action_book"}]}]


def delete_submission_rule(_, data):
    data["rules"] = [rule for rule in data["rules"] if "condition" not in rule]


def remove_required_slot(domain, _):
    domain["forms"]["booking_form"]["required_slots"].remove("date")


_CHECK_IN_CONDITION = [{"active_loop": "booking_form", "requested_slot": "check_in"}]
FAULTS = [
    Fault(
        "The time slot maps the date entity",
        "tasks/restaurant",
        update_mapping("time", entity="date"),
        r"\b(time|date)\b",
    ),
    Fault("A slot maps an entity that was renamed", "tasks/bus", rename_number_entity, "travelers"),
    Fault(
        "A mapping's condition names another slot",
        "tasks/house",
        update_mapping("check_out", 1, conditions=_CHECK_IN_CONDITION),
        "check_(in|out)",
    ),
    Fault("The story for a no books", "tasks/dentist", book_after_no, "action_book after a no"),
    Fault("A from_text mapping has no condition", "tasks/restaurant", map_any_text, "restaurant"),
    Fault(
        "A failed booking is confirmed",
        "tasks/dentist",
        confirm_regardless_of_failure,
        "action_book had succeeded",
    ),
    Fault("A rule books on any yes", "tasks/house", book_by_rule, "action_book"),
    Fault(
        "A mapping names the wrong intent",
        "bots/pt_boilerplate",
        update_mapping("nome", intent="afirmar"),
        "nome",
    ),
    Fault(
        "The rule that submits a form is missing",
        "bots/pt_boilerplate",
        delete_submission_rule,
        "exemplo_forms",
    ),
    Fault("A form omits a slot of its summary", "tasks/bus", remove_required_slot, "date"),
]


def write_faulty_bot(source_directory, directory, plant):
    """Copy the bot with all of its stories and rules in one file, and apply `plant` if given."""
    shutil.copytree(source_directory, directory, copy_function=shutil.copyfile)
    for path in (directory, *filter(Path.is_dir, directory.rglob("*"))):
        path.chmod(0o700)
    if not (directory / "config.yml").exists():
        shutil.copyfile(EXAMPLE_BOT / "config.yml", directory / "config.yml")
    data = {"version": "3.1", "stories": [], "rules": []}
    for path in (directory / "data/stories.yml", directory / "data/rules.yml"):
        if path.exists():
            data |= read_yaml_file(path)
            path.unlink()
    domain = read_yaml_file(directory / "domain.yml")
    if plant:
        plant(domain, data)
    write_yaml(domain, directory / "domain.yml")
    write_yaml(data, directory / "data/stories.yml")


def audit_directory(directory):
    """Return the content of audit.json for the bot in `directory`."""
    run_command("rasa-mtrl", "audit", ".", "--out", "out", "--no-encoder", cwd=directory)
    return json.loads((directory / "out/audit.json").read_bytes())


def list_titles(bot_path, plant=None):
    """Return the titles of the findings of high or medium severity."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory, "bot")
        write_faulty_bot(Path(os.environ["RASA_MTRL_DATA"], bot_path), directory, plant)
        findings = audit_directory(directory)["findings"]
    return [finding["title"] for finding in findings if finding["severity"] != "low"]


def main(faults=FAULTS):
    bot_paths = dict.fromkeys(fault.bot_path for fault in faults)
    original_titles = {bot_path: list_titles(bot_path) for bot_path in bot_paths}
    found_count = 0
    for fault in faults:
        matching_titles = [
            title
            for title in list_titles(fault.bot_path, fault.plant)
            if title not in original_titles[fault.bot_path]
            and re.search(fault.title_pattern, title)
        ]
        found_count += bool(matching_titles)
        print(f"{fault.description} ({fault.bot_path}): {matching_titles or 'missed'}", flush=True)
    print(f"Found {found_count} of {len(faults)} faults.")


if __name__ == "__main__":
    main()
