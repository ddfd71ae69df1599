"""A record whose outcomes are all known, but shown to a fit only where they have been asked for. It needs no server."""

from dataclasses import replace

import numpy as np

from bench.rows import json_lines
from bench.run import Row
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.certify_sample import certify_sample
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.teaching import most_instructive
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import read_cases
from jurybox.core.record.fairness import Basis
from jurybox.core.record.from_contest import observe
from jurybox.core.record.panel_record import NO_OUTCOME, NONE, PanelRecord
from jurybox.core.stats.folds import units


def record_of(rows: list[Row]) -> PanelRecord:
    """Return the record of the rows that have both an outcome and a choice."""
    cases = enumerate(read_cases(json_lines(rows)))
    return build_record(RecordRow.of(observe(case.contest), case.truth, key) for key, case in cases).labelled()


class PartlyLabelled:
    """Reveals a record's outcomes sample by sample, and weighs each fair one by its chance of being drawn."""

    def __init__(self, record: PanelRecord, random: np.random.Generator) -> None:
        self._record, self._random = record, random
        self._is_known, self._is_fair = np.zeros((2, len(record)), bool)
        self._chance_of_missing = np.ones(len(record))

    def label_at_random(self, size: int) -> None:
        """Reveal the outcomes of a uniform sample."""
        self._reveal_fair(self._random.permutation(len(self._record))[:size], size / len(self._record))

    def label_whole_groups(self, count: int) -> None:
        """Reveal all outcomes of so many groups, drawn at random."""
        unit = units(self._record)
        drawn = self._random.permutation(groups := np.unique(unit))[:count]
        self._reveal_fair(np.flatnonzero(np.isin(unit, drawn)), count / len(groups))

    def label_to_certify(self, size: int, max_error: float) -> None:
        """Reveal the outcomes of a `certify` sample."""
        sample = certify_sample(self._shown(), max_error, size, self._seed())
        self._reveal_fair(sample.positions, sample.chances)

    def label_to_teach(self, size: int) -> None:
        """Reveal the outcomes of a `teach` sample, which are not fair."""
        self._is_known[most_instructive(self._shown(), size, self._seed())] = True

    def fit(self) -> Calibration:
        """Fit a calibration on the outcomes that have been revealed."""
        return fit(self._shown())

    def _seed(self) -> int:
        return int(self._random.integers(2**32))

    def _reveal_fair(self, positions: Indices, chances: Floats | float) -> None:
        """Reveal some outcomes, given the chance that each item of the record had of being among them."""
        self._is_known[positions] = self._is_fair[positions] = True
        self._chance_of_missing *= 1 - chances

    def _shown(self) -> PanelRecord:
        """Return the record with only the outcomes that have been revealed."""
        columns, weight = self._record.elections, np.zeros(len(self._record))
        weight[self._is_fair] = 1 / (1 - self._chance_of_missing[self._is_fair])
        shown = columns._replace(
            truth=np.where(self._is_known, columns.truth, NO_OUTCOME),
            truth_name=np.where(self._is_known, columns.truth_name, NONE),
            fair=self._is_fair.copy(),
            weight=weight,
            covered=np.ones(len(weight), bool),
            basis=np.select([self._is_fair, self._is_known], [Basis.SAMPLE, Basis.SELECTED], Basis.UNLABELLED),
        )
        return replace(self._record, elections=shown)
