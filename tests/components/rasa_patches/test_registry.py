import os
import subprocess
import sys

import pytest
from rasa.shared.utils import io

from rasa_mtrl.components.importer import speed_up_rasa
from rasa_mtrl.components.rasa_patches.registry import PERFORMANCE_PATCHES

PRINT_PATCH_STATE_SCRIPT = """
import gc
from rasa_mtrl import FastImporter
from rasa_mtrl.components.rasa_patches.registry import PERFORMANCE_PATCHES
from tests.bots import POLICY
from tests.components.graphs import build_train_graph
FastImporter()
nodes = build_train_graph(POLICY, {"name": "RulePolicy"}, augmentation_factor=7)
is_applied = {vars(patch.owner)[patch.name] is patch.replacement for patch in PERFORMANCE_PATCHES}
factor = nodes["training_tracker_provider"].config["augmentation_factor"]
print(*is_applied, gc.get_threshold()[2], factor, "inputs_provider" in nodes)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("value", "expected"), [("", "True 100 0 True"), ("0", "False 10 7 True")])
def test_environment_variable_disables_only_the_performance_patches(request, value, expected):
    output = subprocess.check_output(
        [sys.executable, "-c", PRINT_PATCH_STATE_SCRIPT],
        env=os.environ | {"RASA_MTRL_SHORTCUTS": value},
        cwd=request.config.rootpath,
        text=True,
    )
    assert output.splitlines()[-1] == expected


def test_speed_up_rasa_is_idempotent(unpatched_rasa):
    speed_up_rasa()
    speed_up_rasa()
    for patch in PERFORMANCE_PATCHES:
        assert vars(patch.owner)[patch.name] is patch.replacement


def test_original_functions_are_defined_by_rasa():
    for patch in PERFORMANCE_PATCHES:
        function = getattr(patch.original, "__func__", patch.original)
        assert function.__globals__["__name__"].startswith("rasa.")


def test_third_party_patch_is_kept(unpatched_rasa):
    third_party_patch = object()
    io.read_yaml = third_party_patch
    speed_up_rasa()
    assert io.read_yaml is third_party_patch
