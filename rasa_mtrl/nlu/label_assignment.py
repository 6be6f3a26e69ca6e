"""Assignment of distinct roles and groups to the values of one entity in a message."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from rasa_mtrl.features.entity_tags import EntityLabel, get_span_label
from rasa_mtrl.features.tokenizer import TokenizedText

# In nats. Two values keep the same role if distinct roles are less probable by more than this.
REPEATED_ROLE_PENALTY = 5.0


def find_repeated_entities(examples: Sequence[TokenizedText]) -> tuple[list[str], list[str]]:
    """Return two lists of the entities that an example has several times.

    Those of the first always have distinct roles or groups, and those of the second do not.
    """
    distinct_entities: set[str] = set()
    repeated_entities: set[str] = set()
    for example in examples:
        label_counts = Counter(map(get_span_label, example.spans or ()))
        entity_counts = Counter(entity for entity, _, _ in label_counts)
        distinct_entities.update(entity for entity, count in entity_counts.items() if count > 1)
        repeated_entities.update(label[0] for label, count in label_counts.items() if count > 1)
    return sorted(distinct_entities - repeated_entities), sorted(repeated_entities)


def assign_labels(
    scores: np.ndarray, labels: Sequence[EntityLabel], distinct_entities: Collection[str]
) -> list[int]:
    """Return the index in `labels` for each span. `scores` has a row for each, in text order."""
    label_ids = scores.argmax(axis=1)
    entities = [labels[label_id][0] for label_id in label_ids]
    for entity in set(entities).intersection(distinct_entities):
        rows = np.flatnonzero([name == entity for name in entities])
        columns = np.flatnonzero([label[0] == entity for label in labels])
        if not 1 < len(rows) <= len(columns):
            continue
        if len({labels[column][1] for column in columns}) == 1:
            # The labels differ only in their groups, which number the values in text order.
            label_ids[rows] = columns[: len(rows)]
            continue
        assigned = columns[linear_sum_assignment(scores[np.ix_(rows, columns)], maximize=True)[1]]
        loss = (scores[rows, label_ids[rows]] - scores[rows, assigned]).sum()
        if loss < REPEATED_ROLE_PENALTY:
            label_ids[rows] = assigned
    return label_ids.tolist()
