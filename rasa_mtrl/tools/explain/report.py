"""Present explanations as HTML pages and as terminal text."""

from collections.abc import Mapping
from typing import Any

from rasa_mtrl.constants import NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue import SYSTEM
from rasa_mtrl.tools.explain.message_explainer import MESSAGE_RANKING_LENGTH, MessageExplanation
from rasa_mtrl.tools.explain.variants import compute_variant_keys
from rasa_mtrl.tools.reporting.rendering import render_page

_EMPTY_RANKING_TEXT = "No significant result."


def get_conversation_totals(explanation: dict[str, Any]) -> list[tuple[int, str, str]]:
    """Return the (count, label, CSS class) of each total of an `explain_conversations` result."""
    conversations = explanation["conversations"]
    actions = [
        turn
        for conversation in conversations
        for turn in conversation["turns"]
        if turn["speaker"] == SYSTEM
    ]
    failed_count = sum(
        any(turn.get("is_mismatch") for turn in conversation["turns"])
        for conversation in conversations
    )
    mismatch_count = sum(turn["is_mismatch"] for turn in actions)
    # A real conversation has no expected actions, only those of the model that was deployed.
    has_real_conversation = any(conversation["is_real"] for conversation in conversations)
    mismatch_label = "changed" if has_real_conversation else "wrong"
    return [
        (len(conversations), "conversation" if len(conversations) == 1 else "conversations", ""),
        (failed_count, f"with a {mismatch_label} action", "high"),
        (mismatch_count, f"{mismatch_label} of {len(actions):,} actions", "high"),
        (sum(turn["is_fallback"] for turn in actions), "fell back", "medium"),
    ]


def render_conversations_page(explanation: dict[str, Any], metadata: Mapping[str, str]) -> str:
    """Return the page of an `explain_conversations` result, with `metadata` in its header.

    The page's script renders one conversation at a time, so a large page opens quickly.
    """
    variant_keys = compute_variant_keys(explanation["conversations"])
    return render_page(
        "explain/templates/conversations.html",
        command="explain",
        title="Action predictions by turn",
        metadata=metadata,
        totals=get_conversation_totals(explanation),
        explanation=explanation | {"variant_keys": variant_keys},
    )


def render_message_page(explanation: MessageExplanation, metadata: Mapping[str, str]) -> str:
    """Return the page of an explained message, with `metadata` in its header."""
    return render_page(
        "explain/templates/message.html",
        command="explain",
        title="Intent prediction for a message",
        metadata=metadata,
        segments=explanation.segments,
        parse_summary=_format_parse(explanation),
        rankings=_build_rankings(explanation),
        empty_ranking_text=_EMPTY_RANKING_TEXT,
    )


def format_message_summary(explanation: MessageExplanation) -> str:
    """Return the explanation of a message as plain text."""
    lines = [_format_parse(explanation)]
    for title, ranking in _build_rankings(explanation).items():
        lines += ["", f"{title}:"]
        if ranking:
            lines += [f"  {score:4.0%}  {name}" for name, score in ranking]
        else:
            lines.append(f"  {_EMPTY_RANKING_TEXT}")
    return "\n".join(lines)


def _format_parse(explanation: MessageExplanation) -> str:
    sentences = [_format_intent(explanation)]
    if explanation.dialogue_act:
        act, confidence = explanation.dialogue_act
        sentences.append(f"The dialogue act is {act} at {confidence:.0%}.")
    sentences += [f"{entity} is {value}." for entity, value in explanation.entities]
    return " ".join(sentences)


def _format_intent(explanation: MessageExplanation) -> str:
    is_fallback = explanation.intent == NLU_FALLBACK_INTENT
    if not explanation.intent_ranking:
        outcome = "falls back" if is_fallback else f"uses {explanation.intent}"
        return f"Every intent has a confidence near 0, and the bot {outcome}."
    if is_fallback and explanation.top_intent != NLU_FALLBACK_INTENT:
        if explanation.dialogue_act:
            # The classifier also rejects a confident yes intent for an unclear yes.
            return (
                f"The bot falls back, because the message is not clearly {explanation.top_intent}."
            )
        return (
            "The bot falls back, because the confidence of the top intent, "
            f"{explanation.top_intent}, is too low."
        )
    return f"The intent is {explanation.response_key or explanation.intent}."


def _build_rankings(explanation: MessageExplanation) -> dict[str, list[tuple[str, float]]]:
    """Return the (name, score) pairs of each ranking, keyed by its title."""
    words = [(word, influence) for word, influence in explanation.segments if influence]
    words.sort(key=lambda segment: -segment[1])
    return {
        "Top intents": explanation.intent_ranking,
        "Most influential words": words[:MESSAGE_RANKING_LENGTH],
        "Nearest training examples": [
            (f'"{example.text}" ({example.intent}), {example.location}', example.similarity)
            for example in explanation.similar_examples
        ],
    }
