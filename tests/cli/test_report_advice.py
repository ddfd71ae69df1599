"""Checks that the Python in the advice of `jurybox report` works as printed, and that the jury's rows are clear."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import jurybox
from jurybox.cli.report import app

VOTES = "the votes of a run with a name that is too long for one line of the terminal.csv"
FLAGS = ["--columns", "item:case", "--task", "task.yaml", "--ignore", "seen", "--ignore", "my notes"]


def truth(at):
    return "pass" if at % 3 else "fail"


def label(items):
    Path("sheet.csv").write_text("item,gold\n" + "".join(f"q{at},{truth(at)}\n" for at in items))


def report(*flags):
    arguments = [VOTES, *FLAGS, "--outcomes", "sheet.csv", *flags]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False, env={"COLUMNS": "60"})
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Write 150 items, on which three equally good judges never err together."""
    monkeypatch.chdir(tmp_path)
    rows = [
        [f"q{at}", "x", "y", *("ok" if (truth(at) == "pass") != (at % 10 == own) else "fail" for own in range(3))]
        for at in range(150)
    ]
    Path(VOTES).write_text("case,seen,my notes,a,b,c\n" + "".join(",".join(row) + "\n" for row in rows))
    Path("task.yaml").write_text("labels: [pass, fail]\naliases: {pass: [ok]}\n")


def test_the_advice_on_deciding_works_as_printed():
    label(range(100))
    learn, decide = re.findall("`([^`]+)`", report("--chosen-by", "random").partition("A jury,")[2])[:2]
    names = {"jurybox": jurybox, "ballots": [{"voter": judge, "choice": "pass"} for judge in "abc"]}
    result = eval(decide, names | {"jury": eval(learn, names)})
    assert ("0.05" in decide, result["status"], result["winner"]) == (True, "decided", "pass")


def test_the_advice_on_grading_works_as_printed():
    rows = (f"q{at},{grade},{grade - 2},{grade - 1 - at % 2}" for at in range(120) for grade in [3 + at % 7])
    Path("grades.csv").write_text("item,gold,a,b\n" + "\n".join(rows))
    shown = CliRunner().invoke(app, ["grades.csv", "--scale", "1,10", "--chosen-by", "random"]).stdout
    learn, decide = re.findall("`([^`]+)`", shown.partition("A jury,")[2])[:2]
    ballots = [{"voter": "a", "estimate": 4}, {"voter": "b", "estimate": 5}]
    names = {"jurybox": jurybox, "ballots": ballots, "criterion": None, "scale": [1, 10]}
    names["jury"] = eval(learn, names)
    assert round(eval(decide, names)["value"]) == 6
    with pytest.raises(jurybox.InvalidInput, match="give the election a `scale`"):
        eval(decide, names | {"scale": None})


def test_the_advice_on_sampling_works_as_printed():
    label([0])
    read, draw = re.search(r"`(jurybox\.Panel[^`]+)(\.sample\(\d+\))`", report()).groups()
    sample = eval(read + draw, {"jurybox": jurybox})
    label({0, *(item["row"] for item in sample["items"])})
    assert eval(read, {"jurybox": jurybox}).with_samples(sample).report()["fair"] >= 99


def test_an_accuracy_from_choosing_a_judge_in_each_fold_is_not_given_a_judges_name():
    label(range(100))
    shown = " ".join(report("--chosen-by", "random").split())
    assert all(f"{judge} 90.0%" in shown for judge in "abc")
    assert float(re.search(r"Whichever judge was best (\S+)%", shown)[1]) < 90
    assert "tests it on the others" in shown
    assert "At most 5.0% any 100.0%" in shown
    assert "It is more than the number of judges" in shown
