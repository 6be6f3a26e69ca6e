"""The prefix tree of the stories, their conflicts, and the written-or-recorded decision.

Written stories specify behaviour, and are compiled into an action mask. Recorded stories are logs
that contradict each other throughout, and serve as samples to generalize from.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Literal

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.policy.action_mask.exchanges import get_filled_slots, get_intent_key

# The values of MTRLPolicy's `stories` option.
StoryMode = Literal["auto", "written", "recorded"]

# Stories count as recorded if they reach all three thresholds. In recorded data nearly every story
# has a conflict, and so do many shared nodes. The conflicts in carelessly written stories leave at
# least a quarter of the stories unaffected, or are confined to a few nodes.
MIN_CONFLICTING_STORY_FRACTION = 0.8
MIN_CONFLICTING_NODE_FRACTION = 1 / 3
# The number of stories that deviate from the most common action at some shared node.
MIN_DEVIATING_STORIES = 10
# A node is shared if at least this many stories pass through it.
MIN_STORIES_PER_NODE = 3


class StoryTree:
    """A prefix tree with one node for each distinct history at which the bot acts.

    A history includes entities, filled slots and the active form. A conflict is a node at which
    stories take different actions. `len(tree)` is the number of nodes.
    """

    def __init__(self, stories: Sequence[Dialogue]) -> None:
        self.stories = stories
        self._node_id_by_key: dict[tuple, int] = {}
        self._get_filled_slots = cache(get_filled_slots)
        # For each node ID and action, the indices of the stories that take the action there.
        self._branches: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        # For each story, the node ID of each bot turn.
        self.node_ids = [list(self._add_story(index)) for index in range(len(stories))]
        self._conflict_node_ids = {
            node_id for node_id, branches in self._branches.items() if len(branches) > 1
        }

    def __len__(self) -> int:
        return len(self._node_id_by_key)

    def get_conflicts(self) -> list[dict[str, str]]:
        """Return, for each conflict, a mapping from each action to the first story taking it."""
        return [
            {
                action: self.stories[story_indices[0]].name
                for action, story_indices in self._branches[node_id].items()
            }
            for node_id in sorted(self._conflict_node_ids)
        ]

    def has_conflict(self, story_index: int) -> bool:
        """Return whether the story at `story_index` passes through a conflict."""
        return not self._conflict_node_ids.isdisjoint(self.node_ids[story_index])

    def _has_pervasive_conflicts(self) -> bool:
        """Return whether the conflicts reach the thresholds for recorded stories."""
        shared_node_count = 0
        conflicting_node_count = 0
        deviating_stories: set[str] = set()
        for branches in self._branches.values():
            # Names are counted, because one story with `or` steps expands to several dialogues.
            names_by_branch = [
                {self.stories[index].name for index in story_indices}
                for story_indices in branches.values()
            ]
            is_shared = len(set.union(*names_by_branch)) >= MIN_STORIES_PER_NODE
            if not is_shared or branches.keys() == {ACTION_LISTEN}:
                continue
            shared_node_count += 1
            if len(branches) > 1:
                conflicting_node_count += 1
            minority_branches = sorted(names_by_branch, key=len)[:-1]
            deviating_stories.update(*minority_branches)
        story_count = len(self.stories)
        conflicting_story_count = sum(map(self.has_conflict, range(story_count)))
        return (
            conflicting_story_count >= MIN_CONFLICTING_STORY_FRACTION * story_count
            and conflicting_node_count >= MIN_CONFLICTING_NODE_FRACTION * shared_node_count
            and len(deviating_stories) >= MIN_DEVIATING_STORIES
        )

    def _add_story(self, story_index: int) -> Iterator[int]:
        """Insert the story at `story_index`, and yield the node ID of each of its bot turns."""
        # The previous bot turn as (node ID, action), and the message since it, if any.
        parent_edge = None
        message = None
        for turn in self.stories[story_index].turns:
            if turn.is_user:
                message = (get_intent_key(turn), turn.entities)
                continue
            key = (parent_edge, message, self._get_filled_slots(turn.state), turn.active_form)
            node_id = self._node_id_by_key.setdefault(key, len(self._node_id_by_key))
            if turn.is_predictable:
                self._branches[node_id][turn.label or ""].append(story_index)
            parent_edge = (node_id, turn.label)
            message = None
            yield node_id


def get_story_mode(policy_configs: Iterable[Mapping]) -> StoryMode:
    """Return the `stories` option of the `policies` section of a config.

    If the policies disagree, "recorded" takes precedence over "written", and that over "auto".
    """
    modes = {config.get("stories") for config in policy_configs}
    if "recorded" in modes:
        return "recorded"
    return "written" if "written" in modes else "auto"


def has_recorded_stories(story_mode: StoryMode, build_tree: Callable[[], StoryTree]) -> bool:
    """Return whether any stories are treated as recorded. Only "auto" calls `build_tree`."""
    if story_mode == "auto":
        return build_tree()._has_pervasive_conflicts()
    return story_mode == "recorded"


def split_stories(
    tree: StoryTree, story_mode: StoryMode
) -> tuple[Sequence[Dialogue], Sequence[Dialogue]]:
    """Return the stories of `tree` as (written stories, recorded stories).

    With "auto", a story without a conflict is always written.
    """
    if not has_recorded_stories(story_mode, lambda: tree):
        return tree.stories, []
    if story_mode == "recorded":
        return [], tree.stories
    written_stories: list[Dialogue] = []
    recorded_stories: list[Dialogue] = []
    for index, story in enumerate(tree.stories):
        if tree.has_conflict(index):
            recorded_stories.append(story)
        else:
            written_stories.append(story)
    return written_stories, recorded_stories
