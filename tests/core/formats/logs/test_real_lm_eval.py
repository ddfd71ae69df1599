"""The real lm-evaluation-harness runs its dummy model, and each figure must be the one that it reported."""

import json
import shutil
import subprocess

import pytest

from bench.harness.services import environment
from jurybox.core.errors import InvalidInput
from tests.support.logs import judged, read

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("lm_eval"), reason="lm-evaluation-harness is too large to install in CI."),
]

CHOICE = {"output_type": "multiple_choice", "doc_to_choice": "options", "doc_to_target": "right"}
FILTERS = [
    {"name": name, "filter": [{"function": "regex", "regex_pattern": pattern}, {"function": "take_first"}]}
    for name, pattern in (("strict", "A: (.+)"), ("loose", "(l.l)"))
]
TASKS = {
    "choose": CHOICE
    | {"metric_list": [{"metric": name} for name in ("acc", "acc_norm", "acc_mutual_info", "brier_score")]},
    "normed": CHOICE | {"metric_list": [{"metric": "acc_norm"}], "num_fewshot": 1},
    "write": {
        "output_type": "generate_until",
        "doc_to_target": "aliases",
        "filter_list": FILTERS,
        "metric_list": [{"metric": "exact_match"}],
    },
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lm_eval")
    options = ["red", "a very long green", "blue"]
    documents = [
        {"text": f"Question {at}?", "options": options, "right": at % 3, "aliases": ["ha", "lol" if at % 4 else "ho"]}
        for at in range(20)
    ]
    (folder / "data.jsonl").write_text("\n".join(map(json.dumps, documents)))
    data = {"dataset_path": "json", "dataset_kwargs": {"data_files": {"test": "data.jsonl"}}, "test_split": "test"}
    for name, task in TASKS.items():
        (folder / f"{name}.yaml").write_text(json.dumps({"task": name, "doc_to_text": "text"} | data | task))
    offline = dict.fromkeys(["HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"], "1")
    command = ["lm_eval", "--model", "dummy", "--tasks", ",".join(TASKS), "--include_path", "."]
    settings = environment() | offline | {"HF_HOME": str(folder / "home")}
    subprocess.run([*command, "--log_samples", "--output_path", "out"], cwd=folder, env=settings, check=True)
    return sorted((folder / "out").glob("*/*"))


def reported(files):
    return json.loads(files[0].read_text())["results"]


def test_every_mean_is_the_harnesss_own_and_a_corpus_metric_is_refused(files):
    with pytest.raises(InvalidInput, match="ignore=brier_score"):
        read(*files)
    expected = {
        f"{task}/{key.replace(',none', '').replace(',', ' (')}{'' if key.endswith(',none') else ')'}": figure
        for task, figures in reported(files).items()
        for key, figure in figures.items()
        if "," in key and "stderr" not in key and "brier_score" not in key
    }
    found = {criterion: figure for (_, criterion), figure in judged(*files, ignore="brier_score").items()}
    assert (found, len(found)) == (pytest.approx(expected), 6)


@pytest.mark.parametrize(
    ("task", "figure"), [("choose", "acc,none"), ("normed", "acc_norm,none"), ("write", "exact_match,loose")]
)
def test_a_model_gives_the_target_as_often_as_the_harness_scored_it_right(files, task, figure):
    rows = [row for row in read(*files, judges="models") if row.item.topic == task]
    assert sum(row.gold in row.votes.values() for row in rows) / 20 == pytest.approx(reported(files)[task][figure])
