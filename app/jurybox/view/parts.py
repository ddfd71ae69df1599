"""The parts that a report's view is built from, whether they come from a server or from a file."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from jurybox.core.comparison.findings import SystemFindings
from jurybox.core.estimates.overview import without_complements
from jurybox.core.estimates.shapes import NamedEstimate
from jurybox.core.items import ListedItem
from jurybox.core.jury.plan import Plan
from jurybox.core.jury.report import Report
from jurybox.core.jury.report.shapes import Grader, Judge
from jurybox.core.jury.summary import CalibrationSummary
from jurybox.view.elements import Link
from jurybox.view.paging import Paged

Likeness = Literal["agreement", "kappa", "error_correlation"]
"""The measures of how alike two judges are."""

_JUDGES_A_PAGE = 25


class ViewOptions(NamedTuple):
    """The options by which a reader chooses what a report shows."""

    criterion: str | None = None
    versus: str | None = None
    """The system that the others are compared with."""
    likeness: Likeness = "agreement"
    page: int = 1
    """Which page of the judges to show."""
    topic: str | None = None
    since: str | None = None
    """The date from which items count."""


class ReportParts(NamedTuple):
    """All that is known of a panel, narrowed to what the reader has asked to see."""

    report: Report
    estimates: Sequence[NamedEstimate]
    findings: SystemFindings
    calibration: CalibrationSummary | None
    fitted_at: datetime | None
    """When a server fitted the calibration. It is None for a file's."""
    judges: Paged[Judge]
    """One page of the judges, the most accurate first."""
    graders: Paged[Grader]
    """One page of the judges that gave grades, the most lenient first."""
    options: ViewOptions
    plan: Plan | None = None
    """The plan for the prices that the reader gave, if any."""
    worst_items: Sequence[ListedItem] = ()
    is_from_file: bool = False
    """True in `jurybox report`, whose reader has flags and no server."""

    def items_link(self, **filters: str) -> Link:
        """Return the link to the list of the report's items that pass these filters too."""
        own = {"criterion": self.options.criterion, "topic": self.options.topic, "since": self.options.since}
        return Link("/items", {name: value for name, value in own.items() if value} | filters)


def gather_parts(
    report: Report,
    findings: SystemFindings,
    calibration: CalibrationSummary | None,
    options: ViewOptions,
    fitted_at: datetime | None = None,
) -> ReportParts:
    """Gather a panel's report, estimates and calibration, keeping the page of judges asked for."""
    graders = report["grades"]["judges"] if report["grades"] else []
    return ReportParts(
        report,
        without_complements(findings.overview["estimates"] or (), findings.good_labels),
        findings,
        calibration,
        fitted_at,
        Paged.of(sorted(report["judges"], key=_most_accurate_first), options.page, _JUDGES_A_PAGE),
        Paged.of(sorted(graders, key=lambda judge: -judge["mean"]), options.page, _JUDGES_A_PAGE),
        options,
    )


def has_choices(report: Report) -> bool:
    """Return whether any of the panel's elections chooses among candidates, rather than giving a grade."""
    return report["elections"] > (report["grades"]["elections"] if report["grades"] else 0)


def _most_accurate_first(judge: Judge) -> tuple[float, int]:
    """Return a sort key: the lower end of the judge's accuracy, so that one lucky ballot does not top a long record."""
    interval = judge["accuracy_interval"]
    return -interval[0] if interval else 1, -judge["ballots"]
