"""Juries to save with a release: one that weighs choices, one that has learned leans, and one that grades."""

import csv

import jurybox
from jurybox.core.jury.simulation import JURORS, TOPICS, simulate
from tests.compatibility.decisions import decision_of, spread_of_choices, spread_of_grades
from tests.compatibility.specimens import EXAMPLES, verdict_on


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
