"""The joint fit's terms for fixed labels: a base for each label and system, and a table of leans for each judge."""

from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from jurybox.core.jury.fitting.design_matrix import DesignMatrix
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.leans import Leans
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Floats, Indices, ranges, total_by
from jurybox.core.voting.names import fold

_MOST_PARAMETERS = 400
_MOST_LABELS_FOR_A_FULL_TABLE = 5
_REGULAR = 0.8  # the share of elections in which a judge votes
_STANDING_BASE = 0.5


class LeanTerms:
    """The joint fit's columns for labels, from column `first`: the bases, the systems' offsets from them, and then the
    leans of the busiest judges.

    Without labels, there are no such columns.
    """

    def __init__(self, labels: Sequence[str], systems: Sequence[str], track: TrackRecords, first: int) -> None:
        self._labels, self._track, self._parameter_pattern = tuple(labels), track, _parameter_pattern(len(labels))
        each = int(self._parameter_pattern.max()) + 1
        voters = track.busiest(_MOST_PARAMETERS // each) if labels else []
        self.bases = slice(first, first + len(labels))
        self.systems = slice(self.bases.stop, self.bases.stop + len(labels) * len(systems))
        self.leans = slice(self.systems.stop, self.systems.stop + each * len(voters))
        self._first_of_system = {name: self.systems.start + len(labels) * number for number, name in enumerate(systems)}
        self._first_of = {voter: self.leans.start + each * number for number, voter in enumerate(voters)}

    def cells(self, matrix: DesignMatrix) -> tuple[Floats, Indices, Indices]:
        """Return the value, row and column of each of a matrix's features for bases, systems and leans."""
        if matrix.by_label is None:
            return np.zeros(0), np.zeros(0, np.int32), np.zeros(0, np.int32)
        row_label, row_system, voter, election, own_row, said, _, share = matrix.by_label
        based = np.flatnonzero(row_label < len(self._labels))
        of_system = np.array([*(self._first_of_system.get(name, -1) for name in matrix.record.names.systems), -1])
        offset = based[of_system[row_system[based]] >= 0]
        first = np.array([self._first_of.get(name, -1) for name in matrix.record.names.voters])[voter]
        if len(self._labels) > _MOST_LABELS_FOR_A_FULL_TABLE:  # A vote then touches no row but its own.
            row, vote = own_row[first >= 0], np.flatnonzero(first >= 0)
        else:
            sizes = np.diff(matrix.rows.starts, append=len(row_label))[election] * (first >= 0)
            row, vote = ranges(matrix.rows.starts[election], sizes), np.repeat(np.arange(len(voter)), sizes)
        term = self._parameter_pattern[said[vote], row_label[row]]
        row, vote, term = row[term >= 0], vote[term >= 0], term[term >= 0]
        return (
            np.concatenate([np.ones(len(based) + len(offset)), share[vote]]),
            np.concatenate([based, offset, row]),
            np.concatenate(
                [
                    self.bases.start + row_label[based],
                    of_system[row_system[offset]] + row_label[offset],
                    first[vote] + term,
                ]
            ),
        )

    def leans_of(self, coefficients: Floats, weights: Weights, matrices: Sequence[DesignMatrix]) -> Leans:
        """Return the fitted terms as `Leans`, rearranged to suit part of a panel. A whole panel's margins stay as
        fitted.

        Where judges always vote, no outcome tells their leans from the base. So each lean is made to cancel what its
        judge says on average, and the judge's absence favours no label.
        """
        pattern, track = self._parameter_pattern[:-1, :-1], self._track
        tables = {
            voter: _centred(np.where(pattern >= 0, coefficients[first + pattern], 0.0))
            for voter, first in self._first_of.items()
        }
        base, counts = _centred(coefficients[self.bases]), confusions(matrices)
        regulars = [voter for voter in tables if track.ballots[voter] >= _REGULAR * track.elections]
        for voter in regulars:
            scores = weights.judges[voter].weight * np.eye(len(base)) + tables[voter]
            usual = _centred(_recalls(counts[voter]).mean(axis=0) @ scores)
            tables[voter] -= usual
            base += usual
        # Independent judges would leave all of the base in place, and copies of one judge would each bring a share.
        shared = (1 - _STANDING_BASE) * base
        for voter in regulars:
            brought = shared * weights.judges[voter].net / weights.usual_total
            tables[voter] += brought
            base -= brought
        judges = {voter: tuple(map(tuple, table.tolist())) for voter, table in tables.items()}
        systems = {
            fold(name): tuple(_centred(coefficients[first : first + len(base)]).tolist())
            for name, first in self._first_of_system.items()
        }
        return Leans(self._labels, tuple(base.tolist()), judges, any_spelling=True, systems=systems)


def confusions(matrices: Sequence[DesignMatrix]) -> dict[str, Floats]:
    """Count, for each voter, how often it said each label (columns) when each was right (rows)."""
    found: dict[str, Floats] = {}
    for matrix in matrices:
        if (votes := matrix.by_label) is not None:
            names, size = matrix.record.names.voters, len(matrix.labels) + 1
            cell = (votes.voter.astype(np.int64) * size + votes.truth) * size + votes.said
            counts = total_by(cell, votes.share, len(names) * size**2).reshape(-1, size, size)
            for number in np.flatnonzero(counts.any(axis=(1, 2))).tolist():
                found[names[number]] = found.get(names[number], 0) + counts[number, :-1, :-1]
    return found


def balanced_log_odds(counts: Mapping[str, Floats]) -> dict[str, float]:
    """Return the log-odds of each judge's accuracy, were all labels equally common.

    A harsh judge can be mostly wrong and still tell the labels apart.
    """
    accuracies = {voter: float(np.diag(_recalls(own)).mean()) for voter, own in counts.items()}
    return {voter: log((len(counts[voter]) - 1) * each / (1 - each)) for voter, each in accuracies.items()}


def _parameter_pattern(labels: int) -> Indices:
    """Return which of a judge's parameters is added to a label (columns) when it says one (rows), or -1 for none.

    The last row and column are for candidates that are no label.
    """
    if labels == 2:
        terms = np.array([[0, -1], [0, -1]])  # With the judge's weight, one number fills the table.
    elif labels <= _MOST_LABELS_FOR_A_FULL_TABLE:
        terms = np.arange(labels**2).reshape(labels, labels)
    else:
        terms = np.diag(np.arange(1, labels + 1)) - 1
    return np.pad(terms, (0, 1), constant_values=-1)


def _recalls(counts: Floats) -> Floats:
    """Turn each row of a judge's confusions into shares, smoothed towards what the judge says overall."""
    overall = (counts.sum(axis=0) + 1) / (counts.sum() + len(counts))
    return np.asarray((counts + 2 * overall) / (counts.sum(axis=1, keepdims=True) + 2))


def _centred(terms: Floats) -> Floats:
    """Subtract from each row of terms its mean."""
    return np.asarray(terms - terms.mean(axis=-1, keepdims=True))
