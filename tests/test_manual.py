"""The manual's links lead somewhere, its settings are the product's, and its examples run."""

import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bench.harness.model_server import ModelServer
from bench.harness.services import run_jurybox, wait_until
from jurybox.core.jury.simulation import Juror, simulate
from jurybox.features.registry import FEATURES
from jurybox.infra.settings import EnvironmentSettings, Settings
from tests.compatibility.manual import examples_in, promised_output

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"))}
GUIDES = ROOT / "docs/guides"
UNITS = {"": 1, "KiB": 1024, "MiB": 1024**2}


def blocks(page, language):
    """Return the code of each of the page's examples in that language."""
    return [example["code"] for example in examples_in(PAGES[page]) if example["language"] == language]


def anchors(page):
    """Return the anchor that GitHub gives each of the page's headings."""
    headings = re.findall(r"^#+ (.*)$", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_every_setting_is_documented():
    documented = set(re.findall(r"`(?:JURYBOX_)?([A-Z_]+)", "".join(PAGES.values())))
    assert FEATURES, "Importing the features is what declares their settings."
    settings = {name.upper() for group in EnvironmentSettings.__subclasses__() for name in group.model_fields}
    assert settings - documented == set()


def test_the_limits_have_their_documented_defaults():
    rows = re.findall(r"^\| `(MAX_\w+)` \| ([\d,]+) ?(\w*) \|", PAGES[ROOT / "docs/operations.md"], re.MULTILINE)
    documented = {name.lower(): int(number.replace(",", "")) * UNITS[unit] for name, number, unit in rows}
    defaults = {name: field.default for name, field in Settings.model_fields.items() if name.startswith("max_")}
    assert {name: documented.get(name) for name in defaults} == defaults


def test_the_python_examples_run(start_server, monkeypatch, capsys):
    monkeypatch.setenv("JURYBOX_URL", start_server().url)
    for page in ("README.md", "docs/client.md"):
        names = {}
        for example in blocks(ROOT / page, "python"):
            exec(example, names)
    printed = capsys.readouterr().out.splitlines()
    assert printed[0] == "decided approve"
    assert printed[-1].startswith("422 ")


def test_the_example_of_people_prints_what_it_says(capsys):
    page = ROOT / "docs/annotators.md"
    exec(blocks(page, "python")[0], {})
    assert capsys.readouterr().out.strip() == blocks(page, "text")[0].strip()


@pytest.mark.slow
@pytest.mark.parametrize("guide", ["grade-with-a-panel", "measure-a-system"])
def test_a_guide_prints_what_it_says(guide, start_server, monkeypatch, tmp_path, capsys):
    page, names = GUIDES / f"{guide}.md", {}
    monkeypatch.setenv("JURYBOX_URL", start_server().url)
    monkeypatch.chdir(tmp_path)
    Path("docs").symlink_to(ROOT / "docs")
    for example in blocks(page, "python"):
        exec(example, names)
    assert capsys.readouterr().out.splitlines() == promised_output(PAGES[page])
    for command in blocks(page, "sh"):
        run_jurybox(*shlex.split(command)[1:]).check_returncode()


@pytest.mark.slow
def test_the_guide_to_a_gate_merges_rejects_and_waits_for_a_person(start_server, monkeypatch, tmp_path):
    page, names = GUIDES / "gate-a-merge.md", {}
    (ensembles,), code = blocks(page, "yaml"), "\n".join(blocks(page, "python"))
    assert len(code.strip().splitlines()) < 20
    reviewers = {"security": "qwen2.5", "speed": "mistral-nemo", "style": "llama3.2"}
    past = simulate(300, [Juror(name, 0.9) for name in reviewers], candidates=("approve", "reject"))
    rows = [[f"old/{at}", *map(row["votes"].get, reviewers), row["gold"]] for at, row in enumerate(past)]
    (tmp_path / "reviews.csv").write_text("\n".join(map(",".join, [["item", *reviewers, "gold"], *rows])))
    with ModelServer() as models, ThreadPoolExecutor() as threads:
        (tmp_path / "ensembles.yaml").write_text(ensembles.replace("http://localhost:11434/v1", models.base_url))
        monkeypatch.setenv("JURYBOX_URL", start_server(ensembles=tmp_path / "ensembles.yaml").url)
        monkeypatch.chdir(tmp_path)
        exec(code, names)
        client = names["client"]

        def gate(pull, *votes):
            """Return the election's status, and whether the change may merge once any escalation is approved."""
            for model, vote in zip(reviewers.values(), votes, strict=True):
                models.script(model, vote)
            may_merge = threads.submit(names["may_merge"], pull, f"The diff of {pull}.")
            (election,) = wait_until(lambda: client.list_elections(item=pull)["items"], pull, seconds=20)
            if election["status"] == "escalate":
                client.record_outcome(election["id"], truth="approve")
            return election["status"], may_merge.result()

        assert gate("pull/1", "approve", "approve", "approve") == ("decided", True)
        assert gate("pull/2", "reject", "reject", "approve") == ("decided", False)
        assert gate("pull/3", "approve", "approve", "reject") == ("escalate", True)


@pytest.mark.slow
def test_the_guide_to_the_sdk_prints_what_it_says(start_server, tmp_path, capsys):
    page = GUIDES / "jury-behind-your-sdk.md"
    (ensembles,), (example,) = blocks(page, "yaml"), blocks(page, "python")
    with ModelServer() as models:
        for model, answer in {"llama3.2": "381", "mistral-nemo": "391", "qwen2.5": "391"}.items():
            models.script(model, answer)
        (tmp_path / "ensembles.yaml").write_text(ensembles.replace("http://localhost:11434/v1", models.base_url))
        server = start_server(ensembles=tmp_path / "ensembles.yaml")
        exec(example.replace("http://127.0.0.1:8000", server.url), {})
    assert capsys.readouterr().out.splitlines() == promised_output(PAGES[page])
