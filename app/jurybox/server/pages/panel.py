"""The page of one panel."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from jurybox.core.jury.report.shapes import Judge, Pair
from jurybox.core.voting.names import counted
from jurybox.features.panels.schemas import PanelReport
from jurybox.infra.storage.records import LogRecord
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


def panel_page(links: Links, report: PanelReport, calibration: LogRecord | None, likeness: Likeness, page: int) -> str:
    judges = Window.of(_ranked(report["judges"]), page, _JUDGES)
    intervals = [report["plurality_accuracy_interval"], *(judge["accuracy_interval"] for judge in judges.rows)]
    heat_map, heat = _heat_map([judge["voter"] for judge in judges.rows], report["pairs"], likeness)
    return render(
        "panel",
        links,
        report=report,
        judges=judges,
        scale=Axis.in_tenths(end for interval in intervals for end in interval or ()),
        heat_map=heat_map,
        heat=heat,
        shades=SHADES,
        measures=MEASURES,
        likeness=likeness,
        calibration=calibration and calibration.contents()["summary"] | {"created_at": calibration.created_at},
    )


def _ranked(judges: Sequence[Judge]) -> list[Judge]:
    """The most accurate first. In a crowd the busiest, who have the surest figures and the most meetings."""
    if len(judges) > _JUDGES:
        return sorted(judges, key=lambda judge: -judge["ballots"])
    return sorted(judges, key=lambda judge: (judge["accuracy"] is None, -(judge["accuracy"] or 0), -judge["ballots"]))


def _heat_map(voters: Sequence[str], pairs: Sequence[Pair], likeness: Likeness) -> tuple[Matrix | None, Axis]:
    """No matrix where no two of these voters have the figure."""
    places, measure = {voter: place for place, voter in enumerate(voters)}, MEASURES[likeness]
    among = (pair for pair in pairs if pair["a"] in places and pair["b"] in places)
    figures = [(pair, figure) for pair in among if (figure := pair[likeness]) is not None]
    scale = Axis.in_tenths(figure for _, figure in figures)
    rows: list[list[Cell | None]] = [[None] * len(voters) for _ in voters]
    for pair, figure in figures:
        met = counted(pair["labelled"] if likeness == "error_correlation" else pair["elections"], "election")
        title = f"{clip(pair['a'], 60)} and {clip(pair['b'], 60)}: {measure.spell(figure)} in {met}"
        a, b = places[pair["a"]], places[pair["b"]]
        rows[a][b] = rows[b][a] = Cell(measure.spell(figure), f"shade-{scale.shade(figure)}", title)
    return Matrix(voters, rows, len(voters)) if figures else None, scale
