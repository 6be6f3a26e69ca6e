"""Run simulated DSTC2 users against a converted bot, and measure task success.

    python -m tests.benchmarks.dstc2_simulation CORPUS BOT [--split dev] [--show 5]

The user and the evaluation see only the text of the bot's replies. They know the restaurants from
the corpus, not from the bot's table.
"""

import argparse
import asyncio
import json
import random
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rasa.core.agent import Agent

from rasa_mtrl.cli.log_settings import silence_rasa_logging
from rasa_mtrl.corpora import read_dstc2
from rasa_mtrl.corpora.source import find_files
from tests.benchmarks.dstc2_user import (
    SUCCESS_OUTCOMES,
    Outcome,
    RestaurantDatabase,
    SimulatedUser,
    UserGoal,
    UtteranceSampler,
)

MAX_TURNS = 20


class DialogueResult(NamedTuple):
    """`transcript` alternates between user messages and bot replies."""

    goal: UserGoal
    outcome: Outcome
    false_replies: list[str]
    transcript: list[str]

    @property
    def is_success(self):
        return self.outcome in SUCCESS_OUTCOMES


def simulate_dialogues(corpus_path, agent, split="test", dialogue_count=500, seed=0):
    """Return a DialogueResult for each of `dialogue_count` goals, sampled from `split`."""
    dialogues = read_dstc2(corpus_path)
    split_dialogues = [dialogue for dialogue in dialogues if dialogue.split == split]
    rng = random.Random(seed)
    database = RestaurantDatabase(dialogues)
    sampler = UtteranceSampler(split_dialogues, rng)
    goals = _read_goals(corpus_path, [dialogue.name for dialogue in split_dialogues])
    results = []
    for index, goal in enumerate(rng.sample(goals, dialogue_count)):
        user = SimulatedUser(goal, database, sampler)
        results.append(asyncio.run(_run_dialogue(agent, user, database, sender_id=str(index))))
    return results


def count_replies(results):
    """Return the number of bot replies in `results`, and the number of false ones."""
    reply_count = sum(len(result.transcript) // 2 for result in results)
    return reply_count, sum(len(result.false_replies) for result in results)


def _read_goals(corpus_path, session_ids):
    files = find_files(corpus_path, "dstc2", lambda name: name == "label.json")
    labels = (json.loads(file.content) for file in files)
    goals_by_session = {label["session-id"]: label["task-information"]["goal"] for label in labels}
    goals = []
    for session_id in sorted(session_ids):
        goal = goals_by_session[session_id]
        food_match = re.search(r"serve ([\w ]+) food\. If there is no such", goal["text"])
        goals.append(
            UserGoal(
                constraints=dict(goal["constraints"]),
                requested_attributes=goal["request-slots"],
                initial_food=food_match[1] if food_match else None,
                rejects_first_offer="Don't go for the first" in goal["text"],
            )
        )
    return goals


async def _run_dialogue(agent, user, database, sender_id):
    transcript, false_replies = [], []

    async def send_message(text):
        responses = await agent.handle_text(text, sender_id=sender_id)
        reply = " ".join(response["text"] for response in responses)
        transcript.extend([f"> {text}", reply])
        user_text = " ".join(transcript[::2])
        if database.is_false_reply(reply, user.informed_constraints, user.offered_names, user_text):
            false_replies.append(reply)
        return reply

    message = user.generate_opening()
    while message and len(transcript) < 2 * MAX_TURNS:
        message = user.generate_message(await send_message(message))
    final_reply = await send_message(user.generate_goodbye())
    if message:
        outcome = Outcome.TURN_LIMIT_REACHED
    elif "Goodbye" not in final_reply:
        outcome = Outcome.NO_GOODBYE
    else:
        outcome = user.get_outcome()
    return DialogueResult(user.goal, outcome, false_replies, transcript)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("bot", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--show", type=int, default=0, help="number of failed dialogues to print")
    options = parser.parse_args()
    silence_rasa_logging()
    results = simulate_dialogues(options.corpus, Agent.load(options.bot / "models"), options.split)
    failures = [result for result in results if not result.is_success or result.false_replies]
    # False replies come first, and failures that the corpus is responsible for come last.
    failures.sort(
        key=lambda result: (
            not result.false_replies,
            result.outcome is Outcome.ATTRIBUTE_NOT_IN_CORPUS,
        )
    )
    for result in failures[: options.show]:
        print(result.goal, result.outcome.name, f"false replies: {result.false_replies}", sep="\n")
        print(*result.transcript, "", sep="\n")
    print(dict(Counter(result.outcome.name for result in results)))
    reply_count, false_reply_count = count_replies(results)
    print(f"{false_reply_count} of {reply_count} replies were false.")


if __name__ == "__main__":
    main()
