"""Juries to save with a release: with weights alone, with leans, with terms for systems, and for grades."""

import csv

import jurybox
from jurybox.core.jury.simulation import JURORS, TOPICS, Juror, simulate
from tests.compatibility.decisions import decision_of, spread_of_choices, spread_of_grades
from tests.compatibility.specimens import EXAMPLES, verdict_on

_JUDGES = ("first", "second", "third")


def save_juries(folder):
    """Fit each jury and save it in the folder as NAME.json. Return each one's decisions on a spread of elections."""
    with (EXAMPLES / "sums.csv").open(encoding="utf-8") as file:
        sums = [row | {"gold": verdict_on(row)} for row in csv.DictReader(file)]
    panels = {
        "choices": (
            jurybox.Panel(simulate(1500)),
            spread_of_choices([juror.name for juror in JURORS], "ABCD", topics=(None, *TOPICS)),
        ),
        "leans": (
            jurybox.Panel(sums, candidates=["pass", "fail"]),
            spread_of_choices(["strict", "lenient", "hasty"], ("pass", "fail")),
        ),
        "systems": (
            jurybox.Panel(_verdicts_on_two_systems()),
            [
                *spread_of_choices(_JUDGES, ("yes", "no"), systems=("strong", "WEAK", "new", None)),
                *spread_of_choices(_JUDGES, ("True.", "false"), systems=("strong", "weak")),
            ],
        ),
        "grades": (
            jurybox.Panel.read(EXAMPLES / "grades.csv", scale=[1, 5]),
            spread_of_grades(["harsh", "careful", "kind"], ("clarity", "accuracy"), (1, 5)),
        ),
    }
    decisions = {}
    for name, (panel, requests) in panels.items():
        jury = panel.fit()
        jury.save(folder / f"{name}.json")
        decisions[name] = [
            {"request": request, "decision": decision_of(jurybox.tally(request, jury=jury))} for request in requests
        ]
    return decisions


def _verdicts_on_two_systems():
    """Return labelled rows in which `yes` is mostly right for the system `strong`, and mostly wrong for `weak`."""
    rows = simulate(1000, [Juror(name, 0.8) for name in _JUDGES], candidates=("yes", "no"))
    return [
        row | {"system": "strong" if (row["gold"] == "yes") == bool(number % 5) else "weak"}
        for number, row in enumerate(rows)
    ]
