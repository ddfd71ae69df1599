"""The real promptfoo runs a seeded spread of tests once, and each system's pass rate must be its own."""

import json
import random
import shutil
import subprocess

import pytest

from bench.harness.services import environment
from jurybox.core.errors import InvalidInput
from tests.support.logs import judged, read
from tests.support.needs import need_program

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not any(map(shutil.which, ["promptfoo", "micromamba"])), reason="CI installs it with micromamba."
    ),
]

PROVIDER = """
module.exports = class {
  constructor(options) { this.config = options.config; }
  id() { return "stub"; }
  async callApi(prompt) {
    if (this.config.reply) return { output: this.config.reply };
    return prompt.includes(this.config.fails) ? { error: "The model is down." } : { output: prompt };
  }
};
"""
WORDS = ["cat", "bat", "dog", "cow"]
GRADER = {"id": "file://stub.js", "config": {"reply": '{"pass": true, "score": 0.6, "reason": "It is fine."}'}}
UPPER_CASE = {"type": "equals", "value": "CAT", "transform": "output.toUpperCase()"}
COMPONENTS = (
    "({pass: true, score: 1, reason: 'r', componentResults: [{pass: false, score: 0, reason: 'x'}, {pass: true}]})"
)
EITHER = {"type": "assert-set", "threshold": 0.5, "assert": [{"type": "contains", "value": each} for each in "az"]}
ASSERTIONS = [
    UPPER_CASE,
    EITHER,
    {"type": "equals", "value": "{{word}}"},
    {"type": "contains", "value": "a", "metric": "has a"},
    {"type": "not-contains", "value": "o"},
    {"type": "regex", "value": "^c"},
    {"type": "levenshtein", "value": "cat", "threshold": 1},
    {"type": "javascript", "value": "output.length / 10", "threshold": 0.5},
    {"type": "javascript", "value": COMPONENTS},
    {"type": "javascript", "value": "output.no.such.key"},
    {"type": "llm-rubric", "value": "It is an animal.", "provider": GRADER},
    {"type": "llm-rubric", "value": "The grader gives no verdict.", "provider": "echo"},
]


def spread_of_tests():
    source = random.Random(0)
    for _ in range(60):
        assertions = source.sample(ASSERTIONS, source.randrange(4))
        test = {
            "vars": {"word": source.choice([*WORDS, WORDS[:2]])},
            "assert": [each | source.choice([{}, {}, {"weight": 0}, {"weight": 4}]) for each in assertions],
        }
        yield test | source.choice([{}, {"threshold": 0.3}, {"threshold": 0.8}])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("promptfoo")
    nested = [UPPER_CASE, EITHER, {"type": "javascript", "value": COMPONENTS}]
    config = {
        "prompts": ["{{word}}", "Say {{word}}"],
        "providers": [
            {"id": "echo", "label": "one"},
            {"id": "file://stub.js", "label": "two", "config": {"fails": "dog", "temperature": 0}},
            *({"id": "file://stub.js", "config": {"fails": word}} for word in ("bat", "cow")),
        ],
        "tests": [{"vars": {"word": "cat"}, "metadata": {"kind": "nested"}, "assert": nested}, *spread_of_tests()],
    }
    (folder / "stub.js").write_text(PROVIDER)
    (folder / "promptfooconfig.json").write_text(json.dumps(config))
    quiet = {f"PROMPTFOO_DISABLE_{name}": "1" for name in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")}
    settings = quiet | {"PROMPTFOO_CONFIG_DIR": str(folder), "PROMPTFOO_FAILED_TEST_EXIT_CODE": "0"}
    flags = ["--no-cache", "--no-table", "--repeat", "2", "-o", "results.json", "results.jsonl"]
    subprocess.run([need_program("promptfoo"), "eval", *flags], cwd=folder, env=environment() | settings, check=True)
    return folder / "results.json"


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
def test_every_pass_rate_is_promptfoos_own(results, suffix):
    columns = [prompt["metrics"] for prompt in json.loads(results.read_text())["results"]["prompts"]]
    rates = [
        own["testPassCount"] / sum(own[f"test{kind}Count"] for kind in ("Pass", "Fail", "Error")) for own in columns
    ]
    path = results.with_suffix(suffix)
    systems, found = dict.fromkeys(row.item.system for row in read(path)), judged(path)
    assert [found[system, None] for system in systems] == pytest.approx(rates)
    assert (len(rates), any(own["testErrorCount"] for own in columns)) == (8, True)


def test_a_set_or_an_assertion_with_components_votes_once(results):
    row = read(results, judges="scorers")[0]
    assert (row.item.system, row.votes) == (
        "one ({{word}})",
        dict.fromkeys(["equals", "assert-set", "javascript"], "pass"),
    )
    assert row.metadata == {"question": "cat", "response": "cat", "word": "cat", "kind": "nested"}
    assert row.reasons["javascript"] == "r"
    with pytest.raises(InvalidInput, match="judges=scorers"):
        read(results, ignore="regex")


def test_an_answer_that_passed_after_a_transform_counts_as_the_target(results):
    row = read(results, judges="models")[0]
    assert (row.gold, row.votes["one ({{word}}) (epoch 1)"]) == ("CAT", "CAT")
    assert row.votes["one (Say {{word}}) (epoch 1)"] == "Say cat"
