"""The guide to failing a pull request: its workflow runs its commands, and is one that GitHub accepts."""

import shutil
import subprocess

import pytest
import yaml

from tests.support.manual.reader import Reader
from tests.test_manual import EXAMPLES, GUIDES, blocks

pytestmark = pytest.mark.slow

GUIDE = GUIDES / "fail-a-pull-request.md"
*_, WORKFLOW = blocks(GUIDE, "yaml")


def test_the_workflow_passes_actionlint():
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed.")
    result = subprocess.run(["actionlint", "-"], input=WORKFLOW, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (0, "")


def test_the_workflow_runs_the_commands_of_the_guide():
    steps = yaml.safe_load(WORKFLOW)["jobs"]["compare"]["steps"]
    lines = [line for step in steps for line in step.get("run", "").splitlines() if line.startswith("jurybox")]
    commands = [line.replace("base/", "").removesuffix(" > comparison.md") for line in lines]
    assert commands == [line for line in "".join(blocks(GUIDE, "sh")).splitlines() if line.startswith("jurybox")]


def test_the_guide_pays_only_for_the_responses_that_changed(tmp_path):
    with Reader(tmp_path) as reader:
        assert reader.follow(EXAMPLES["docs/guides/fail-a-pull-request.md"]) == []
    rows = [row for name in ("main.csv", "pr.csv") for row in (tmp_path / name).read_text("utf-8").splitlines()[1:]]
    texts = {row.partition(",")[2] for row in rows}
    assert len(reader.models.requests) == 3 * len(texts) < 3 * len(rows)
