"""Predicts each item's outcome from the judges' mean vote, from which judges cast it, and from the item's system.

The better the prediction, the narrower an estimate's interval. A poor one cannot bias the estimate, since the outcomes
correct whatever is predicted.
"""

import numpy as np

from jurybox.core.estimates.quantities import Bounds
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.sampling import Design

_MOST_JUDGES = 20
_MOST_SYSTEMS = 30
_JUDGES_ALIKE, _JUDGES_UNLIKE = 10.0, 0.5
"""Two ridge penalties on the judges' deviations, which are scaled to a total variance of 1. The first expects them to
explain a tenth of what the mean vote leaves. The second is for panels in which some judges know far more than others.
"""
_CLEARLY_BETTER = 0.85
_SYSTEM_PENALTY = 10.0
"""The ridge penalty on a system's offset. It expects an effect of a third of the residuals' spread."""
_SLIGHT_PENALTY = 1e-9


def judge_deviations(record: PanelRecord, label: int | None) -> Floats:
    """Return how far each of the busiest judges voted above those judges' mean, with a row for each election.

    A vote is 1 for the label and 0 for another or, with no label, the grade. A judge that gave none deviates by 0.
    """
    if label is None:
        seats, vote = record.grades
    else:
        seats = np.flatnonzero(record.seats.choice >= 0)
        chosen = record.candidate_starts[record.seat_election[seats]] + record.seats.choice[seats]
        vote = (record.candidate_names[chosen] == label) * 1.0
    voter = record.seats.voter[seats]
    ballots = np.bincount(voter, minlength=len(record.names.voters))
    ballots[0] = 0  # The anonymous voter is no one judge.
    busiest = np.argsort(-ballots, kind="stable")[: min(np.count_nonzero(ballots), _MOST_JUDGES)]
    column = np.full(len(ballots), len(busiest))
    column[busiest] = np.arange(len(busiest))
    votes = np.full((len(record), len(busiest) + 1), np.nan, np.float32)
    votes[record.seat_election[seats], column[voter]] = vote
    votes = votes[:, :-1]
    mean = np.nansum(votes, axis=1) / np.maximum(np.count_nonzero(~np.isnan(votes), axis=1), 1)
    return np.asarray(np.nan_to_num(votes - mean[:, None].astype(np.float32)))


def predict(
    vote: Floats, deviations: Floats, system: Indices, outcome: Floats, design: Design, bounds: Bounds
) -> Floats:
    """Predict every item's outcome by a ridge regression on those that are known, which are the ones that are not NaN.

    The mean vote has a free slope. The judges' deviations and the systems' offsets are shrunk towards 0, and for a
    labelled item they are learned without its unit, so that its residual is as large as a new item's would be.
    """
    known = np.flatnonzero(~np.isnan(outcome))
    has_more_to_go_on = deviations.any() or np.ptp(system)
    if not has_more_to_go_on or len(known) == len(outcome) or np.isnan(vote).all():
        return vote
    centred = np.nan_to_num(vote - np.nanmean(vote))
    (alike, alike_error), (unlike, unlike_error) = (
        _ridge(centred, _extra_terms(deviations, system, known, penalty), outcome, known, design[known])
        for penalty in (_JUDGES_ALIKE, _JUDGES_UNLIKE)
    )
    prediction = unlike if unlike_error < _CLEARLY_BETTER * alike_error else alike
    return np.asarray(np.clip(prediction, bounds.low, bounds.high))


def _ridge(vote: Floats, extras: Floats, outcome: Floats, known: Indices, sample: Design) -> tuple[Floats, float]:
    """Fit a ridge regression on the known outcomes. Return every item's prediction, and the cross-validated error."""
    root = np.sqrt(sample.weights / sample.weights.mean())
    terms = np.column_stack([np.ones(len(known)), vote[known], extras[known]]) * root[:, None]
    inverse = np.linalg.inv(terms.T @ terms + np.diag([_SLIGHT_PENALTY] * 2 + [1.0] * extras.shape[1]))
    fitted = inverse @ terms.T @ (outcome[known] * root)
    residual = _residuals_without_own_unit(terms, inverse, outcome[known] * root - terms @ fitted, sample)
    unit = np.arange(len(known)) if sample.units is None else np.unique(sample.units, return_inverse=True)[1]
    moved = np.zeros((unit.max() + 1, len(fitted)))
    np.add.at(moved, unit, terms @ inverse * residual[:, None])  # How far each unit moved the coefficients.
    prediction = fitted[0] + max(fitted[1], 0) * vote + extras @ fitted[2:]
    prediction[known] -= (extras[known] * moved[unit, 2:]).sum(axis=1)
    return prediction, float(residual @ residual)


def _extra_terms(deviations: Floats, system: Indices, known: Indices, judge_penalty: float) -> Floats:
    """Return the centred columns of judges and systems, scaled so that each takes a ridge penalty of 1."""
    systems, outcomes = np.unique(system[known], return_counts=True)
    most_labelled = systems[np.argsort(-outcomes, kind="stable")[:_MOST_SYSTEMS]]
    offsets = (system[:, None] == most_labelled) / np.float32(np.sqrt(_SYSTEM_PENALTY))
    deviations = deviations[:, np.ptp(deviations, axis=0) > 0]
    spread = float(np.sqrt(deviations.var(axis=0).sum() * judge_penalty)) if deviations.size else 1.0
    columns = np.column_stack([deviations / spread, offsets[:, np.ptp(offsets, axis=0) > 0]])
    return np.asarray(columns - columns.mean(axis=0, dtype=np.float64))


def _residuals_without_own_unit(terms: Floats, inverse: Floats, residual: Floats, sample: Design) -> Floats:
    """Return each residual under a fit that left out its whole unit: (I − H)⁻¹ r, for the unit's hat matrix H."""
    pulls = terms @ inverse
    left_out = residual / np.maximum(1 - (pulls * terms).sum(axis=1), _SLIGHT_PENALTY)
    if sample.units is not None:
        order = np.argsort(sample.units, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(sample.units[order])) + 1):
            if len(own) > len(inverse):  # By Woodbury's identity, so that a large unit needs no large matrix.
                remaining = np.eye(len(inverse)) - terms[own].T @ pulls[own]
                step = np.linalg.lstsq(remaining, terms[own].T @ residual[own])[0]
                left_out[own] = residual[own] + pulls[own] @ step
            elif len(own) > 1:
                left_out[own] = np.linalg.lstsq(np.eye(len(own)) - pulls[own] @ terms[own].T, residual[own])[0]
    return np.asarray(left_out)
