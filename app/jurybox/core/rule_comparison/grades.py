"""Scores the rules for grades by their root mean squared error, against the judges' mean."""

from collections.abc import Sequence

import numpy as np

from jurybox.core.jury.fitting.grade_fit import held_out_values
from jurybox.core.jury.fitting.grade_regression import GradeTable
from jurybox.core.jury.fitting.splitting import fair_part, split
from jurybox.core.record.arrays import Floats, starts_of
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.rule_comparison.differences import as_difference, tidy
from jurybox.core.rule_comparison.report import GRADE_BASELINE, MEAN_OUTCOME, Difference, GradeScore, GradeScores
from jurybox.core.stats.folds import FOLDS, order_by_digest, units
from jurybox.core.stats.gains import rmse_gain, rmse_of
from jurybox.core.stats.intervals import Z_TWO_SIDED
from jurybox.core.stats.sampling import Design


def score_grades(record: PanelRecord, items: Sequence[str | int], seed: int) -> GradeScores:
    """Score the mean, the median and rule `jury` on graded elections, of which at least one is fair.

    With fewer independent elections than folds, nothing is learned.
    """
    table, learned = GradeTable.of(fair_part(record)), {}
    if len(np.unique(units(table.record))) >= FOLDS:
        found = held_out_values(record, split(record, FOLDS, order_by_digest(items, seed)).hands)
        table, learned = found.table, {"jury": found.learned, MEAN_OUTCOME: found.constant}
    values = {GRADE_BASELINE: table.means(table.grade), "estimate_median": _medians(table)} | learned
    squares, design = {rule: table.squared_errors(own) for rule, own in values.items()}, Design.of(table.record)

    def gain(rule: str, over: str) -> Difference:
        """Return how much lower one rule's root mean squared error is than another's."""
        mean, error = rmse_gain(design, squares[rule], squares[over])
        return as_difference(mean, (mean - Z_TWO_SIDED * error, mean + Z_TWO_SIDED * error), len(design))

    def score(rule: str) -> GradeScore:
        """Return one rule's root mean squared error, and its gain over the judges' mean."""
        rmse, interval = rmse_of(design, squares[rule])
        return GradeScore(
            rule=rule,
            rmse=tidy(rmse),
            interval=list(map(tidy, interval)) if interval else None,
            gain=None if rule == GRADE_BASELINE else gain(rule, GRADE_BASELINE),
            learned=rule in learned,
        )

    return GradeScores(
        rows=len(design),
        results=sorted(map(score, values), key=lambda result: result["rmse"]),
        jury_over_mean_outcome=gain("jury", MEAN_OUTCOME) if learned else None,
    )


def _medians(table: GradeTable) -> Floats:
    """Return the median of each election's grades."""
    ranked, starts = table.grade[np.lexsort((table.grade, table.election))], starts_of(table.judges)[:-1]
    return np.asarray((ranked[starts + (table.judges - 1) // 2] + ranked[starts + table.judges // 2]) / 2)
