"""The bots and comparisons that the benchmark's parts share, cached in the output directory."""

import shutil
from pathlib import Path

import rasa
from rasa.shared.nlu.training_data.loading import load_data
from rasa.shared.utils.io import write_yaml

from rasa_mtrl.tools.compare.runner import ComparisonConfig, run_comparison
from rasa_mtrl.tools.evaluation.optional_encoder import EncoderMode
from rasa_mtrl.tools.evaluation.result_cache import read_json
from tests.benchmarks.flights import write_flights_bot
from tests.bots import EXAMPLE_BOT, run_command

BUNDLED_BOTS = {
    "example_bot": EXAMPLE_BOT,
    "init": Path(rasa.__file__).parent / "cli/initial_project",
}
# The subdirectories of the data directory that hold Rasa projects.
BOT_COLLECTIONS = ("bots", "nlu", "other_bots", "tasks")
# Each flight bot uses every n-th dialogue of the corpus.
FLIGHTS_STRIDES = {"flights_small": 17, "flights_large": 1}


class Workspace:
    def __init__(self, data_directory, output_directory):
        self.data_directory = data_directory
        self.output_directory = output_directory
        self.dstc2_path = data_directory / "corpora/dstc2-slim.tar.gz"
        output_directory.mkdir(parents=True, exist_ok=True)

    def prepare_bot(self, bot_name):
        """Return the directory of a bot, which is created atomically on first use."""
        bot_directory = self.output_directory / "bots" / bot_name
        if not bot_directory.exists():
            staging_directory = bot_directory.with_name("staging")
            shutil.rmtree(staging_directory, ignore_errors=True)
            staging_directory.parent.mkdir(parents=True, exist_ok=True)
            self._create_bot(bot_name, staging_directory)
            staging_directory.rename(bot_directory)
        return bot_directory

    def get_comparison_directory(self, comparison_name):
        return self.output_directory / "comparisons" / comparison_name

    def compare(self, comparison_name, bot_name, rasa_config, **options):
        """Return the results of a comparison, which runs on first use.

        If `rasa_config` is None, the bot's config.yml is used. `options` go to ComparisonConfig.
        """
        comparison_directory = self.get_comparison_directory(comparison_name)
        results_path = comparison_directory / "results.json"
        if not results_path.exists():
            config_path = None
            if rasa_config:
                config_path = self.output_directory / f"{comparison_name}.yml"
                write_yaml({"recipe": "default.v1", **rasa_config}, config_path)
            bot_directory = self.prepare_bot(bot_name)
            options.setdefault("encoder_mode", EncoderMode.DOWNLOAD)
            run_comparison(
                ComparisonConfig(bot_directory, comparison_directory, config_path, **options)
            )
        return read_json(results_path)

    def _create_bot(self, bot_name, directory):
        if bot_name in FLIGHTS_STRIDES:
            archive_path = self.data_directory / "corpora/sgd-flights.tar.gz"
            write_flights_bot(archive_path, directory, FLIGHTS_STRIDES[bot_name])
        elif bot_name == "dstc2":
            arguments = ["convert", "dstc2", self.dstc2_path, "--out", directory]
            run_command("rasa-mtrl", *arguments, cwd=self.output_directory)
        else:
            _copy_bot(self._find_bot(bot_name), directory)
        if not (directory / "domain.yml").exists():
            nlu_data = load_data(str(directory / "data/nlu.yml"))
            domain = {"intents": sorted(nlu_data.intents), "entities": sorted(nlu_data.entities)}
            write_yaml(domain, directory / "domain.yml")

    def _find_bot(self, bot_name):
        if bot_name in BUNDLED_BOTS:
            return BUNDLED_BOTS[bot_name]
        for collection in BOT_COLLECTIONS:
            if (self.data_directory / collection / bot_name).exists():
                return self.data_directory / collection / bot_name
        raise FileNotFoundError(
            f"{self.data_directory} has no bot '{bot_name}' in any of {BOT_COLLECTIONS}."
        )


def _copy_bot(source_directory, destination_directory):
    """Copy a bot without its generated files. The copy is writable even if the source is not."""
    ignore = shutil.ignore_patterns("models", "results", ".*", "__pycache__")
    shutil.copytree(
        source_directory, destination_directory, ignore=ignore, copy_function=shutil.copyfile
    )
    for directory in (
        destination_directory,
        *filter(Path.is_dir, destination_directory.rglob("*")),
    ):
        directory.chmod(0o755)
