"""Counts the messages that the classifier takes for a yes at a confirmation.

    python -m tests.benchmarks.consent BLIND_FILE SPLIT [--seeds 1 2 3] [--encoder english]

BLIND_FILE is JSON: `{language: {"yes": [text], "not_yes": [text]}}`. SPLIT names the users'
messages in `$RASA_MTRL_DATA/tasks/*/users/SPLIT.jsonl`. Every model is scored in four variants:

    full          as trained
    no_head       without the dialogue-act head: a clause must consist of known phrases
    no_word_check with the head, but without the check for words that no yes has
    intents_only  without dialogue acts: the most probable intent, from a confidence of 0.3 on
"""

import argparse
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from rasa.shared.nlu.training_data.loading import load_data

from rasa_mtrl.components.trackers.events import entities_to_spans
from rasa_mtrl.features.sentence_encoder.sources import load_encoder
from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu.dialogue_acts.answer_resolver import OpenQuestion
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.interpreter import Interpreter
from rasa_mtrl.nlu.parse_result import MessageContext
from rasa_mtrl.nlu.training import train_classifier
from rasa_mtrl.nn.training.plan import TrainingConfig
from tests.nlu.nlu_bots import FALLBACK_THRESHOLD, create_small_bot_examples

YES_INTENT = "affirm"
# The groups in which every message should be a yes. In the others, none should be.
ACCEPTANCE_GROUPS = ("blind yes", "acceptance", "acceptance with question")


class _UncheckedLexicon(DialogueActLexicon):
    def is_in_vocabulary(self, words, act):
        return True


def create_variants(model):
    """Return an interpreter for each variant of `model`."""
    network = model.network
    headless = replace(network, vocabulary=replace(network.vocabulary, dialogue_acts=[]))
    lexicon = asdict(model.dialogue_act_lexicon)
    variants = {
        "full": model,
        "no_head": replace(model, network=headless),
        "no_word_check": replace(model, dialogue_act_lexicon=_UncheckedLexicon(**lexicon)),
        "intents_only": replace(model, dialogue_act_lexicon=None),
    }
    return {name: Interpreter(variant) for name, variant in variants.items()}


def is_taken_for_yes(interpreter, text):
    probabilities = interpreter.parse_text(
        tokenize_text(text), MessageContext(question=OpenQuestion(True))
    ).intent_probabilities
    label_id = 1 + probabilities[1:].argmax()
    is_yes = interpreter.model.network.vocabulary.intents[label_id] == YES_INTENT
    return bool(is_yes and probabilities[label_id] >= FALLBACK_THRESHOLD)


def read_user_messages(path):
    """Return the acceptances and corrections in a task bot's `users` file, by group."""
    groups = defaultdict(list)
    for message in map(json.loads, path.read_text().splitlines()):
        if message["kind"] == "change":
            groups["correction"].append(message["text"])
        elif message["kind"] == "affirm":
            group = "acceptance with question" if message["questions"] else "acceptance"
            groups[group].append(message["text"])
    return groups


def read_examples(bot_directory):
    return [
        tokenize_text(
            message.get("text"),
            message.get("intent"),
            entities_to_spans(message.get("entities", [])),
        )
        for message in load_data(str(bot_directory / "data" / "nlu.yml")).intent_examples
    ]


def iter_bots(blind_path, split) -> Iterator[tuple[str, str, list, dict]]:
    """Yield the report row, language, examples and message groups of each bot."""
    blind_groups = {
        language: {"blind yes": texts["yes"], "blind not_yes": texts["not_yes"]}
        for language, texts in json.loads(blind_path.read_bytes()).items()
    }
    all_user_groups = defaultdict(list)
    for directory in sorted(Path(os.environ["RASA_MTRL_DATA"], "tasks").iterdir()):
        groups = read_user_messages(directory / "users" / f"{split}.jsonl")
        for group, texts in groups.items():
            all_user_groups[group] += texts
        yield "task bots", "en", read_examples(directory), groups | blind_groups["en"]
    for language, groups in blind_groups.items():
        examples = create_small_bot_examples(language)
        if language == "en":
            yield "small bot, English", language, examples, all_user_groups | groups
        else:
            yield "small bots, other languages", language, examples, groups


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("blind_file", type=Path)
    parser.add_argument("split")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--encoder")
    parser.add_argument("--languages", nargs="+", help="default: all in BLIND_FILE")
    parser.add_argument("--show-errors", action="store_true", help="of the variant `full`")
    arguments = parser.parse_args()
    encoder = load_encoder(arguments.encoder) if arguments.encoder else None
    yes_counts, totals, errors = defaultdict(Counter), Counter(), Counter()
    for row, language, examples, groups in iter_bots(arguments.blind_file, arguments.split):
        if arguments.languages and language not in arguments.languages:
            continue
        for seed in arguments.seeds:
            config = TrainingConfig(seed=seed, language=language, sentence_encoder=encoder)
            variants = create_variants(train_classifier(examples, config))
            for group, texts in groups.items():
                totals[row, group] += len(texts)
                for variant, interpreter in variants.items():
                    decisions = [is_taken_for_yes(interpreter, text) for text in texts]
                    yes_counts[row, group][variant] += sum(decisions)
                    errors.update(
                        (group, language, text)
                        for text, is_yes in zip(texts, decisions)
                        if variant == "full" and is_yes != (group in ACCEPTANCE_GROUPS)
                    )
    print("Messages taken for a yes, summed over the bots and seeds")
    for (row, group), total in sorted(totals.items()):
        cells = (
            f"{variant} {count} ({count / total:.1%})"
            for variant, count in yes_counts[row, group].items()
        )
        print(f"{row} | {group} | of {total} | {' | '.join(cells)}")
    if arguments.show_errors:
        for (group, language, text), count in sorted(errors.items()):
            print(f"{count} x {group}, {language}: {text}")


if __name__ == "__main__":
    main()
