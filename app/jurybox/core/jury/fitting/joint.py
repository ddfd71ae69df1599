"""The joint fit: all weights at once, so that judges who err together come to share one.

    weight = common + trust * edge + the judge's offset + the topic's offset + the judge's offset on that topic

where `edge` is the log-odds of the judge's own record. Offsets shrink towards zero, as far as the data suggest.
The sum is multiplied by the judge's gain, so that judges who hedge start level with those who do not.
With fixed labels, the terms of `lean_terms` are fitted beside the weights.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import copysign, tanh
from typing import TYPE_CHECKING

import numpy as np

from jurybox.core.jury.fitting.design_matrix import DesignMatrix, JudgeTopic
from jurybox.core.jury.fitting.lean_terms import LeanTerms, balanced_log_odds, confusions
from jurybox.core.jury.fitting.softmax import FeatureBatch, Posterior, Prior, merged, posterior, sparse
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
_IMAGINED_FAIR_BALLOTS = 20
_COST_OF_A_PARAMETER, _CERTAIN = 5, 40  # in log-likelihood, and generous


def joint(matrices: Sequence[DesignMatrix], voters: Collection[str] | None = None) -> Weights:
    """Fit all judges' weights at once to best explain the outcomes. With `voters`, only those are fitted."""
    track = TrackRecords(matrices, voters)
    layout = _Layout(track, matrices)
    fitted = np.asarray(layout.basis() @ _averaged_posterior(layout, matrices).mode)
    coefficients: list[float] = fitted.tolist()
    common, trust = coefficients[_COMMON], coefficients[_TRUST]

    earned = {voter: common + trust * edge for voter, edge in track.edges().items()}
    overall = earned | {voter: earned[voter] + coefficients[column] for voter, column in layout.judges.items()}
    on_topics = {seat: earned[seat.voter] + coefficients[column] for seat, column in layout.seats.items()}
    overall = {voter: track.gain(voter) * weight for voter, weight in overall.items()}
    on_topics = {seat: track.gain(seat.voter) * weight for seat, weight in on_topics.items()}
    weights = track.weights(overall, on_topics, average=common, solos=_solo_weights(matrices, overall))
    return replace(weights, leans=layout.terms.leans_of(fitted, weights, matrices)) if layout.labels else weights


def log_evidence(matrices: Sequence[DesignMatrix]) -> float:
    """Return the log of the outcomes' marginal likelihood under the joint fit. It takes at least one matrix.

    That measures how well the fit predicts each outcome from those before it.
    """
    return _averaged_posterior(_Layout(TrackRecords(matrices), matrices), matrices).log_evidence


def _averaged_posterior(layout: "_Layout", matrices: Sequence[DesignMatrix]) -> Posterior:
    """Fit one model in which judges differ and one in which they are alike, and average them by their evidence.

    Without the second, a short history's luck would set the weights of a panel of equals.
    """
    batches, prior, terms = merged([layout.batch(matrix) for matrix in matrices]), layout.prior(), layout.terms
    differing = posterior(batches, prior, layout.basis())
    only = [_COMMON, _ELSEWHERE, *range(terms.bases.start, terms.systems.stop)]
    systems = slice(len(only) - (terms.systems.stop - terms.systems.start), None)
    if _rules_out_all_but(only, differing):
        return differing
    alike = posterior(
        [FeatureBatch(rows, features[:, only]) for rows, features in batches],
        Prior(prior.mean[only], prior.spread[only], [systems]),
        np.eye(len(only)),
    )
    belief = (1 + tanh((differing.log_evidence - alike.log_evidence) / 2)) / 2
    parameters = belief * differing.mode
    parameters[only] += (1 - belief) * alike.mode
    return differing._replace(
        mode=parameters, log_evidence=float(np.logaddexp(differing.log_evidence, alike.log_evidence))
    )


def _rules_out_all_but(kept: list[int], fit: Posterior) -> bool:
    """Tell whether the other parameters are so far from zero (Wald's test) that a fit of only `kept` would get no
    weight.
    """
    mode, root = np.delete(fit.mode, kept), np.delete(fit.root, kept, axis=0)
    return bool(mode @ np.linalg.solve(root @ root.T, mode) / 2 > _COST_OF_A_PARAMETER * len(mode) + _CERTAIN)


def _solo_weights(matrices: Sequence[DesignMatrix], weights: dict[str, float]) -> dict[str, float] | None:
    """Return what each judge would weigh alone, where labels are skewed or outcomes selected. Otherwise return None."""
    fair = [matrix for matrix in matrices if matrix.is_fair]
    has_labels, has_selected = any(matrix.labels for matrix in matrices), len(fair) < len(matrices)
    if not (has_labels or has_selected):
        return None
    track = TrackRecords(fair, weights.keys())
    own = balanced_log_odds(confusions(fair)) if has_labels else track.log_odds()
    solos = {}
    for voter, weight in weights.items():
        known = track.ballots[voter] / (track.ballots[voter] + _IMAGINED_FAIR_BALLOTS) if has_selected else 1
        solos[voter] = known * own.get(voter, 0.0) + (1 - known) * weight
    # A good judge with a negative weight corrects others. Where those would carry much of the weight, it is noise.
    correctors = {voter for voter, weight in weights.items() if weight < 0 < solos[voter]}
    if -4 * sum(weights[voter] for voter in correctors) > sum(map(abs, weights.values())):
        correctors.clear()
    return {voter: solo if voter in correctors else copysign(solo, weights[voter]) for voter, solo in solos.items()}


class _Layout:
    """The positions of the joint fit's features and parameters.

    They are the shared ones, judges, judges on topics (seats), labels, and then topics, which are parameters only.
    """

    def __init__(self, track: TrackRecords, matrices: Sequence[DesignMatrix]) -> None:
        labels, systems = (matrices[0].labels, matrices[0].systems) if matrices else ((), ())
        self.track, self.labels = track, labels
        self.judges = {voter: column for column, voter in enumerate(track.busiest(MOST_JUDGES), _SHARED)}
        self.seats = {seat: column for column, seat in enumerate(self._topic_seats(), _SHARED + len(self.judges))}
        self.terms = LeanTerms(labels, systems, track, _SHARED + len(self.judges) + len(self.seats))
        self.features = self.terms.leans.stop
        topics = Counter(seat.topic for seat in self.seats)
        self.topics = {topic: column for column, topic in enumerate(topics, self.features)}
        self.parameters = self.features + len(self.topics)

    def _topic_seats(self) -> list[JudgeTopic]:
        """Return the judges on topics that have enough ballots for an offset of their own, but not all of their
        judge's.
        """
        seats = [
            seat
            for seat, ballots in self.track.seats.items()
            if seat.topic is not None
            and seat.voter in self.judges
            and FEWEST_TOPIC_BALLOTS <= ballots < self.track.ballots[seat.voter]
        ]
        return sorted(seats, key=lambda seat: (-self.track.seats[seat], seat))[:MOST_TOPIC_SEATS]

    def basis(self) -> "csr_array[np.float64]":
        """Return the matrix that maps parameters to the features' weights.

        Each feature has a parameter of its own, and a seat's also takes its judge's and its topic's.
        """
        links = [(column, column) for column in range(self.features)]
        for (voter, topic), column in self.seats.items():
            links += [(column, self.judges[voter]), (column, self.topics[topic])]
        features, parameters = np.array(links, dtype=np.int32).T
        return sparse(np.ones(len(links)), features, parameters, (self.features, self.parameters))

    def prior(self) -> Prior:
        """Return the prior on the parameters: modest weights that follow the log-odds of the judges' records."""
        first_seat = _SHARED + len(self.judges)
        judges, seats = slice(_SHARED, first_seat), slice(first_seat, self.terms.bases.start)
        leans, topics = self.terms.leans, slice(self.features, None)
        mean, spread = np.zeros(self.parameters), np.empty(self.parameters)
        mean[_COMMON], mean[_TRUST] = 0.5, 1.0
        spread[_COMMON], spread[_TRUST], spread[_ELSEWHERE] = 1.0, 0.5, 2.0
        spread[judges], spread[seats], spread[topics] = 0.3, 0.15, 0.1
        spread[self.terms.bases], spread[self.terms.systems], spread[leans] = 0.7, 0.5, 0.3
        return Prior(mean, spread, [judges, seats, topics, self.terms.systems, leans])

    def batch(self, matrix: DesignMatrix) -> FeatureBatch:
        """Build the features of a matrix's rows."""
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
        lean, lean_row, lean_column = self.terms.cells(matrix)
        features = sparse(
            np.concatenate([shared[shared_row, shared_column], strength[has_offset], lean]),
            np.concatenate([shared_row, row[has_offset], lean_row], dtype=np.int32),
            np.concatenate([shared_column, column[has_offset], lean_column], dtype=np.int32),
            (rows, self.features),
        )
        return FeatureBatch(matrix.rows, features)
