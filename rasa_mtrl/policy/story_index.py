"""Nearest-neighbor index over the steps of the training stories, used to explain predictions."""

from dataclasses import dataclass

import numpy as np

from rasa_mtrl.features.arrays import l2_normalize

# Several candidates can belong to one story, so the search retrieves more than it returns.
CANDIDATES_PER_RESULT = 10


@dataclass
class StoryIndex:
    """The DialogAct2Vec embedding, story name and action of a sample of the story steps."""

    embeddings: np.ndarray
    story_names: list[str]
    actions: list[str]

    def find_nearest(self, embeddings: np.ndarray, count: int) -> list[list[tuple[int, float]]]:
        """Return up to `count` (entry index, cosine similarity) pairs for every query embedding.

        The pairs are sorted by descending similarity and contain at most one entry per story.
        """
        entries = l2_normalize(self.embeddings.astype(np.float32))
        similarity_matrix = l2_normalize(embeddings) @ entries.T
        return [self._select_nearest(similarities, count) for similarities in similarity_matrix]

    def _select_nearest(self, similarities: np.ndarray, count: int) -> list[tuple[int, float]]:
        candidate_count = min(len(similarities), CANDIDATES_PER_RESULT * count)
        candidates = np.argpartition(-similarities, candidate_count - 1)[:candidate_count].tolist()
        # In ascending order, the most similar entry of a story overwrites the others.
        best_by_story = {
            self.story_names[index]: index
            for index in sorted(candidates, key=similarities.__getitem__)
        }
        ranking = sorted(best_by_story.values(), key=similarities.__getitem__, reverse=True)
        return [(index, float(similarities[index])) for index in ranking[:count]]
