"""The plan of a simulation, which depends on the bot's data and not on its model."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.structures import StoryGraph

from rasa_mtrl.components.trackers.metadata import get_response_texts
from rasa_mtrl.constants import NLU_FALLBACK_INTENT
from rasa_mtrl.resources.languages import get_config_language
from rasa_mtrl.tools.migrate.config_file import Config, get_component_type
from rasa_mtrl.tools.project.action_endpoint import ActionStub
from rasa_mtrl.tools.project.examples import NluExample
from rasa_mtrl.tools.project.predictions import get_fallback_actions
from rasa_mtrl.tools.project.story_events import collect_action_effects
from rasa_mtrl.tools.simulation.cases import Case, Variation
from rasa_mtrl.tools.simulation.goals import Goal, build_goals
from rasa_mtrl.tools.simulation.messages import ExamplePool
from rasa_mtrl.tools.simulation.phrases import find_stock_intents, load_user_phrases
from rasa_mtrl.tools.simulation.slot_mappings import SlotMappingIndex
from rasa_mtrl.tools.simulation.story_paths import StoryPath, read_story_paths
from rasa_mtrl.tools.simulation.stubs import (
    create_default_stubs,
    create_stubs,
    find_judged_actions,
)
from rasa_mtrl.tools.simulation.variations import CaseGenerator
from rasa_mtrl.tools.simulation.wording import MessageWriter

MAX_CASES = 150
# A small bot repeats each case in other words, up to this many times in all.
MAX_WORDINGS = 3
# An intent that starts a story gives values only if this fraction of its examples has an entity.
MIN_ANNOTATED_FRACTION = 0.9
_PRETRAINED_EXTRACTORS = ("DucklingEntityExtractor", "SpacyEntityExtractor", "RegexEntityExtractor")


@dataclass(frozen=True)
class BotData:
    """The files of a bot, with its examples divided by whether the model was trained on them."""

    # Includes the components that cannot run on this machine.
    config: Config
    domain: Domain
    story_graph: StoryGraph
    held_out_examples: Sequence[NluExample]
    trained_examples: Sequence[NluExample]
    # False if the stories are recorded conversations, so that only the rules provide goals.
    use_stories: bool


@dataclass(frozen=True)
class SimulationPlan:
    """The cases of a bot, and all that the user needs to run them. It can be pickled."""

    cases: Sequence[Case]
    # The number of distinct cases beyond `MAX_CASES`.
    skipped_count: int
    writer: MessageWriter
    stubs: Mapping[str, ActionStub]
    # The custom actions whose runs are part of an outcome.
    judged_actions: Collection[str]
    # The actions with which the bot reports that it has not understood a message.
    fallback_actions: Collection[str]

    def remove_held_out_examples(self) -> "SimulationPlan":
        """Return this plan with a user who sends only examples that the model was trained on."""
        return replace(self, writer=replace(self.writer, pool=self.writer.pool.remove_held_out()))


def create_plan(bot: BotData) -> SimulationPlan:
    """Return at most `MAX_CASES` cases, which cover the variations and the actions evenly."""
    domain = bot.domain
    paths = read_story_paths(bot.story_graph, domain, use_stories=bot.use_stories)
    all_goals = build_goals(paths, domain)
    fallback_actions = _find_fallback_actions(bot, paths)
    writer = _create_writer(bot, paths, all_goals)
    goals = [goal for goal in all_goals if _is_reproducible(goal, writer)]
    steps = sorted(bot.story_graph.story_steps, key=lambda step: str(step.block_name))
    effects = collect_action_effects(step.events for step in steps)
    judged_actions = find_judged_actions(domain, effects)
    generator = CaseGenerator(goals, writer, judged_actions, get_response_texts(domain))
    cases = _order_cases(case for goal in goals for case in generator.iter_cases(goal))
    repetitions = (case for _ in range(MAX_WORDINGS) for case in cases)
    story_stubs = create_stubs({action: effects.get(action, ()) for action in judged_actions})
    return SimulationPlan(
        [case._replace(seed=seed) for seed, case in enumerate(islice(repetitions, MAX_CASES))],
        max(len(cases) - MAX_CASES, 0),
        writer,
        create_default_stubs(domain) | story_stubs,
        judged_actions - fallback_actions,
        fallback_actions,
    )


def _find_fallback_actions(bot: BotData, paths: Sequence[StoryPath]) -> set[str]:
    """Return the actions that answer `nlu_fallback` or end a fallback loop, and the policies'."""
    actions = get_fallback_actions(bot.config["policies"])
    for path in paths:
        if path.turns and path.turns[0].intent == NLU_FALLBACK_INTENT:
            actions.update(path.turns[0].actions)
    actions.difference_update(bot.domain.form_names)
    ending_paths = [path for path in paths if path.required_form in actions]
    return actions.union(*(path.lead.actions for path in ending_paths))


def _create_writer(
    bot: BotData, paths: Sequence[StoryPath], goals: Sequence[Goal]
) -> MessageWriter:
    language = get_config_language(bot.config)
    pool = ExamplePool(bot.held_out_examples, bot.trained_examples)
    mappings = SlotMappingIndex(bot.domain)
    stock_intents = find_stock_intents([*bot.held_out_examples, *bot.trained_examples], language)
    form_slots = {slot for slots in mappings.slots_by_form.values() for slot in slots}
    slot_entities = {
        entity
        for slot in mappings.featurized_slots - form_slots
        for entity in mappings.get_entities(slot)
    }
    branching_entities: defaultdict[str, set[str]] = defaultdict(lambda: set(slot_entities))
    for path in paths:
        for turn in path.turns:
            branching_entities[str(turn.intent)].update(
                entity["entity"] for entity in turn.entities
            )
    return MessageWriter(
        pool,
        mappings,
        load_user_phrases(language),
        stock_intents,
        _find_answer_intents(
            pool, paths, goals, stock_intents.reactions, mappings.get_value_intents()
        ),
        dict(branching_entities),
        _find_external_entities(bot, pool),
    )


def _find_answer_intents(
    pool: ExamplePool,
    paths: Sequence[StoryPath],
    goals: Sequence[Goal],
    reactions: Collection[str],
    mapped_intents: Collection[str],
) -> list[str]:
    """Return the intents that give values, `mapped_intents` and then the shortest first."""
    story_intents = {turn.intent for path in paths for turn in path.turns}
    opening_intents = {goal.turns[0].intent for goal in goals}
    mean_lengths = {}
    for intent in set(pool.intents).difference(reactions):
        messages = pool.get_messages(intent)
        annotated_fraction = sum(bool(message.values) for message in messages) / len(messages)
        if intent in opening_intents:
            is_answer = annotated_fraction >= MIN_ANNOTATED_FRACTION
        else:
            is_answer = annotated_fraction > 0 or intent not in story_intents
        if is_answer or intent in mapped_intents:
            mean_length = sum(len(message.text) for message in messages) / len(messages)
            mean_lengths[intent] = (
                intent not in mapped_intents,
                not annotated_fraction,
                mean_length,
                intent,
            )
    return sorted(mean_lengths, key=mean_lengths.__getitem__)


def _find_external_entities(bot: BotData, pool: ExamplePool) -> set[str]:
    """Return the entities without annotations that a pretrained or custom extractor can provide."""
    entities = set()
    for component in bot.config["pipeline"]:
        is_custom = "." in component["name"] and not component["name"].startswith("rasa")
        if is_custom or get_component_type(component) in _PRETRAINED_EXTRACTORS:
            entities.update(component.get("dimensions") or bot.domain.entities)
    return {entity for entity in entities if not pool.count_values([entity])}


def _is_reproducible(goal: Goal, writer: MessageWriter) -> bool:
    """Return whether messages alone can lead through `goal`.

    They cannot if it has a fallback, or a featurized slot that only custom code extracts.
    """
    mappings = writer.mappings
    return all(
        turn.intent != NLU_FALLBACK_INTENT
        and not any(
            value is not None
            and slot in mappings.featurized_slots
            and mappings.is_custom_slot(slot)
            for slot, value in turn.message_slots.items()
        )
        for turn in goal.turns
    )


def _order_cases(cases: Iterable[Case]) -> list[Case]:
    """Return `cases` with the variations interleaved, so that any prefix is a fair sample."""
    cases_by_variation: dict[Variation, list[Case]] = {variation: [] for variation in Variation}
    for case in cases:
        cases_by_variation[case.variation].append(case)
    columns = [list(_iter_novel_cases_first(cases)) for cases in cases_by_variation.values()]
    return [case for row in zip_longest(*columns) for case in row if case]


def _iter_novel_cases_first(cases: Sequence[Case]) -> Iterator[Case]:
    """Yield `cases` shuffled, beginning with those that test something that no earlier one does."""
    seen_features: set[object] = set()
    redundant_cases = []
    for case in random.Random(0).sample(cases, len(cases)):
        features: set[object]
        if case.prompt:
            turn = case.goal.turns[case.prompt.turn_index]
            features = {(turn.actions[-1], case.prompt.slot, case.subject)}
        else:
            features = {(turn.intent, turn.actions) for turn in case.goal.turns}
        if features <= seen_features:
            redundant_cases.append(case)
        else:
            seen_features |= features
            yield case
    yield from redundant_cases
