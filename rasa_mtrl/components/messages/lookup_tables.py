"""Conversion of Rasa's lookup tables and synonyms to the form that `TrainingConfig` takes."""

from rasa.nlu.utils.pattern_utils import read_lookup_table_file
from rasa.shared.nlu.training_data.training_data import TrainingData


def read_lookup_tables(training_data: TrainingData) -> dict[str, list[str]]:
    """Return the values of each lookup table. Tables that have the same name are concatenated."""
    values_by_name: dict[str, list[str]] = {}
    for table in training_data.lookup_tables:
        # `elements` is either a list of values or the path of a file.
        elements = table["elements"]
        values = elements if isinstance(elements, list) else read_lookup_table_file(elements)
        values_by_name.setdefault(table["name"], []).extend(values)
    return values_by_name


def read_synonyms(training_data: TrainingData) -> dict[str, str]:
    """Return the canonical value of each synonym variant."""
    synonyms = training_data.entity_synonyms
    return {str(variant): str(canonical) for variant, canonical in synonyms.items()}
