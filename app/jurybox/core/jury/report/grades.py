"""The report on grades: how far the judges agree, how harsh each is, and how near they come to the outcomes."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import sqrt

import numpy as np

from jurybox.core.jury.report.ballots import rows_by_voter
from jurybox.core.jury.report.pairs import MOST_PAIRED, independent_judges, pair_moments, pearson
from jurybox.core.jury.report.shapes import Grader, GraderPair, GradesReport
from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.fairness import Basis
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.centring import centred
from jurybox.core.stats.sampling import Design

_ELECTIONS_AT_ONCE = 2_000
_MOST_CORRELATED = 25


class GradeSheet:
    """A record's grades. Every array but those of elections has one entry for each grade."""

    def __init__(self, record: PanelRecord) -> None:
        self.record, self.design = record, Design.of(record)
        self.is_graded = ~np.isnan(record.elections.low)
        seat, self.grade = record.grades
        self.election, self.voter = record.seat_election[seat], record.seats.voter[seat]
        self.turnout = np.bincount(self.election, minlength=len(record))
        self.total = total_by(self.election, self.grade, len(record))
        self.truth = np.where(record.elections.fair, record.elections.true_grade, np.nan)

    @cached_property
    def judges(self) -> dict[str, Indices]:
        """Return the rows of each named voter's grades, for the voters that gave any."""
        rows = rows_by_voter(self.record, np.arange(len(self.grade)), self.voter)
        return {name: own for name, own in zip(self.record.names.voters[1:], rows[1:], strict=True) if len(own)}

    def others(self, rows: Indices) -> Floats:
        """Return the mean of the other grades in each of these grades' elections, or NaN where a grade stood alone."""
        election = self.election[rows]
        count = self.turnout[election] - 1
        return np.asarray((self.total[election] - self.grade[rows]) / np.where(count, count, np.nan))

    def centred(self, rows: Indices, values: Floats, weights: Floats | None = None) -> Floats:
        """Subtract from a value of each of these grades the mean of those values on its criterion."""
        return centred(values, self.record.elections.criterion[self.election[rows]] + 1, weights)

    def with_outcomes(self, rows: Indices) -> Indices:
        """Keep only the rows of grades whose elections have a fair outcome."""
        return np.compress(~np.isnan(self.truth[self.election[rows]]), rows)


def grades_report(sheet: GradeSheet, most_judges: int) -> GradesReport | None:
    """Return the report's section on grades, or None where no election has a scale."""
    if not sheet.is_graded.any():
        return None
    record, is_compared = sheet.record, sheet.turnout[sheet.election] > 1
    election, columns = sheet.election[is_compared], record.elections
    # As shares, or judges would seem to agree merely by using the same scale for each election.
    grade = (sheet.grade[is_compared] - columns.low[election]) / (columns.high - columns.low)[election]
    scored = np.flatnonzero(~np.isnan(sheet.truth) & (sheet.turnout > 0))
    busiest = sorted(sheet.judges, key=lambda name: -len(sheet.judges[name]))
    labelled = [rows for name in busiest if len(rows := sheet.with_outcomes(sheet.judges[name]))]
    error_correlation = _error_correlation(sheet, labelled[:MOST_PAIRED])
    return GradesReport(
        elections=int(sheet.is_graded.sum()),
        labelled=int((sheet.is_graded & record.has_outcome).sum()),
        fair=int((sheet.is_graded & columns.fair & (columns.basis != Basis.UNKNOWN)).sum()),
        criteria=[
            record.names.criteria[at] for at in np.unique(record.elections.criterion[sheet.is_graded]) if at != NONE
        ],
        alpha=interval_alpha(election, grade),
        ordinal_alpha=interval_alpha(election, _midranks(grade)),
        rmse=_rmse(sheet.design[scored], sheet.total[scored] / sheet.turnout[scored] - sheet.truth[scored]),
        error_correlation=error_correlation,
        effective_size=None if error_correlation is None else independent_judges(len(labelled), error_correlation),
        judges=[_grader_figures(sheet, name) for name in sorted(busiest[:most_judges])],
        pairs=list(_grader_pairs(sheet, sorted(busiest[:_MOST_CORRELATED]))),
    )


def correlation(first: Floats, second: Floats, weights: Floats) -> float | None:
    """Return Pearson's weighted correlation of two series, or None where either never varied."""
    if not len(first) or not np.ptp(first) or not np.ptp(second):
        return None
    first, second = first - np.average(first, weights=weights), second - np.average(second, weights=weights)
    return float(np.clip(weights @ (first * second) / sqrt((weights @ first**2) * (weights @ second**2)), -1, 1))


def _grader_figures(sheet: GradeSheet, name: str) -> Grader:
    """Return one judge's mean grade, its leniency, and its bias, error and correlation against the outcomes."""
    rows = sheet.judges[name]
    above = sheet.grade[rows] - sheet.others(rows)
    above, labelled = above[~np.isnan(above)], sheet.with_outcomes(rows)
    grade, truth = sheet.grade[labelled], sheet.truth[sheet.election[labelled]]
    design = sheet.design[sheet.election[labelled]]
    bias = design.average(grade - truth)
    return Grader(
        voter=name,
        ballots=len(rows),
        mean=float(sheet.grade[rows].mean()),
        leniency=float(above.mean()) if len(above) else None,
        bias=bias.mean,
        bias_interval=bias.interval,
        rmse=_rmse(design, grade - truth),
        correlation=correlation(grade, truth, design.weights),
    )


def _grader_pairs(sheet: GradeSheet, judges: list[str]) -> Iterator[GraderPair]:
    """Yield the correlation of the grades of each two of these judges that graded some election together."""
    for a, b in combinations(judges, 2):
        row_of_a = np.full(len(sheet.record), NONE)
        row_of_a[sheet.election[sheet.judges[a]]] = sheet.judges[a]
        first = row_of_a[sheet.election[sheet.judges[b]]]
        if (met := first != NONE).any():
            x, y = (sheet.centred(rows, sheet.grade[rows]) for rows in (first[met], sheet.judges[b][met]))
            yield GraderPair(a=a, b=b, elections=len(x), correlation=correlation(x, y, np.ones(len(x))))


def _rmse(design: Design, errors: Floats) -> float | None:
    """Return the weighted root mean square of some errors, or None with none."""
    return None if (square := design.mean(errors**2)) is None else sqrt(square)


def interval_alpha(election: Indices, values: Floats) -> float | None:
    """Return Krippendorff's alpha with squared distances, from the values of elections that have several.

    It is None where the values never vary.
    """
    if not len(values) or not np.ptp(values):
        return None
    size = np.bincount(election)[election]
    within = centred(values, election)
    return 1 - float(within**2 @ (size / (size - 1))) / len(values) / float(values.var(ddof=1))


def _midranks(values: Floats) -> Floats:
    """Replace each value by its mid-rank. Krippendorff's ordinal distance between two values is the difference of
    these.
    """
    _, value, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[value])


def _error_correlation(sheet: GradeSheet, judges: list[Indices]) -> float | None:
    """Return the mean correlation of two judges' errors, over the pairs that have one, or None where none has.

    `judges` holds the rows of each judge's grades that have an outcome.
    """
    if len(judges) < 2:
        return None
    width = sheet.record.elections.high - sheet.record.elections.low
    elections = [sheet.election[rows] for rows in judges]
    errors = [
        sheet.centred(rows, (sheet.grade[rows] - sheet.truth[own]) / width[own], sheet.design.weights[own])
        for rows, own in zip(judges, elections, strict=True)
    ]
    labelled, moments = np.flatnonzero(~np.isnan(sheet.truth)), np.zeros((6, 1))
    for start in range(0, len(labelled), _ELECTIONS_AT_ONCE):
        some = labelled[start : start + _ELECTIONS_AT_ONCE].astype(np.int32)
        present, wrong = np.zeros((2, len(some), len(judges)))
        for column, (own, error) in enumerate(zip(elections, errors, strict=True)):
            span = slice(own.searchsorted(some[0]), own.searchsorted(some[-1], side="right"))
            row = some.searchsorted(own[span])
            present[row, column], wrong[row, column] = 1, error[span]
        moments = moments + pair_moments(present, wrong, sheet.design.weights[some])
    correlations = pearson(moments)
    return None if np.isnan(correlations).all() else float(np.nanmean(correlations))
