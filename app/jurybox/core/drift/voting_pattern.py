"""Models how a judge votes given its peers' votes, by McFadden's conditional logit, and measures departures from that.

A model that takes the judge's place may agree with the peers just as often. But it follows other peers, and favours
other labels.
"""

from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.panel_record import NONE

_FITTED_ON = 600
"""The fit uses about this many evenly spaced elections. A rough fit costs a little power, and raises no false alarm."""
_STEPS = 4


class JudgeChoices(NamedTuple):
    """The choices of one judge and its peers, with each election's possible answers as a few numbered options."""

    own: Indices
    """The option that the judge chose in each election."""
    peers: Indices
    """The option that each peer (a column) chose in each election (a row), or `NONE`."""
    is_offered: Flags
    """Whether each option (a column) could be chosen in each election (a row)."""
    named: int
    """The number of options, from the first, that mean the same in every election."""

    def every(self, step: int) -> "JudgeChoices":
        """Return the choices in every `step`-th election."""
        return JudgeChoices(self.own[::step], self.peers[::step], self.is_offered[::step], self.named)


def choices_of_labels(own: Indices, peers: Indices, labels: int) -> JudgeChoices:
    """Wrap choices that are positions among a panel's labels, all of which are offered in every election."""
    return JudgeChoices(own, peers, np.ones((len(own), labels), bool), labels)


def choices_of_answers(own: Indices, peers: Indices, candidates: Floats) -> JudgeChoices:
    """Number the options of elections that each have their own candidates.

    Option 0 is any answer that no peer chose. Option n is the answer that peer n was the first to give.
    """
    said = np.column_stack([own, peers])
    is_shared = (said[:, :, None] == peers[:, None, :]) & (said != NONE)[:, :, None]
    options = np.where(is_shared.any(axis=2), 1 + is_shared.argmax(axis=2), 0)
    is_first = options[:, 1:] == 1 + np.arange(peers.shape[1])
    is_offered = np.column_stack([is_first.sum(axis=1) < candidates, is_first])
    return JudgeChoices(options[:, 0], np.where(peers == NONE, NONE, options[:, 1:]), is_offered, 1)


def departures(choices: JudgeChoices) -> tuple[Floats, Floats]:
    """Return how far each of the judge's choices departs from its fitted pattern, and the pattern's weights.

    There is a column for siding with each peer, and one for choosing each named option. An entry is 1 or 0, for whether
    the judge did so, less the fitted probability that it would.
    """
    weights = _fit_weights(choices.every(1 + len(choices.own) // _FITTED_ON))
    chances = _chances(choices, weights)
    surprise = (choices.own[:, None] == np.arange(chances.shape[1])) - chances
    with_peers = np.take_along_axis(surprise, choices.peers, axis=1) * (choices.peers != NONE)
    return np.column_stack([with_peers, surprise[:, : choices.named]]), weights


def _fit_weights(choices: JudgeChoices) -> Floats:
    """Fit the conditional logit by Newton's method, with a standard normal prior.

    Return a weight for each peer, and then one for each named option.
    """
    (count, options), rows = choices.is_offered.shape, np.arange(len(choices.own))
    backing = choices.peers[:, None, :] == np.arange(options)[:, None]
    features = np.concatenate([backing, np.tile(np.eye(options, choices.named), (count, 1, 1))], axis=2)
    flat, weights = features.reshape(count * options, -1), np.zeros(features.shape[2])
    weights[: backing.shape[2]] = 2 / backing.shape[2]
    for _ in range(_STEPS):
        weighted = features * _chances(choices, weights)[..., None]
        expected = weighted.sum(axis=1)
        curvature = weighted.reshape(flat.shape).T @ flat - expected.T @ expected + np.eye(len(weights))
        step = np.linalg.solve(curvature, (features[rows, choices.own] - expected).sum(axis=0) - weights)
        weights += step / max(np.abs(step).max(), 1)
    return weights


def _chances(choices: JudgeChoices, weights: Floats) -> Floats:
    """Return the probability of each option in each election: the softmax of its backers' weights plus its own."""
    (count, options), peers = choices.is_offered.shape, choices.peers.shape[1]
    cells = np.arange(count)[:, None] * options + np.maximum(choices.peers, 0)
    backing = (choices.peers != NONE) * weights[:peers]
    scores = total_by(cells.ravel(), backing.ravel(), count * options).reshape(count, options)
    scores[:, : choices.named] += weights[peers:]
    odds = np.exp(scores) * choices.is_offered
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
