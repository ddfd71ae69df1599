"""The guide to failing a pull request: its commands run, and its workflow is one that GitHub accepts."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from bench.harness.model_server import ModelServer
from bench.harness.services import run_jurybox
from tests.test_manual import GUIDES, blocks

pytestmark = pytest.mark.slow

GUIDE = GUIDES / "fail-a-pull-request.md"
TASK, ENSEMBLES, WORKFLOW = blocks(GUIDE, "yaml")


def test_the_workflow_passes_actionlint():
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed.")
    result = subprocess.run(["actionlint", "-"], input=WORKFLOW, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (0, "")


def test_the_workflows_commands_are_the_guides_and_fail_a_worse_change(tmp_path):
    steps = yaml.safe_load(WORKFLOW)["jobs"]["compare"]["steps"]
    lines = [line for step in steps for line in step.get("run", "").splitlines() if line.startswith("jurybox")]
    commands = [line.replace("base/", "").removesuffix(" > comparison.md") for line in lines]
    assert commands == blocks(GUIDE, "sh")[0].splitlines()

    for name, right in {"main.csv": 30, "pr.csv": 15}.items():
        rows = (f"q{at},Is {at} a number?,Yes,{'Yes' if at < right else 'Never'}\n" for at in range(30))
        (tmp_path / name).write_text("id,question,reference,response\n" + "".join(rows))
    (tmp_path / "task.yaml").write_text(TASK.replace("[pass, fail]", "[right, wrong]"))
    with ModelServer() as models:
        models.script("*", lambda request: {"reason": "So.", "label": "wrong" if "Never" in request.user else "right"})
        local = ENSEMBLES.replace("https://openrouter.ai/api/v1", models.base_url).replace("OPENROUTER_API_KEY", "null")
        (tmp_path / "ensembles.yaml").write_text(local)
        settings, results = {"ensembles": tmp_path / "ensembles.yaml", "data_dir": tmp_path}, []
        for _, *words in map(shlex.split, commands):
            arguments = (tmp_path / Path(word).name if Path(word).suffix[1:].isalpha() else word for word in words)
            results.append(run_jurybox(*arguments, **settings))
    assert [result.returncode for result in results] == [0, 0, 1], results
    assert len(models.requests) == 3 * (30 + 15)
    assert "| `q15` | `Is 15 a number?` | `Yes` | `Never` | `gpt: So.` |" in results[-1].stdout
