"""The page of one panel. `jurybox report --html` draws the same charts, so this imports nothing of the server."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from jurybox.core.drift import describe, is_slight_agreement
from jurybox.core.estimates.overview import without_complements
from jurybox.core.estimates.shapes import Leaderboard, NamedEstimate
from jurybox.core.jury.calibration import CalibrationSummary
from jurybox.core.jury.report import Report
from jurybox.core.jury.report.shapes import Judge, Pair
from jurybox.core.voting.names import counted
from jurybox.server.pages.charts import SHADES, Axis, Cell, Matrix
from jurybox.server.pages.paging import Window
from jurybox.server.pages.rendering import Links, render
from jurybox.server.pages.text import clip, fixed, percent

Likeness = Literal["agreement", "kappa", "error_correlation"]

_JUDGES = 25


class Measure(NamedTuple):
    """One way in which two judges are alike."""

    label: str
    meaning: str
    spell: Callable[[float], str]


MEASURES: dict[Likeness, Measure] = {
    "agreement": Measure("Agreement", "How often two judges vote alike.", partial(percent, places=0)),
    "kappa": Measure("Kappa", "Agreement beyond chance, by Cohen's kappa.", fixed),
    "error_correlation": Measure("Errors", "The correlation between two judges' being wrong.", fixed),
}


class Findings(NamedTuple):
    """All that is known of a panel."""

    report: Report
    calibration: CalibrationSummary | None
    estimates: Sequence[NamedEstimate] | None
    leaderboard: Leaderboard | None


def panel_page(links: Links, findings: Findings, likeness: Likeness, page: int, **context: object) -> str:
    return render("panel", links, is_served=True, **charts_of(findings, likeness, page), **context)


def charts_of(findings: Findings, likeness: Likeness = "agreement", page: int = 1) -> dict[str, Any]:
    """What `panel/findings.html` draws. `page` is that of the judges."""
    report, estimates = findings.report, without_complements(findings.estimates or ())
    graders = sorted(report["grades"]["judges"], key=lambda judge: -judge["mean"]) if report["grades"] else []
    judges = Window.of(sorted(report["judges"], key=_surely_best_first), page, _JUDGES)
    changes = set(map(describe, report["drift"]))  # They have a card of their own.
    heat_map, heat = _heat_map([judge["voter"] for judge in judges.rows], report["pairs"], likeness)
    return findings._asdict() | {
        "warnings": [warning for warning in report["warnings"] if warning not in changes],
        "judges": judges,
        "graders": Window.of(graders, page, _JUDGES),
        "voters": list(dict.fromkeys(judge["voter"] for judge in (*report["judges"], *graders))),
        "shares": [estimate for estimate in estimates if estimate["label"] is not None],
        "means": [estimate for estimate in estimates if estimate["label"] is None],
        "is_slight_agreement": is_slight_agreement,
        "Axis": Axis,
        "heat_map": heat_map,
        "heat": heat,
        "shades": SHADES,
        "measures": MEASURES,
        "likeness": likeness,
    }


def _surely_best_first(judge: Judge) -> tuple[float, int]:
    """By the lower end of its accuracy, so that one lucky ballot does not top a long record."""
    interval = judge["accuracy_interval"]
    return -interval[0] if interval else 1, -judge["ballots"]


def _heat_map(voters: Sequence[str], pairs: Sequence[Pair], likeness: Likeness) -> tuple[Matrix | None, Axis]:
    """No matrix where no two of these voters have the figure."""
    places, measure = {voter: place for place, voter in enumerate(voters)}, MEASURES[likeness]
    among = (pair for pair in pairs if pair["a"] in places and pair["b"] in places)
    figures = [(pair, figure) for pair in among if (figure := pair[likeness]) is not None]
    scale = Axis.in_tenths(figure for _, figure in figures)
    rows: list[list[Cell | None]] = [[None] * len(voters) for _ in voters]
    for pair, figure in figures:
        met = counted(pair["labelled"] if likeness == "error_correlation" else pair["elections"], "election")
        title = f"{clip(pair['a'], 60, voters)} and {clip(pair['b'], 60, voters)}: {measure.spell(figure)} in {met}"
        a, b = places[pair["a"]], places[pair["b"]]
        rows[a][b] = rows[b][a] = Cell(measure.spell(figure), f"shade-{scale.shade(figure)}", title)
    return Matrix(voters, rows, len(voters)) if figures else None, scale
