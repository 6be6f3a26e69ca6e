"""The number of expensive operations in the audit of a bot with many custom actions."""

import json
from unittest.mock import Mock

from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.cli import main
from rasa_mtrl.policy.action_mask.mask import ActionMask
from rasa_mtrl.tools.audit.stories.guard_checks import MAX_TRIALS
from tests.bots import POLICY, write_bot

TOPICS = range(2 * MAX_TRIALS)


def test_audit_finds_every_guarded_action_with_a_bounded_number_of_compilations(
    tmp_path, monkeypatch
):
    stories = {
        f"topic {topic}": [
            f"/search_{topic}",
            f"utter_{topic}",
            f"/sort_{topic}",
            f"action_{topic}",
        ]
        for topic in TOPICS
    }
    actions = [f"action_{topic}" for topic in TOPICS]
    domain = {"actions": actions, "responses": {"utter_default": [{"text": "Sorry."}]}}
    domain["responses"] |= {f"utter_{topic}": [{"text": "Found."}] for topic in TOPICS}
    policies = [{"name": "RulePolicy"}, POLICY]
    bot_directory = write_bot(tmp_path / "bot", stories, policies=policies, domain=domain)
    compile_mask = Mock(wraps=ActionMask.from_stories)
    compute_fingerprint = Mock(return_value="")
    monkeypatch.setattr(ActionMask, "from_stories", compile_mask)
    monkeypatch.setattr(DialogueStateTracker, "fingerprint", compute_fingerprint)

    assert main(["audit", str(bot_directory), "--out", str(tmp_path), "--no-encoder"]) == 0

    findings = json.loads((tmp_path / "audit.json").read_bytes())["findings"]
    fixes = [finding["fix"] for finding in findings if finding["kind"] == "guarded_action"]
    assert sorted(fix.split("`")[1] for fix in fixes) == sorted(
        f"harmless_actions: [{action}]" for action in actions
    )
    # The training of the policy compiles the mask once.
    assert compile_mask.call_count == 1 + MAX_TRIALS
    compute_fingerprint.assert_not_called()
