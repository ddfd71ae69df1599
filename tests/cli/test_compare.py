import json

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import jurybox
from bench.rows import json_lines
from jurybox.cli.compare import app
from jurybox.infra.errors import Problem
from jurybox.view.comparison import caption
from tests.core.comparison.test_comparison import answers


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command on files that hold these lists of rows."""
    monkeypatch.chdir(tmp_path)

    def invoke(files, *flags):
        names = ["main.jsonl", "pr.jsonl"][: len(files)]
        for name, rows in zip(names, files, strict=True):
            (tmp_path / name).write_bytes(json_lines(rows))
        return CliRunner().invoke(app, [*names, *flags], catch_exceptions=False)

    return invoke


@pytest.mark.parametrize(("passes", "status", "words"), [(60, 1, "worse"), (80, 0, "not clearly"), (99, 0, "better")])
def test_the_status_is_1_only_where_the_new_file_is_worse(run, passes, status, words):
    result = run([answers("bot", 80), answers("bot", passes)])
    assert result.exit_code == status
    assert result.stdout.startswith("Judges: 'a', 'b'.")
    assert f"\n\npr.jsonl is {words}" in result.stdout
    assert "the real gap may be larger or smaller" in " ".join(result.stdout.split())


def test_one_file_two_files_and_the_library_agree(run):
    old, new = answers("old", 80), answers("new", 60, items=95)
    expected = jurybox.Panel(old + new).compare("old", "new", margin=0.02)
    assert json.loads(run([old, new], "--json", "--margin=0.02").stdout) == expected
    assert json.loads(run([new + old], "--json", "--margin=0.02", "--base=OLD", "--new=new").stdout) == expected


@pytest.mark.parametrize(("systems", "names"), [(("old", "next"), ("old", "next")), (("bot", "bot"), ("base", "new"))])
def test_a_file_of_outcomes_corrects_the_difference(run, tmp_path, systems, names):
    lines = (
        f"q{at},{name},{gold}\n" for name, gold in zip(names, ["fail", "pass"], strict=True) for at in range(0, 100, 4)
    )
    (tmp_path / "sheet.csv").write_text("item,system,gold\n" + "".join(lines))
    result = run([answers(system, 50) for system in systems], "--json", "--outcomes=sheet.csv", "--chosen-by=random")
    (found,) = json.loads(result.stdout)["criteria"]
    assert (found["verdict"], found["corrected"]["difference"]) == ("better", pytest.approx(1))


def test_a_system_is_never_chosen_silently(run):
    both = answers("old", 80) + answers("new", 60)
    with pytest.raises(Problem, match="--base and --new"):
        run([both])
    with pytest.raises(jurybox.InvalidInput, match="several systems"):
        run([both, both])
    with pytest.raises(jurybox.InvalidInput, match="no system 'next'"):
        run([both], "--base=old", "--new=next")


def test_markdown_lists_the_worse_items_and_keeps_their_text_as_text(run):
    text = "a | b `` <img src=x> @team\n# [link](https://example.com) `"
    fields = {"criterion": "<b>*x*", "question": "Why?", "reasons": {"a": "It is **wrong**."}}
    old, new = answers("bot", 80, response="Because.", **fields), answers("bot", 40, 99, response=text, **fields)
    shown = run([old, new], "--markdown").stdout
    parser = MarkdownIt("commonmark").enable("table")
    spans = [span for token in parser.parse(shown) for span in token.children or ()]
    assert {span.type for span in spans} == {"text", "code_inline"}
    code = [span.content for span in spans if span.type == "code_inline"]
    assert code[code.index("q40") :][:5] == ["q40", "Why?", "Because.", text.replace("\n", " "), "a: It is **wrong**."]
    assert "the other 10 too" in shown


def test_blank_and_missing_responses_are_listed_as_they_are_counted(run):
    old, new = (answers("bot", 30, 30, response="Yes.") for _ in range(2))
    overridden = {"response": "", "votes": {"a": "fail", "b": "pass"}, "reasons": {"a": "It is terse."}}
    old[0] |= overridden
    new[1] |= overridden
    (found,) = json.loads(run([old, new[:-1]], "--json").stdout)["criteria"]
    assert (found["better_items"], found["worse_items"]) == (["q0"], ["q1", "q29"])
    assert found["judged"]["difference"] == pytest.approx(-1 / 30)
    assert "| `q1` | `Yes.` | *blank* |\n| `q29` | `Yes.` | *missing* |\n" in run([old, new[:-1]], "--markdown").stdout


@pytest.mark.parametrize(("label", "fall"), [("pass", "2 percentage points"), (None, "0.02 points of the scale")])
def test_the_margin_is_stated_in_the_unit_of_the_table(label, fall):
    assert caption({"criteria": [{"label": label}]}, 0.02).endswith(f"The check allows a fall of up to {fall}.")


def test_a_refusal_advises_on_its_own_cause(run):
    def refusal(base, new):
        with pytest.raises((Problem, jurybox.InvalidInput)) as caught:
            run([base, new])
        return str(caught.value)

    base = [row | {"response": "An answer."} for row in answers("bot", 80)]
    in_an_outage = [row | {"votes": dict.fromkeys(row["votes"])} for row in base[:30]] + base[30:]
    assert refusal(base, in_an_outage).endswith("Every judge failed on 30 responses, so run the judges again.")
    assert refusal(base, base[30:]).endswith(
        "a comparison. If you dropped some items on purpose, drop them from the base too."
    )
    assert refusal(base[:12], base[:12]).endswith("at least 20. Add more questions.")
