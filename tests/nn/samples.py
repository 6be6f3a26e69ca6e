"""Synthetic dialogues that have labels for all four heads."""

import random

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Span, Turn

DISHES = ("soup", "noodles", "baked apples", "flatbread")


def create_dialogue(seed, exchange_count=3):
    """Return a dialogue in which each user message orders a dish or requests the bill."""
    rng = random.Random(seed)
    turns = [Turn(SYSTEM, ACTION_LISTEN)]
    state = ()
    for _ in range(exchange_count):
        dish = rng.choice(DISHES)
        if rng.random() < 0.5:
            spans = (Span(7, 7 + len(dish), "dish"),)
            state = (("dish", (1.0,)),)
            turns.append(Turn(USER, "order", f"i want {dish}", spans=spans, entities=("dish",)))
            turns.append(Turn(SYSTEM, "confirm", f"one {dish} coming up", state=state))
        else:
            turns.append(Turn(USER, "ask_bill", rng.choice(["the bill please", "what do i owe"])))
            turns.append(Turn(SYSTEM, "bill" if state else "nothing_owed", "here", state=state))
        turns.append(Turn(SYSTEM, ACTION_LISTEN, state=state))
    return Dialogue(f"meal {seed}", turns)


def create_dialogues(count):
    """Return `count` dialogues of one to four exchanges."""
    return [create_dialogue(index, 1 + index % 4) for index in range(count)]
