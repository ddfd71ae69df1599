"""The joint fit: all weights at once, so that judges who err together come to share one.

    weight = common + trust * edge + the judge's offset + the topic's offset + the judge's offset on that topic

where `edge` is the log-odds of the judge's own record. Offsets shrink towards zero, as far as the data suggest.
The sum is multiplied by the judge's gain, so that judges who hedge start level with those who do not.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from math import tanh
from typing import TYPE_CHECKING

import numpy as np

from jurybox.core.jury.fitting.design_matrix import DesignMatrix, JudgeTopic
from jurybox.core.jury.fitting.softmax import FeatureBatch, Prior, merged, posterior, sparse
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A step of the solver is cubic in the parameters. Judges past the busiest are weighed by their edge alone.
MOST_JUDGES = 300
MOST_TOPIC_SEATS = 600
FEWEST_TOPIC_BALLOTS = 10

_COMMON, _TRUST, _ELSEWHERE = range(3)
_SHARED = 3


def joint(matrices: Sequence[DesignMatrix], voters: Collection[str] | None = None) -> Weights:
    """The weights that best explain the outcomes; of `voters` alone, where those are given."""
    track = TrackRecords(matrices, voters)
    layout = _Layout(track)
    basis = layout.basis()
    parameters = _averaged(merged([layout.batch(matrix) for matrix in matrices]), layout.prior(), basis)
    coefficients: list[float] = np.asarray(basis @ parameters).tolist()
    common, trust = coefficients[_COMMON], coefficients[_TRUST]

    earned = {voter: common + trust * edge for voter, edge in track.edges().items()}
    overall = earned | {voter: earned[voter] + coefficients[column] for voter, column in layout.judges.items()}
    on_topics = {seat: earned[seat.voter] + coefficients[column] for seat, column in layout.seats.items()}
    return track.weights(
        {voter: track.gain(voter) * weight for voter, weight in overall.items()},
        {seat: track.gain(seat.voter) * weight for seat, weight in on_topics.items()},
        average=common,
    )


def _averaged(batches: Sequence[FeatureBatch], prior: Prior, basis: "csr_array[np.float64]") -> Floats:
    """The parameters if judges differ and if they are all alike, averaged by how probable the outcomes make each.

    Without the second, a short history's luck would set the weights of a panel of equals.
    """
    differing = posterior(batches, prior, basis)
    only = [_COMMON, _ELSEWHERE]
    alike = posterior(
        [FeatureBatch(rows, features[:, only]) for rows, features in batches],
        Prior(prior.mean[only], prior.spread[only]),
        np.eye(len(only)),
    )
    belief = (1 + tanh((differing.log_evidence - alike.log_evidence) / 2)) / 2
    parameters = belief * differing.mode
    parameters[only] += (1 - belief) * alike.mode
    return parameters


class _Layout:
    """Which feature and parameter is which: the shared ones, then judges, then seats, then (parameters only) topics."""

    def __init__(self, track: TrackRecords) -> None:
        self.track = track
        self.judges = {voter: column for column, voter in enumerate(track.busiest(MOST_JUDGES), _SHARED)}
        self.seats = {seat: column for column, seat in enumerate(self._topic_seats(), _SHARED + len(self.judges))}
        self.features = _SHARED + len(self.judges) + len(self.seats)
        topics = Counter(seat.topic for seat in self.seats)
        self.topics = {topic: column for column, topic in enumerate(topics, self.features)}
        self.parameters = self.features + len(self.topics)

    def _topic_seats(self) -> list[JudgeTopic]:
        """The seats with enough ballots for an offset of their own, and not all of their judge's."""
        seats = [
            seat
            for seat, ballots in self.track.seats.items()
            if seat.topic is not None
            and seat.voter in self.judges
            and FEWEST_TOPIC_BALLOTS <= ballots < self.track.ballots[seat.voter]
        ]
        return sorted(seats, key=lambda seat: (-self.track.seats[seat], seat))[:MOST_TOPIC_SEATS]

    def basis(self) -> "csr_array[np.float64]":
        """Each feature has a parameter of its own, and a seat's also takes its judge's and its topic's."""
        links = [(column, column) for column in range(self.features)]
        for (voter, topic), column in self.seats.items():
            links += [(column, self.judges[voter]), (column, self.topics[topic])]
        features, parameters = np.array(links, dtype=np.int32).T
        return sparse(np.ones(len(links)), features, parameters, (self.features, self.parameters))

    def prior(self) -> Prior:
        """Before any outcome: modest weights that follow the log-odds of the judges' records."""
        first_seat = _SHARED + len(self.judges)
        judges, seats, topics = slice(_SHARED, first_seat), slice(first_seat, self.features), slice(self.features, None)
        mean, spread = np.zeros(self.parameters), np.empty(self.parameters)
        mean[_COMMON], mean[_TRUST] = 0.5, 1.0
        spread[_COMMON], spread[_TRUST], spread[_ELSEWHERE] = 1.0, 0.5, 2.0
        spread[judges], spread[seats], spread[topics] = 0.3, 0.15, 0.1
        return Prior(mean, spread, [judges, seats, topics])

    def batch(self, matrix: DesignMatrix) -> FeatureBatch:
        """The features of a matrix's rows."""
        track, rows = self.track, len(matrix.rows.copies)
        seated = np.array([seat.voter in track.ballots for seat in matrix.ballots])[matrix.cell_seat]
        row, seat = matrix.cell_row[seated], matrix.cell_seat[seated]
        strength = matrix.cell_evidence[seated] * np.array([track.gain(voter) for voter, _ in matrix.ballots])[seat]

        # An edge that knew this election's outcome would be trusted too much, so its own ballot is left out.
        right = np.array([track.right.get(voter, 0.0) for voter, _ in matrix.ballots])
        ballots = np.array([track.ballots[voter] for voter, _ in matrix.ballots])
        edge = track.edge(right[seat] - matrix.cell_right[seated], ballots[seat] - 1)
        shared: Floats = np.zeros((rows, _SHARED))
        shared[:, _COMMON] = np.bincount(row, strength, rows)
        shared[:, _TRUST] = np.bincount(row, strength * edge, rows)
        shared[matrix.elsewhere_rows, _ELSEWHERE] = 1
        shared_row, shared_column = np.nonzero(shared)

        column = np.array([self.seats.get(key) or self.judges.get(key.voter, 0) for key in matrix.ballots])[seat]
        has_offset = column > 0
        features = sparse(
            np.concatenate([shared[shared_row, shared_column], strength[has_offset]]),
            np.concatenate([shared_row, row[has_offset]], dtype=np.int32),
            np.concatenate([shared_column, column[has_offset]], dtype=np.int32),
            (rows, self.features),
        )
        return FeatureBatch(matrix.rows, features)
