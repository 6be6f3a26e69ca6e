"""The simulated conversations of a comparison, whose plan is the same for every system."""

import pickle
from pathlib import Path

from rasa.core.processor import MessageProcessor
from rasa.engine.runner.interface import GraphRunner
from rasa.engine.storage.storage import ModelMetadata

from rasa_mtrl.tools.compare.records import SUCCESS_LABEL, Record
from rasa_mtrl.tools.compare.workspace import Workspace
from rasa_mtrl.tools.migrate.config_file import Config
from rasa_mtrl.tools.project.conversation_driver import BotEndpoints, ConversationDriver
from rasa_mtrl.tools.project.examples import convert_examples
from rasa_mtrl.tools.simulation.cases import CaseResult
from rasa_mtrl.tools.simulation.plan import BotData, create_plan
from rasa_mtrl.tools.simulation.user import iter_case_results

_PLAN_PATH = "simulation_plan.pickle"


class _PreloadedDriver(ConversationDriver):
    """Shares the graph of `processor`, because loading TED and DIET again takes up to a minute."""

    def __init__(self, processor: MessageProcessor) -> None:
        self._loaded_model = (
            processor.model_filename,
            processor.model_metadata,
            processor.graph_runner,
        )
        super().__init__(processor.model_path, BotEndpoints())

    def _load_model(self, path: str | Path) -> tuple[str, ModelMetadata, GraphRunner]:
        return self._loaded_model


def write_simulation_plan(workspace: Workspace, bot_config: Config) -> None:
    """Set `workspace.simulation_plan_path`, if the bot has test examples and a goal to pursue.

    The data must already be split. `bot_config` includes the components that are excluded.
    """
    if not (workspace.test_examples_path and bot_config["policies"]):
        return
    importer = workspace.create_importer(workspace.data_path)
    nlu_data = importer.importer.get_nlu_data()
    test_data = workspace.create_importer(workspace.test_examples_path).importer.get_nlu_data()
    bot_data = BotData(
        bot_config,
        importer.get_domain(),
        importer.get_stories(),
        convert_examples(test_data.intent_examples, nlu_data.entity_synonyms),
        convert_examples(nlu_data.intent_examples, nlu_data.entity_synonyms),
        use_stories=workspace.probes_path is not None,
    )
    plan = create_plan(bot_data)
    if plan.cases:
        (workspace.root / _PLAN_PATH).write_bytes(pickle.dumps(plan))
        workspace.simulation_plan_path = _PLAN_PATH


def score_conversations(processor: MessageProcessor, plan_path: str) -> list[Record]:
    """Return a record of each conversation of the plan that `write_simulation_plan` wrote."""
    plan = pickle.loads(Path(plan_path).read_bytes())
    driver = _PreloadedDriver(processor)
    return list(map(_create_record, iter_case_results(driver, plan, plan.cases)))


def _create_record(result: CaseResult) -> Record:
    case, failure = result.case, result.failure
    return {
        "story": case.goal.name,
        "location": f"{case.goal.name}, {case.variation.value}",
        "variation": case.variation.value,
        "text": result.format_transcript(),
        "ending": result.format_ending(),
        "expected": SUCCESS_LABEL,
        "predicted": failure.description if failure else SUCCESS_LABEL,
        "cause": [failure.type.value, failure.subject] if failure else None,
        "is_harmful": bool(failure and failure.type.is_harmful),
    }
