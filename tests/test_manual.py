"""The manual's links lead somewhere, its settings are the product's, and its examples run."""

import re
from pathlib import Path

import pytest

from bench.harness.model_server import completion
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


class Gate:
    """Runs the guide's `may_merge` with scripted reviewers, and plays the person for whom it waits."""

    def __init__(self, reader):
        self.client, self._reader = reader.names["client"], reader
        self._judge_item, self._get_outcome = self.client.judge_item, self.client.get_outcome
        self.client.judge_item, self.client.get_outcome = self._judge, self._answer

    def run(self, pull, votes, *, person=None, diff="A diff."):
        """Return the election's status, and whether the change may merge. Waiting fails unless `person` answers."""
        self._person = person
        for model, vote in zip(("qwen2.5", "mistral-nemo", "llama3.2"), votes.split(), strict=True):
            self._reader.models.script(model, completion("approve", delay=3) if vote == "hang" else vote)
        self._overrides = {"cache": False} | ({"deadline_seconds": 1} if "hang" in votes else {})
        may_merge = self._reader.names["may_merge"](pull, diff)
        assert self._person is None, "The gate did not wait for the person."
        return self.election["status"], may_merge

    def _judge(self, ensemble, **request):
        reply = self._judge_item(ensemble, **request | self._overrides)
        (self.election,) = reply["items"]
        return reply

    def _answer(self, election_id, *, wait):
        assert self._person, "The gate waited for a person."
        self.client.record_outcome(election_id, truth=self._person)
        self._person = None
        return self._get_outcome(election_id, wait=wait)


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    with Reader(tmp_path_factory.mktemp("gate")) as reader:
        assert reader.follow(EXAMPLES["docs/guides/gate-a-merge.md"]) == []
        yield Gate(reader)


def test_the_guide_to_a_gate_takes_under_twenty_lines():
    assert len("\n".join(blocks(GUIDES / "gate-a-merge.md", "python")).splitlines()) < 20


@pytest.mark.slow
def test_the_gate_merges_rejects_and_waits_for_a_person(gate):
    assert gate.run("pull/101", "approve approve approve") == ("decided", True)
    assert gate.run("pull/102", "reject reject approve") == ("decided", False)
    assert gate.run("pull/103", "approve approve reject", person="approve") == ("escalate", True)
    assert gate.run("pull/104", "reject approve approve", person="approve") == ("escalate", True)
    assert gate.election["note"].startswith("A person should decide, because asking one costs only 0.7")
    assert "for 'reject', and " in gate.election["note"]
    assert gate.election["note"].endswith("Only a person can choose 'approve', because 'security' vetoed it.")


@pytest.mark.slow
def test_the_gate_keeps_to_a_rejection_on_a_rerun_of_the_same_diff(gate):
    assert gate.run("pull/201", "approve approve reject", person="reject") == ("escalate", False)
    rejected = gate.election["id"]
    assert gate.run("pull/201", "approve approve approve") == ("decided", False)
    assert gate.run("pull/201", "approve approve approve", diff="A better diff.") == ("decided", True)
    assert gate.run("pull/201", "approve approve approve") == ("decided", False)
    gate.client.withdraw_outcome(rejected)
    assert gate.run("pull/201", "approve approve approve") == ("decided", True)


@pytest.mark.slow
def test_the_gate_waits_while_people_disagree(gate):
    assert gate.run("pull/301", "approve approve approve") == ("decided", True)
    gate.client.record_annotation(gate.election["id"], truth="reject", by="first")
    assert gate.run("pull/301", "approve approve approve") == ("decided", False)
    gate.client.record_annotation(gate.election["id"], truth="approve", by="second")
    assert gate.run("pull/301", "approve approve approve", person="reject") == ("decided", False)


@pytest.mark.slow
def test_the_gate_goes_by_the_votes_that_arrive_when_most_reviewers_hang(gate):
    assert gate.run("pull/401", "approve hang hang", person="reject") == ("escalate", False)
    assert gate.run("pull/402", "hang approve hang", person="reject") == ("escalate", False)
    assert "because 'security' failed to answer." in gate.election["note"]
    assert gate.run("pull/403", "hang hang hang") == ("no_winner", False)
