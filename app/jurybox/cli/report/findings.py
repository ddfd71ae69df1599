"""Working out everything that applies to some files."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from jurybox.cli.bench.progress import showing_progress
from jurybox.cli.reading import as_flags
from jurybox.cli.terminal import printable
from jurybox.core.errors import InvalidInput
from jurybox.core.estimates import Overview, overview
from jurybox.core.formats.recorded import File, ReadOptions, RecordedRow
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.report import Report, report
from jurybox.core.jury.summary import CalibrationSummary
from jurybox.library.history import read_history
from jurybox.library.jury import Jury

_ENOUGH_OUTCOMES = 100
_READ, _FITTED = 0.5, 0.9
"""About how much of the time has gone by then."""


class Findings(NamedTuple):
    report: Report
    jury: Jury | None
    calibration: CalibrationSummary | None
    overview: Overview

    @property
    def document(self) -> dict[str, object]:
        return {"report": self.report, "calibration": self.jury and self.jury.summary(), **self.overview}

    @property
    def next_steps(self) -> list[str]:
        """The report's, and how to take them from a file."""
        steps = list(self.report["next_steps"])
        if self.report["labelled"] < min(self.report["elections"], _ENOUGH_OUTCOMES):
            steps.append(
                "In Python, jurybox.Panel.read(FILE).sample() draws items to label; their answers go in `gold`. "
                "Or import the file into a server, and label them in its pages."
            )
        if self.calibration and self.report["labelled"] >= _ENOUGH_OUTCOMES and _beats_the_plain_vote(self.calibration):
            steps.append(
                "To decide new items with this jury, pass jurybox.Panel.read(FILE).fit() to jurybox.tally, or "
                "import the file into a server and fit there."
            )
        return steps


def examine(
    files: Sequence[File], options: ReadOptions, versus: str | None, *, replaces: bool, knows_fit: bool
) -> Findings:
    """Progress, and what was assumed in reading, go to standard error.

    A report that `knows_fit` is a server's once the calibration is active; otherwise it is `Panel.report`'s.
    """
    with showing_progress("Reporting") as progress:
        record, _, notes = read_history(files, options, replaces=replaces, on_row=_by_lines(files, progress))
        systems, calibration = overview(record, versus), None
        with suppress(InvalidInput):  # No row has both a vote and an outcome.
            calibration = fit(record)
        progress(_FITTED)
        found = report(record, calibration=calibration if knows_fit else None)
    for warning in notes.describe_warnings(as_flags):
        print(f"jurybox: {printable(warning)}", file=sys.stderr)
    if calibration is None:
        return Findings(found, None, None, systems)
    return Findings(found, Jury(calibration), calibration.summary(), systems)


def write_page(path: Path, title: str, findings: Findings) -> None:
    from jurybox.server.pages.standalone import standalone_page

    advised = findings.report.copy()
    advised["next_steps"] = findings.next_steps
    page = standalone_page(title, advised, findings.calibration, **findings.overview)
    try:
        path.write_text(page, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise InvalidInput.at(("--html",), f"{path} cannot be written: {error.strerror}.") from None
    print(f"Wrote {path}.", file=sys.stderr)


def _beats_the_plain_vote(calibration: CalibrationSummary) -> bool:
    if grades := calibration.get("grades"):
        return (grades["rmse"] or 0) < (grades["mean_rmse"] or 0)
    return (calibration["accuracy"] or 0) > (calibration["plurality_accuracy"] or 0)


def _by_lines(files: Sequence[File], progress: Callable[[float], None]) -> Callable[[RecordedRow], None]:
    *starts, lines = accumulate((file.data.count(b"\n") + 1 for file in files), initial=0)
    start_of = dict(zip((file.name for file in files), starts, strict=True))
    return lambda row: progress(_READ * min((start_of.get(row.file, 0) + row.line) / lines, 1))
