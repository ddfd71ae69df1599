import json

import pytest
from typer.testing import CliRunner

import jurybox
from jurybox.cli.report import app
from tests.features.estimates.test_routes import BATTLES, ROWS
from tests.features.panels.histories import lines


def run(rows, *flags):
    return (
        CliRunner().invoke(app, ["-", *flags], input=lines(rows), catch_exceptions=False, env={"COLUMNS": "60"}).stdout
    )


def test_the_json_is_what_the_library_finds():
    panel = jurybox.Panel(ROWS)
    assert json.loads(run(ROWS, "--json")) == {
        "report": panel.report(),
        "calibration": panel.fit().summary(),
        "estimates": [{"label": label, "criterion": None, **panel.estimate(label=label)} for label in ("pass", "fail")],
        "leaderboard": None,
    }


def test_with_no_gold_it_says_what_the_judges_are_worth_and_what_to_do():
    shown = run([row | {"gold": None} for row in ROWS])
    assert "share of pass 48 75.0%" in " ".join(shown.split())
    assert "more at random" in shown
    assert not {"Accuracy", "Interval", "Leaderboard", "RMSE"} & set(shown.split())


def test_grades_on_many_criteria_fit_the_terminal_with_no_figure_cut():
    rows = [
        {"system": system, "criterion": f"criterion-{at}", "scale": [1, 5], "votes": {"[red]\x1b": 1.25, "b": 1.25}}
        for system in "xy"
        for at in range(9)
    ]
    shown = run(rows)
    assert max(map(len, shown.splitlines())) <= 60
    assert shown.count("1.25*") == 18
    assert r"[red]\x1b" in shown


def test_the_page_is_written_but_never_over_what_was_read(tmp_path):
    assert "Leaderboard" in run(BATTLES, "--html", tmp_path / "page.html")
    assert "<svg" in (tmp_path / "page.html").read_text()
    with pytest.raises(jurybox.InvalidInput, match="one of the files"):
        CliRunner().invoke(app, [str(tmp_path / "page.html"), "--html", tmp_path / "page.html"], catch_exceptions=False)
    with pytest.raises(jurybox.InvalidInput, match="cannot be written"):
        run(BATTLES, "--html", tmp_path / "no" / "page.html")
