"""How a judge votes, given how its peers have: a conditional logit, and how each of its votes departs from that.

Another model may agree with the peers just as often. It still follows other peers, and favours other labels.
"""

from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.panel_record import NONE

_FITTED_ON = 600
"""Elections, evenly spaced. A rough fit costs a little power, and raises no false alarm."""
_STEPS = 4


class Choices(NamedTuple):
    """Elections of one judge, with what could be chosen in each as a few numbered options."""

    own: Indices
    peers: Indices
    """Elections against peers; `NONE` where one made no choice."""
    is_offered: Flags
    """Elections against options."""
    named: int
    """So many of the first options mean the same in every election."""

    def every(self, step: int) -> "Choices":
        return Choices(self.own[::step], self.peers[::step], self.is_offered[::step], self.named)


def among_labels(own: Indices, peers: Indices, labels: int) -> Choices:
    """Choices that are positions among a panel's labels."""
    return Choices(own, peers, np.ones((len(own), labels), bool), labels)


def among_answers(own: Indices, peers: Indices, candidates: Floats) -> Choices:
    """Where each election has its own candidates. Option 0 is any that no peer chose; the rest are the peers' own."""
    said = np.column_stack([own, peers])
    is_shared = (said[:, :, None] == peers[:, None, :]) & (said != NONE)[:, :, None]
    options = np.where(is_shared.any(axis=2), 1 + is_shared.argmax(axis=2), 0)
    is_first = options[:, 1:] == 1 + np.arange(peers.shape[1])
    is_offered = np.column_stack([is_first.sum(axis=1) < candidates, is_first])
    return Choices(options[:, 0], np.where(peers == NONE, NONE, options[:, 1:]), is_offered, 1)


def departures(choices: Choices) -> tuple[Floats, Floats]:
    """For each election, whether it sided with each peer and chose each named option, less the chance that it would.

    Also the fitted weight of each of those columns.
    """
    weights = _fitted(choices.every(1 + len(choices.own) // _FITTED_ON))
    chances = _chances(choices, weights)
    surprise = (choices.own[:, None] == np.arange(chances.shape[1])) - chances
    with_peers = np.take_along_axis(surprise, choices.peers, axis=1) * (choices.peers != NONE)
    return np.column_stack([with_peers, surprise[:, : choices.named]]), weights


def _fitted(choices: Choices) -> Floats:
    """By Newton's method, with a standard normal prior."""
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


def _chances(choices: Choices, weights: Floats) -> Floats:
    (count, options), peers = choices.is_offered.shape, choices.peers.shape[1]
    cells = np.arange(count)[:, None] * options + np.maximum(choices.peers, 0)
    backing = (choices.peers != NONE) * weights[:peers]
    scores = total_by(cells.ravel(), backing.ravel(), count * options).reshape(count, options)
    scores[:, : choices.named] += weights[peers:]
    odds = np.exp(scores) * choices.is_offered
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
