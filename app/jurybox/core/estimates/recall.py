"""Estimates a label's share from examples that were chosen by their outcome, after Rogan and Gladen (1978).

Such examples say nothing of how common each label is, but they do show how the judges vote on each. With two labels,
the share is (all items' mean vote − the bad examples') / (the good examples' − the bad examples').
"""

import numpy as np

from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.stats.intervals import Interval, student
from jurybox.core.stats.sampling import Design

FEWEST_OF_A_LABEL = 5

_SHARES = np.linspace(0, 1, 2001)
_IMAGINED_MISTAKES = 1.5
"""Added to each label's sum of squares, so that a run of examples with no mistake does not pass for certainty."""


def share_by_recall(votes: Floats, example_of: Indices, units: Indices, label: int) -> tuple[float | None, Interval]:
    """Return a label's share of some items, and Fieller's 95% interval for it.

    The interval holds every share that would explain the votes on all items, so with judges near chance it is the whole
    scale. The share is None where the judges vote alike on the examples of different labels.

    Args:
        votes: Each item's share of the votes for each label.
        example_of: The column of `votes` that is the outcome of each example, and -1 for the other items.
        units: Each item's independent unit.
        label: The column of the label to estimate.
    """
    members = [example_of == each for each in range(votes.shape[1])]
    mean_votes = np.array([votes[own].mean(axis=0) for own in members])
    if np.linalg.matrix_rank(mean_votes, tol=1e-9) < len(members):
        return None, (0.0, 1.0)
    scores = votes @ np.linalg.inv(mean_votes)  # A label's column averages 1 on its own examples, and 0 on others'.
    shares, score = scores.mean(axis=0), scores[:, label]
    variances = np.array([_variance_of_mean(score[own], units[own], _IMAGINED_MISTAKES) for own in members])
    others = np.maximum(np.delete(shares, label), 1e-9)
    variance = (
        _variance_of_mean(score, units)
        + _SHARES**2 * variances[label]
        + (1 - _SHARES) ** 2 * (np.delete(variances, label) @ (others / others.sum()) ** 2)
    )
    freedom = max(min(len(np.unique(units[own])) for own in members) - 1, 1)
    share = float(np.clip(shares[label], 0, 1))
    # Measured from the clipped share, so that a raw one beyond the scale does not leave an interval of no width.
    is_possible = np.minimum((shares[label] - _SHARES) ** 2, (share - _SHARES) ** 2) <= student(freedom) ** 2 * variance
    possible = np.append(_SHARES[is_possible], share)
    return share, (float(possible.min()), float(possible.max()))


def _variance_of_mean(values: Floats, units: Indices, extra: float = 0) -> float:
    """Return the variance of the values' mean, allowing for groups, with `extra` added to their sum of squares."""
    deviations = values - values.mean()
    together = Design(deviations, units).by_unit(deviations)
    squares = max(deviations @ deviations, together @ together) * len(together) / max(len(together) - 1, 1)
    return float(squares + extra) / len(values) ** 2
