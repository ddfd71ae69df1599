"""The real Inspect AI writes logs in one process, and each system's figure must be the one that it reported."""

import json
import subprocess
from math import isnan
from pathlib import Path

import pytest

from bench.harness.services import environment
from jurybox.core.errors import InvalidInput
from tests.support.logs import judged, read
from tests.support.needs import ROOT, need_program

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inspect")
    python = Path(need_program("inspect")).resolve().with_name("python")
    homes = {"XDG_DATA_HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
    script = ROOT / "tests/support/evaluation_tools/write_inspect_logs.py"
    subprocess.run([python, script], cwd=folder, env=environment() | homes, check=True)
    return folder


def logs(folder, name):
    return sorted((folder / "logs" / name).iterdir())


def test_every_figure_of_the_spread_is_inspect_ais_own(folder):
    spread = {name: own for name, own in json.loads((folder / "figures.json").read_text()).items() if "spread" in name}
    assert len(spread) == 24
    for name, reported in spread.items():
        expected = {
            (model, key if reducer in (None, "mean") else f"{key} ({reducer})"): figure
            for model, _, key, reducer, figure in reported
            if not isnan(figure)
        }
        found = {
            (system.split()[0], metric): figure for (system, metric), figure in judged(*logs(folder, name)).items()
        }
        assert found == pytest.approx(expected), name
        assert read(*logs(folder, name), judges="scorers")[0].metadata["level"].startswith("level")
        assert {row.gold for row in read(*logs(folder, name), judges="models")} == {"A", "B"}


def test_a_retry_counts_in_place_of_the_run_that_failed(folder):
    both = logs(folder, "retry")
    assert len(both) == 2
    assert list(judged(*both).values()) == list(judged(*both[::-1]).values()) == [pytest.approx(5 / 6)]


def test_runs_with_other_arguments_are_two_systems_together_or_apart(folder):
    first, second = logs(folder, "arguments")
    assert judged(first, second) == judged(first) | judged(second)
    assert sorted(judged(first, second).values()) == pytest.approx([2 / 6, 3 / 6])


def test_three_graders_are_three_judges(folder):
    rows = read(*logs(folder, "panel"))
    assert rows[0].voters == [f"model_graded_qa (mockllm/{name})" for name in "xyz"]
    assert any("I checked it." in reason for row in rows for reason in row.reasons.values())


def test_a_metric_with_its_own_conversion_is_refused(folder):
    with pytest.raises(InvalidInput, match=r"reports 0\.6667, but its samples' scores average 0\.3333"):
        read(*logs(folder, "inverted"))
