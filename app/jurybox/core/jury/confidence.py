"""Turns scores into probabilities, for a whole panel or a part of one."""

from dataclasses import dataclass
from math import exp, tanh
from typing import NamedTuple

from jurybox.core.jury.weighted_vote import WeightedScores

LEAST_SLOPE = 0.01


class Curve(NamedTuple):
    """One curve from scores to log-odds, which are `(slope + anchor * solo) * score + bend * tanh(score)`.

    The anchor restores the worth of a judge that is light only because others, now absent, repeat it. The bend lets the
    first votes for a candidate count for more than the last. `elsewhere` is the log-odds of all being wrong.
    """

    slope: float
    anchor: float
    bend: float
    elsewhere: float


@dataclass(frozen=True, slots=True)
class ConfidenceCurves:
    """Curves at even steps from none of the panel heard to all of it.

    Judges who err together share one weight, so a few of them alone say more than their scores suggest.
    Where the history's elections had a known number of `candidates`, one that declares none is taken to have as many.
    """

    curves: tuple[Curve, ...]
    candidates: int | None = None

    def probabilities(self, standing: WeightedScores) -> list[float]:
        """Return the chance that each candidate is right. In an open-ended election the chances sum to less than 1."""
        if standing.open_ended and self.candidates:
            scores = standing.scores + [0.0] * (self.candidates - len(standing.scores))
            return self.probabilities(standing._replace(scores=scores, open_ended=False))[: len(standing.scores)]
        step, part = _locate_between_curves(standing.heard, len(self.curves))
        slope, anchor, bend, elsewhere = [
            low + part * (high - low) for low, high in zip(self.curves[step], self.curves[step + 1], strict=True)
        ]
        # The curve must rise, or probabilities would reorder the candidates.
        slope = max(slope + anchor * standing.solo, LEAST_SLOPE)
        bend = max(bend, LEAST_SLOPE - slope)
        scores = [score for score in standing.scores if score] if standing.open_ended else standing.scores
        log_odds = [slope * score + bend * tanh(score) for score in scores]
        if not standing.open_ended:
            return _softmax(log_odds)
        # An answer that no weighted judge gave is part of "elsewhere", whether or not it has been named yet.
        *supported, rest = _softmax([*log_odds, elsewhere])
        chances = dict(zip(scores, supported, strict=True))
        share = rest / (len(standing.scores) - len(scores) + 1)
        unsupported = min([share, *(chance for score, chance in chances.items() if score > 0)])
        return [chances.get(score, unsupported) for score in standing.scores]


def _softmax(log_odds: list[float]) -> list[float]:
    """Turn log-odds into probabilities that sum to 1."""
    top = max(log_odds)
    odds = [exp(value - top) for value in log_odds]
    total = sum(odds)
    return [value / total for value in odds]


def _locate_between_curves(heard: float, curves: int) -> tuple[int, float]:
    """Return the last curve at or before this share of the panel heard, and how far it is from there to the next."""
    position = min(heard, 1.0) * (curves - 1)
    step = min(int(position), curves - 2)
    return step, position - step
