"""Attribute MTRLPolicy's predictions to turns and words, and align them with the page's turns.

The page shows every turn of a conversation. The policy's input omits the turns that only rules
handled and those that a restart or a fallback removed, so the two are aligned through their events.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from rasa.shared.core.constants import ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.events import ActionExecuted, Event, UserUttered

from rasa_mtrl.components.trackers.repair_events import collapse_reruns
from rasa_mtrl.dialogue import Dialogue, Turn
from rasa_mtrl.policy.model import get_top_probabilities
from rasa_mtrl.policy.predictor import ActionPredictor
from rasa_mtrl.policy.windows import split_into_windows
from rasa_mtrl.tools.explain.influence import (
    MAX_WINDOW_ACTIONS,
    MIN_REPORTED_SCORE,
    compute_turn_influence,
    compute_word_influence,
    parse_with_policy_heads,
    split_into_segments,
)
from rasa_mtrl.tools.explain.replay import iter_tracker_snapshots
from rasa_mtrl.tools.explain.trained_bot import TrainedBot

# The JSON object of one turn, as static/turns.js reads it.
TurnExplanation = dict[str, Any]

# The length of each ranking in the explanation of a turn.
RANKING_LENGTH = 3


def iter_attributions(
    bot: TrainedBot,
    events: list[Event],
    page_index_by_event_id: Mapping[int, int],
    substitution_count: int,
) -> Iterator[tuple[int, TurnExplanation]]:
    """Yield the page index and the attribution fields of each turn in the policy's input.

    `page_index_by_event_id` is keyed by `id(event)`, and by `id(None)` for the action that follows
    the end of the conversation.
    """
    explained_indices: set[int] = set()
    for tracker in iter_tracker_snapshots(events, bot.domain):
        dialogue = bot.tracker_reader.read_tracker(tracker)
        applied_events = collapse_reruns(tracker.applied_events(), bot.domain.forms)
        page_index_by_turn_id = {
            id(turn): page_index_by_event_id.get(id(event))
            for turn, event in _align_turns_with_events(dialogue, applied_events)
        }
        # The last turn is the pending action, which is shown only at the end of the conversation.
        if len(tracker.events) == len(events):
            page_index_by_turn_id[id(dialogue.turns[-1])] = page_index_by_event_id.get(id(None))

        for window, source_turns in _iter_windows(dialogue):
            page_indices = [page_index_by_turn_id.get(id(turn)) for turn in source_turns]
            new_indices = {index for index in page_indices if index is not None} - explained_indices
            if new_indices:
                yield from _iter_window_attributions(
                    bot.predictor, window, page_indices, new_indices, substitution_count
                )
            explained_indices |= new_indices


def _align_turns_with_events(
    dialogue: Dialogue, applied_events: Sequence[Event]
) -> Iterator[tuple[Turn, Event]]:
    """Pair each turn with its event. Of consecutive user messages, only the last has a turn."""
    turn_events: list[Event] = []
    for event in applied_events:
        if isinstance(event, UserUttered):
            if turn_events and isinstance(turn_events[-1], UserUttered):
                turn_events.pop()
            turn_events.append(event)
        elif isinstance(event, ActionExecuted) and event.action_name != ACTION_UNLIKELY_INTENT_NAME:
            turn_events.append(event)
    all_turns = []
    for turn in dialogue.turns:
        all_turns += [*turn.rule_turns, turn]
    # The reader drops the oldest events of a long tracker. The last turn has no event yet.
    return zip(reversed(all_turns[:-1]), reversed(turn_events))


def _iter_windows(dialogue: Dialogue) -> Iterator[tuple[Dialogue, list[Turn]]]:
    """Yield each window with the corresponding turns of `dialogue`.

    The context turns at the start of a window are copies, so it is located by its last turn.
    """
    index_by_turn_id = {id(turn): index for index, turn in enumerate(dialogue.turns)}
    for window in split_into_windows(dialogue, MAX_WINDOW_ACTIONS):
        end = index_by_turn_id[id(window.turns[-1])] + 1
        yield window, dialogue.turns[end - len(window.turns) : end]


def _iter_window_attributions(
    predictor: ActionPredictor,
    window: Dialogue,
    page_indices: list[int | None],
    new_indices: set[int],
    substitution_count: int,
) -> Iterator[tuple[int, TurnExplanation]]:
    """Yield the attributions of those turns of `window` whose page index is in `new_indices`."""
    action_probabilities = predictor.predict_all([window]).action_probabilities
    influence_rows = iter(
        compute_turn_influence(predictor, window, action_probabilities, substitution_count)
    )
    has_text_encoder = bool(predictor.model.network.vocabulary.text_features)
    for turn_index, (turn, page_index) in enumerate(zip(window.turns, page_indices)):
        influences = None if turn.is_user else next(influence_rows)
        if page_index is None or page_index not in new_indices:
            continue
        if influences is not None:
            influential_turns = _rank_turns(influences, page_indices)
            yield page_index, {"influential_turns": influential_turns, "text": turn.text or ""}
        elif turn.text and has_text_encoder:
            yield page_index, _explain_user_turn(predictor, window, turn_index)


def _rank_turns(influences: np.ndarray, page_indices: list[int | None]) -> list[tuple[int, float]]:
    """Return the page index and the influence of the most influential turns."""
    ranking = []
    for index in (-influences).argsort(kind="stable")[:RANKING_LENGTH]:
        page_index = page_indices[index]
        if page_index is not None and influences[index] > MIN_REPORTED_SCORE:
            ranking.append((page_index, round(float(influences[index]), 3)))
    return ranking


def _explain_user_turn(
    predictor: ActionPredictor, dialogue: Dialogue, turn_index: int
) -> TurnExplanation:
    """Return the word influences, and the output of the policy's intent and entity heads."""
    turn = dialogue.turns[turn_index]
    text = turn.text or ""
    network = predictor.model.network
    (result,) = parse_with_policy_heads(predictor, [text])
    intents = []
    if network.architecture.intent_loss_weight:
        top_intents = get_top_probabilities(
            network.vocabulary.intents, result.intent_probabilities, RANKING_LENGTH
        )
        intents = [(name, round(probability, 3)) for name, probability in top_intents.items()]
    entities = [
        (":".join(filter(None, (span.entity, span.role, span.group))), text[span.start : span.end])
        for span, _ in result.entities
    ]
    word_influences = compute_word_influence(predictor, dialogue, turn_index)
    return {
        "is_text_encoded": predictor.should_encode_text(turn),
        "policy_intents": intents,
        "policy_entities": entities,
        "segments": split_into_segments(text, word_influences),
    }
