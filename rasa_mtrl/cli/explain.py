"""`rasa-mtrl explain`: write a page that explains a bot's predictions."""

import argparse
from pathlib import Path

from rasa_mtrl.cli.log_settings import silence_rasa_logging
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.project.directory import enter_bot_directory

DEFAULT_PAGE_NAME = "explain.html"


def register_parser(subparsers: argparse._SubParsersAction) -> None:
    """Add the `explain` subcommand to `subparsers`."""
    summary = "write a page that explains a bot's actions turn by turn, or the parse of a message"
    parser = subparsers.add_parser("explain", help=summary, description=summary)
    input_group = parser.add_mutually_exclusive_group(required=True)
    input_group.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="test stories, a tracker's JSON, or a conversation ID",
    )
    input_group.add_argument("--text", metavar="MESSAGE", help="explain the parse of this message")
    add_argument = parser.add_argument
    add_argument(
        "--model", type=Path, default="models", help="a model or a directory (default: models)"
    )
    add_argument(
        "--endpoints",
        type=Path,
        metavar="FILE",
        help="read the conversation SOURCE from the tracker store in this file",
    )
    add_argument(
        "--data", type=Path, default="data", metavar="PATH", help="for --text (default: data)"
    )
    add_argument(
        "--out",
        type=Path,
        default=DEFAULT_PAGE_NAME,
        metavar="FILE",
        help=f"default: {DEFAULT_PAGE_NAME}",
    )
    parser.set_defaults(run_command=run_command)


def run_command(options: argparse.Namespace) -> None:
    """Write the page and print its summary."""
    page_path = options.out / DEFAULT_PAGE_NAME if options.out.is_dir() else options.out
    if page_path.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"--out={page_path} would be overwritten with a web page. "
            "Pass a file name ending in .html."
        )
    silence_rasa_logging()
    with enter_bot_directory(Path()):
        if options.text is None:
            page, summary = _explain_conversations(options)
        else:
            page, summary = _explain_message(options)
    page_path.parent.mkdir(parents=True, exist_ok=True)
    page_path.write_text(page, encoding="utf-8", errors="replace")
    print(f"{summary}\nWrote {page_path}.")


def _explain_conversations(options: argparse.Namespace) -> tuple[str, str]:
    """Return the HTML page and the summary for the conversations in `options.source`."""
    from rasa_mtrl.tools.explain.conversation_explainer import explain_conversations
    from rasa_mtrl.tools.explain.conversations import load_stored_conversation, read_conversations
    from rasa_mtrl.tools.explain.report import get_conversation_totals, render_conversations_page
    from rasa_mtrl.tools.explain.trained_bot import TrainedBot

    bot = TrainedBot(options.model)
    if options.endpoints:
        conversations = [load_stored_conversation(options.source, options.endpoints, bot.domain)]
    else:
        conversations = read_conversations(Path(options.source), bot.domain)
    explanation = explain_conversations(bot, conversations)
    if not explanation["conversations"]:
        raise InputError(
            f"{options.source} contains no story or conversation, so there is nothing to explain."
        )
    totals = [f"{count:,} {label}" for count, label, _ in get_conversation_totals(explanation)]
    page = render_conversations_page(explanation, bot.processor.report_metadata)
    return page, f"{', '.join(totals)}."


def _explain_message(options: argparse.Namespace) -> tuple[str, str]:
    """Return the HTML page and the summary for the message `options.text`."""
    from rasa_mtrl.tools.explain.message_explainer import explain_message
    from rasa_mtrl.tools.explain.report import format_message_summary, render_message_page
    from rasa_mtrl.tools.project.processor import PartialProcessor

    processor = PartialProcessor(options.model, "nlu")
    explanation = explain_message(processor, options.text, options.data)
    page = render_message_page(explanation, processor.report_metadata)
    return page, f"{format_message_summary(explanation)}\n"
