"""Builds what a panel's report says as plain data, which the terminal and the pages both draw.

To add a section, write a function that yields it from the `ReportParts`, and list that function in `_SECTIONS`.
"""

from collections.abc import Callable, Iterable

from jurybox.view import annotators, calibration, costs, items, judges, rivals, summary, systems, trends
from jurybox.view.elements import ReportView, Section
from jurybox.view.parts import ReportParts

_SECTIONS: tuple[Callable[[ReportParts], Iterable[Section]], ...] = (
    summary.no_elections,
    summary.changed_judges,
    rivals.verdicts,
    systems.estimates,
    systems.leaderboards,
    trends.over_time,
    summary.headline_figures,
    annotators.panel_against_people,
    summary.warnings,
    summary.next_steps,
    costs.accuracy_against_cost,
    judges.pager,
    judges.accuracy,
    judges.likeness,
    judges.records,
    judges.label_use,
    judges.grades,
    judges.likeness_of_grades,
    items.worst,
    calibration.held_out_figures,
)


def build_view(title: str, parts: ReportParts) -> ReportView:
    """Return the view of a report: its title, its size, and each section that applies, in reading order."""
    sections = [section for build in _SECTIONS for section in build(parts)]
    return ReportView(title, summary.describe_size(parts.report), parts.report["simulated"], sections)
