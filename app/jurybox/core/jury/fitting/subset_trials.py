"""Subsets of a panel on trial: fitted on one half of a history, and scored on the other's fair outcomes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import fsum, sqrt

import numpy as np

from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.fitting.design_matrix import fold_of
from jurybox.core.jury.fitting.grade_fit import fit_grade_model
from jurybox.core.jury.fitting.grade_regression import GradeTable
from jurybox.core.jury.fitting.joint import MOST_JUDGES, joint
from jurybox.core.jury.fitting.labels import commonest_label, fixed_labels
from jurybox.core.jury.fitting.methods import helpful_terms
from jurybox.core.jury.fitting.subsets import Merits, Subset
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.record.arrays import Floats
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.gains import paired_gain, rmse_gain
from jurybox.core.stats.intervals import Gain
from jurybox.core.stats.sampling import Design

_EVERY_SIZE_UP_TO = 16
_MOST_TRIALS = 16


class SubsetTrials(ABC):
    """Held-out trials of the promising subsets of a panel. `whole` is every voter, and each has a price in `costs`."""

    def __init__(self, merits: Merits, judging: PanelRecord, whole: Subset, costs: Mapping[str, float]) -> None:
        self.whole, self.design, self._judging, self._costs = whole, Design.of(judging), judging, costs
        self._scores: dict[Subset, Floats] = {}
        self._ranked = sorted(merits.search(costs), key=lambda subset: (-merits.of(subset), len(subset)))

    def cost(self, subset: Subset) -> float:
        """Return the price of asking each voter of a subset once."""
        return fsum(self._costs[voter] for voter in subset)

    def best_by_size(self) -> list[Subset]:
        """Return the best subset of each small size, then of sizes that double, and the whole panel."""
        best = {len(subset): subset for subset in reversed(self._ranked)} | {len(self.whole): self.whole}
        return [
            best[size]
            for size in sorted(best)
            if size <= _EVERY_SIZE_UP_TO or size.bit_count() == 1 or size == len(self.whole)
        ]

    def bargains(self) -> list[Subset]:
        """Return ever cheaper subsets, each the best at its price. Testing them in this fixed order needs no
        correction.
        """
        frontier, price = [], self.cost(self.whole)
        for subset in self._ranked:
            if self.cost(subset) < price:
                frontier.append(subset)
                price = self.cost(subset)
        if len(frontier) <= _MOST_TRIALS:
            return frontier
        return [frontier[trial * (len(frontier) - 1) // (_MOST_TRIALS - 1)] for trial in range(_MOST_TRIALS)]

    def scores(self, subset: Subset) -> Floats:
        """Return how these voters alone do on each held-out election, working it out only once."""
        if subset not in self._scores:
            self._scores[subset] = self._score(subset)
        return self._scores[subset]

    @abstractmethod
    def loss(self, subset: Subset) -> Gain:
        """Return what the whole panel gains over these voters."""

    @abstractmethod
    def _score(self, subset: Subset) -> Floats:
        """Fit on these voters alone, and score them on each held-out election."""


class ChoiceTrials(SubsetTrials):
    """Trials of subsets on choices. A score is a credit, which is 0 where none of the subset voted."""

    def __init__(self, choosing: PanelRecord, judging: PanelRecord, whole: Subset, costs: Mapping[str, float]) -> None:
        self._choosing = fold_of(choosing, *helpful_terms(choosing))
        merits = Merits.of_choices(self._choosing, TrackRecords(self._choosing).busiest(MOST_JUDGES))
        super().__init__(merits, judging, whole, costs)

    def loss(self, subset: Subset) -> Gain:
        """Return the accuracy that the whole panel gains over these voters."""
        return paired_gain(self.design, self.scores(self.whole), self.scores(subset))

    def unbeaten_label(self) -> str | None:
        """Return the commonest fixed label, unless the whole panel is clearly more accurate than always giving it."""
        if not (labels := fixed_labels(self._judging)):
            return None
        label, credits = commonest_label(self._judging, labels)
        return None if paired_gain(self.design, self.scores(self.whole), credits).is_clear else label

    def _score(self, subset: Subset) -> Floats:
        """Fit joint weights for these voters alone, and return their credit on each held-out election."""
        return jury_credits(joint(self._choosing, set(subset)), _with_only_voters(self._judging, subset))


class GradeTrials(SubsetTrials):
    """Trials of subsets on grades. A score is a squared error, which is the mean outcome's where none of the subset
    graded.
    """

    def __init__(self, choosing: PanelRecord, judging: PanelRecord, whole: Subset, costs: Mapping[str, float]) -> None:
        self._choosing = GradeTable.of(choosing)
        super().__init__(Merits.of_grades(self._choosing, MOST_JUDGES), judging, whole, costs)

    def loss(self, subset: Subset) -> Gain:
        """Return how much lower the whole panel's root mean squared error is than these voters', as a share of the
        scale.
        """
        width = sqrt(np.mean(np.square(self._judging.elections.high - self._judging.elections.low)))
        gain = rmse_gain(self.design, self.scores(self.whole), self.scores(subset))
        return Gain(gain.mean / width, gain.standard_error / width)

    def _score(self, subset: Subset) -> Floats:
        """Fit a model of grades for these voters alone, and return its squared error on each held-out election."""
        seen, unseen = (
            _with_only_voters(self._choosing.record, subset),
            GradeTable.of(_with_only_voters(self._judging, subset)),
        )
        values = unseen.values(fit_grade_model(seen.take(GradeTable.of(seen).judges > 0)))
        values[unseen.judges == 0] = self._choosing.outcome.mean()
        return unseen.squared_errors(values)


def _with_only_voters(record: PanelRecord, subset: Subset) -> PanelRecord:
    """Return the same elections, as if only the subset's voters had been asked."""
    members = set(subset)
    return record.with_seats(np.array([voter in members for voter in record.names.voters])[record.seats.voter])
