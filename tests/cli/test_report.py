import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import jurybox
from bench.rows import json_lines
from jurybox.cli.report import app
from jurybox.core.estimates.overview import MOST_ESTIMATES
from tests.core.comparison.test_comparison import answers
from tests.features.estimates.test_routes import BATTLES, ROWS
from tests.features.panels.histories import lines


def run(rows, *flags):
    return (
        CliRunner().invoke(app, ["-", *flags], input=lines(rows), catch_exceptions=False, env={"COLUMNS": "60"}).stdout
    )


def test_the_json_is_what_the_library_finds():
    panel = jurybox.Panel(ROWS)
    assert json.loads(run(ROWS, "--json")) == {
        "reading": panel.reading,
        "report": panel.report(),
        "calibration": panel.fit().summary(),
        "estimates": [{"label": label, "criterion": None, **panel.estimate(label=label)} for label in ("pass", "fail")],
        "leaderboard": None,
    }


def test_with_no_gold_it_says_what_the_judges_are_worth_and_what_to_do():
    shown = run([row | {"gold": None} for row in ROWS])
    assert re.search(r"share of pass 75\.0% \(\S+ to \S+\) 48", " ".join(shown.split()))
    assert "Label 48 more items, to measure the judges." in shown
    assert "Accuracy of plurality: unknown. To measure it" in shown
    assert not {"Estimate", "Leaderboard", "RMSE"} & set(shown.split())


def test_grades_on_many_criteria_fit_the_terminal_with_no_figure_cut():
    rows = [
        {"system": system, "criterion": f"criterion-{at}", "scale": [1, 5], "votes": {"[red]\x1b": 1.25, "b": 1.25}}
        for system in "xy"
        for at in range(9)
    ]
    shown = run(rows)
    assert max(map(len, shown.splitlines())) <= 60
    assert shown.partition("By the judges alone")[2].partition("--html")[0].count("1.25") == 18
    assert r"[red]\x1b" in shown


def test_thirty_criteria_and_thirty_systems_all_appear(tmp_path):
    criteria, systems = ([f"{kind}-{at:02}" for at in range(30)] for kind in ("criterion", "system"))
    rows = [
        {"system": system, "criterion": criterion, "candidates": ["pass", "fail"], "votes": {"a": "pass", "b": "fail"}}
        for system in systems
        for criterion in criteria
    ]
    shown, page = run(rows, "--html", tmp_path / "page.html"), (tmp_path / "page.html").read_text()
    assert all(name in shown and name in page for name in criteria + systems)
    estimates = json.loads(run(rows, "--json"))["estimates"]
    listed = [(each["criterion"], len(each["systems"])) for each in estimates if each["label"] == "pass"]
    assert listed == [(criterion, 30) for criterion in criteria]


def test_a_report_that_leaves_estimates_out_says_so():
    rows = [{"criterion": f"c{at}", "scale": [1, 5], "votes": {"a": 2}} for at in range(MOST_ESTIMATES + 1)]
    assert f"Only the first {MOST_ESTIMATES} estimates are listed" in run(rows)


def test_what_was_assumed_in_reading_goes_to_standard_error():
    rows = lines([{"id": "q", "votes": {"a": "pass"}}] * 2)
    assert "repeat" in CliRunner().invoke(app, ["-"], input=rows, catch_exceptions=False).stderr


def test_versus_says_whether_one_system_beats_another(tmp_path):
    rows = [row | {"id": f"{row['id']}/{copy}", "group": f"{row['group']}/{copy}"} for row in ROWS for copy in "ab"]
    shown = run(rows, "--versus", "old", "--html", tmp_path / "page.html")
    assert re.search(r"new is better than old.*new +\+25\.0 ", shown, re.DOTALL)
    assert re.search(r'</h1>\s*<p class="lede">Judges: .*Systems: ', (tmp_path / "page.html").read_text())
    assert "+25.0 <small>" in (tmp_path / "page.html").read_text()
    assert "new has no verdict. The systems have 5 pairs" in run(ROWS[:10], "--versus", "old")
    with pytest.raises(jurybox.InvalidInput, match="no system 'older'"):
        run(ROWS, "--versus", "older")


def test_systems_are_not_ranked_by_a_mix_of_corrected_and_uncorrected_grades():
    rows = [
        {"system": system, "criterion": criterion, "scale": [1, 5], "gold": gold, "votes": {"a": grade}}
        for system, grade, gold in (("checked", 2, 4), ("unchecked", 3, None))
        for criterion in "pqr" * 20
    ]
    assert "unchecked 3.00 3.00 3.00 checked 2.00 2.00 2.00" in " ".join(run(rows).split())


def test_the_leaderboards_of_many_criteria_share_a_bound_on_rows_and_say_so(monkeypatch):
    monkeypatch.setattr("jurybox.view.systems._MOST_ROWS", 4)
    rows = [
        {"criterion": criterion, "candidates": ["A", "B"], "authors": {"A": first, "B": last}, "votes": {"x": "A"}}
        for criterion in ("style", "truth")
        for first, last in (("best", "middling"), ("middling", "worst"), ("best", "worst"))
    ]
    shown = " ".join(run(rows).split())
    assert shown.count("These are the first 2 of 3 systems. The JSON has them all.") == 2
    assert len(json.loads(run(rows, "--json"))["leaderboards"][0]["systems"]) == 3


def test_the_page_is_written_but_never_over_what_was_read(tmp_path):
    assert "Leaderboard" in run(BATTLES, "--html", tmp_path / "page.html")
    assert "<svg" in (tmp_path / "page.html").read_text()
    with pytest.raises(jurybox.InvalidInput, match="one of the files"):
        CliRunner().invoke(app, [str(tmp_path / "page.html"), "--html", tmp_path / "page.html"], catch_exceptions=False)
    with pytest.raises(jurybox.InvalidInput, match="cannot be written"):
        run(BATTLES, "--html", tmp_path / "no" / "page.html")


def test_it_begins_with_how_the_file_and_its_outcomes_were_read(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("item,gold\nq,pass\n")
    shown = run([{"id": "q", "votes": {"a": "pass"}}], "--outcomes", str(sheet))
    assert shown.startswith("Judges: 'a'. Outcomes: 1 of 1 items, from 'sheet.csv'.")


@pytest.mark.parametrize(("labelled", "is_corrected"), [(10, False), (30, True)])
def test_it_asks_for_labels_to_correct_a_mean_grade_only_if_that_is_not_yet_corrected(labelled, is_corrected):
    rows = [
        {
            "id": n,
            "scale": [1, 5],
            "votes": {"a": 1 + n % 4, "b": 2 + n % 3},
            "gold": 2 + n % 4 if n < labelled else None,
        }
        for n in range(60)
    ]
    shown = " ".join(run(rows, "--chosen-by", "random").split())
    assert ("Estimate:" in shown, "can be corrected" in shown) == (is_corrected, not is_corrected)


def test_the_share_of_votes_and_the_share_of_items_have_different_names_and_worth_is_explained():
    examples = Path(__file__).parents[2] / "docs" / "examples"
    files = [str(examples / "sums.csv"), "--outcomes", str(examples / "sums-outcomes.csv"), "--chosen-by", "random"]
    shown = " ".join(CliRunner().invoke(app, files, catch_exceptions=False).stdout.split())
    assert "Mean vote: The difference according to the judges' votes" in shown
    assert set(re.findall(r"Judges: (The .*?)\.", shown)) == {
        "The share of items on which the label got the most votes"
    }
    assert "(worth 102)" in shown
    assert "for an equally precise estimate without the judges" in shown


def test_a_certificate_shows_the_share_and_the_error_of_each_label():
    def rows(said, gold, count):
        return [{"candidates": ["pass", "fail"], "votes": dict.fromkeys("abc", said), "gold": gold}] * count

    shown = run(rows("pass", "pass", 200) + rows("fail", "fail", 70) + rows("fail", "pass", 30))
    assert "fail (max error 15.0%) 33.3% 30.0% (21.9 to 39.6%)" in " ".join(shown.split())


def test_the_page_has_the_worst_items_with_their_reasons(tmp_path):
    mistake = {"id": "q", "candidates": ["pass", "fail"], "votes": {"a": "pass"}, "gold": "fail"}
    run([mistake | {"response": "Lyon", "reasons": {"a": "It sounds French."}}], "--html", tmp_path / "page.html")
    assert re.search("The worst items.*Lyon.*It sounds French", (tmp_path / "page.html").read_text(), re.DOTALL)


def test_a_criterion_with_no_good_label_says_so_and_the_others_are_compared(tmp_path):
    labelled, graded = (
        answers("old", 25, 30, **fields) + answers("new", 10, 30, **fields)
        for fields in (
            {"labels": ("right", "wrong"), "criterion": "correct"},
            {"labels": (5, 3), "scale": [1, 5], "criterion": "clear"},
        )
    )
    alone, mixed = (" ".join(run(rows).split()) for rows in (labelled, labelled + graded))
    assert re.search("new has no verdict. On 'correct': Nothing says which label.*--task=FILE", alone)
    assert re.search(
        r"Versus old.* new -1\.00 .* worse .*no verdict on one criterion. On 'correct'.*--task=FILE", mixed
    )
    (task := tmp_path / "task.yaml").write_text("criteria: {correct: {labels: [right, wrong]}, clear: {scale: [1, 5]}}")
    shown = run(labelled + graded, "--task", task)
    assert "new is worse than old" in shown
    assert "no verdict" not in shown
    with pytest.raises(jurybox.InvalidInput, match="which label"):
        jurybox.Panel(labelled + graded).compare("old", "new")


@pytest.mark.parametrize(
    ("systems", "start", "warns"), [((None, None), 0, True), (("a", "a"), 0, True), ("ab", 0, False), ("aa", 3, False)]
)
def test_files_that_blend_into_one_system_point_to_compare(tmp_path, monkeypatch, systems, start, warns):
    monkeypatch.chdir(tmp_path)
    for name, system, first in zip(("main.jsonl", "pr.jsonl"), systems, (0, start), strict=True):
        (tmp_path / name).write_bytes(json_lines(answers(system, 2, first + 3, response=name)[first:]))
    result = CliRunner().invoke(app, ["main.jsonl", "pr.jsonl"], catch_exceptions=False)
    assert ("jurybox compare main.jsonl pr.jsonl" in result.stderr) == warns
