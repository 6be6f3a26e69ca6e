"""Write an `explain` page for each failed test case."""

from collections.abc import Sequence
from pathlib import Path

from rasa_mtrl.atomic_files import write_file_atomically
from rasa_mtrl.components.policy import MTRLPolicy
from rasa_mtrl.dialogue import USER
from rasa_mtrl.tools.conversation_tests.runner import CaseResult
from rasa_mtrl.tools.explain.conversation_explainer import explain_conversations
from rasa_mtrl.tools.explain.conversations import Conversation
from rasa_mtrl.tools.explain.report import render_conversations_page
from rasa_mtrl.tools.explain.trained_bot import TrainedBot
from rasa_mtrl.tools.project.conversation_driver import ConversationDriver
from rasa_mtrl.tools.project.predictions import find_components

# This bounds the run time when one fault, such as a stopped action server, fails every test case.
MAX_PAGE_COUNT = 20


def write_explanation_pages(
    driver: ConversationDriver, failures: Sequence[CaseResult], output_directory: Path
) -> None:
    """Replace the pages of the previous run, and set the `explanation_url` of `failures`.

    A model without a trained MTRLPolicy gets no pages.
    """
    paths = [output_directory / f"failure-{index + 1}.html" for index in range(MAX_PAGE_COUNT)]
    for path in paths:
        path.unlink(missing_ok=True)
    policies = find_components(driver, MTRLPolicy).values()
    if not (failures and any(policy.artifact for policy in policies)):
        return
    output_directory.mkdir(parents=True, exist_ok=True)
    bot = TrainedBot(driver.model_path)
    for result, path in zip(failures, paths):
        conversation = Conversation(result.case.name, result.events, is_real=True)
        explanation = explain_conversations(bot, [conversation])
        if not explanation["conversations"]:
            continue
        metadata = driver.report_metadata | {"Test": str(result.mismatches[0].location)}
        write_file_atomically(path, render_conversations_page(explanation, metadata))
        turns = explanation["conversations"][0]["turns"]
        user_numbers = [number for number, turn in enumerate(turns, 1) if turn["speaker"] == USER]
        # The page opens at the first action after the last message.
        turn_number = min(max(user_numbers, default=0) + 1, len(turns))
        result.explanation_url = f"{path.resolve().as_uri()}#turn={turn_number}"
