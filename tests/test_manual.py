"""The manual's links lead somewhere, its settings are the product's, and its examples run."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bench.harness.services import wait_until
from jurybox.features.registry import FEATURES
from jurybox.infra.settings import EnvironmentSettings, Settings
from tests.support.manual.examples import examples_by_page, examples_in, is_run
from tests.support.manual.reader import Reader

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"))}
GUIDES = ROOT / "docs/guides"
EXAMPLES = examples_by_page(ROOT)
INSTALLS = re.compile(r"(pipx?|npm|uv tool|uv pip) install |git clone |cd |python3? -m venv |.*/activate$|#|$")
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


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page, examples in EXAMPLES.items() if any(map(is_run, examples))])
def test_example(page, tmp_path):
    with Reader(tmp_path) as reader:
        failures = reader.follow(EXAMPLES[page])
    if failures:
        pytest.fail("\n".join(f"{page}, {failure}" for failure in failures), pytrace=False)


def test_a_newcomer_meets_no_example_that_is_not_run_except_to_install():
    skipped = [
        (page, line)
        for page, examples in EXAMPLES.items()
        if page == "README.md" or page.startswith("docs/guides/")
        for example in examples
        if "not-run" in example["options"] or example["language"] in ("bash", "shell", "console", "py")
        for line in example["code"].splitlines()
    ]
    assert [(page, line) for page, line in skipped if not INSTALLS.match(line)] == []


@pytest.mark.slow
def test_the_guide_to_a_gate_merges_rejects_and_waits_for_a_person(tmp_path):
    assert len("\n".join(blocks(GUIDES / "gate-a-merge.md", "python")).splitlines()) < 20
    with Reader(tmp_path) as reader, ThreadPoolExecutor() as threads:
        assert reader.follow(EXAMPLES["docs/guides/gate-a-merge.md"]) == []
        client = reader.names["client"]

        def gate(pull, *votes):
            """Return the election's status, and whether the change may merge once any escalation is approved."""
            for model, vote in zip(("qwen2.5", "mistral-nemo", "llama3.2"), votes, strict=True):
                reader.models.script(model, vote)
            may_merge = threads.submit(reader.names["may_merge"], pull, f"The diff of {pull}.")
            (election,) = wait_until(lambda: client.list_elections(item=pull)["items"], pull, seconds=20)
            if election["status"] == "escalate":
                client.record_outcome(election["id"], truth="approve")
            return election["status"], may_merge.result()

        assert gate("pull/101", "approve", "approve", "approve") == ("decided", True)
        assert gate("pull/102", "reject", "reject", "approve") == ("decided", False)
        assert gate("pull/103", "approve", "approve", "reject") == ("escalate", True)
        assert gate("pull/104", "reject", "approve", "approve") == ("escalate", True)
