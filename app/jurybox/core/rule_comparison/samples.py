"""Measures how plurality's accuracy grows with the number of samples of one model."""

import re
from collections import Counter
from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.rule_comparison.differences import accuracy_of, difference
from jurybox.core.rule_comparison.report import SamplesCurve, SamplesPoint
from jurybox.core.rule_comparison.rows import Sheet

MOST_SAMPLES = 256
KNEE_SHARE = 0.9

_SAMPLE = re.compile(r"sample-\d+")

Ways = NDArray[np.float64]


class Urn(NamedTuple):
    """A row's samples: how many are right, how many give each wrong answer, and how many give none."""

    right: int
    wrong: tuple[int, ...]
    blank: int

    @property
    def size(self) -> int:
        """Return the number of samples in the row."""
        return self.right + sum(self.wrong) + self.blank


def are_samples(sheet: Sheet) -> bool:
    """Tell whether the rows come from a `samples` file of plain answers, and some row has more than one sample."""
    record = sheet.record
    is_sampled = all(map(_SAMPLE.fullmatch, sheet.voters)) and record.seats.voter.all()
    is_plain = all(row.profile.kinds.keys() <= {"choice"} for row in sheet.rows)
    return bool(is_sampled and is_plain and record.elections.seats.max() > 1)


def samples_curve(record: PanelRecord) -> SamplesCurve:
    """Return plurality's expected accuracy for each number of samples, and the knee at which it levels off.

    A row with fewer samples than are asked for uses all that it has. Only the first `MOST_SAMPLES` are read.
    """
    choices = np.split(record.seats.choice, record.seat_starts[1:-1])
    urns = [
        _urn_of(own[:MOST_SAMPLES].tolist(), truth)
        for own, truth in zip(choices, record.elections.truth.tolist(), strict=True)
    ]
    most = max(urn.size for urn in urns)
    curves = {urn: np.pad(expected_credits(urn), (0, most - urn.size), "edge")[1:] for urn in set(urns)}
    credits = np.array([curves[urn] for urn in urns]).T
    points = [
        SamplesPoint(samples=samples, accuracy=accuracy, interval=interval)
        for samples, (accuracy, interval) in enumerate(map(accuracy_of, credits), 1)
    ]
    gain = difference(credits[-1], over=credits[0])
    if gain["standing"] != "ahead":
        return SamplesCurve(points=points, knee=None)
    enough = points[0]["accuracy"] + KNEE_SHARE * gain["delta"]
    return SamplesCurve(points=points, knee=next(point["samples"] for point in points if point["accuracy"] >= enough))


def expected_credits(urn: Urn) -> Ways:
    """Return plurality's mean credit over all ways of drawing k samples, for each k from 0 to the size of the urn.

    Ways are counted as polynomials: the coefficient of x^k is the number of ways that draw k samples.
    """
    earned = np.zeros(urn.size + 1)
    for right in range(1, urn.right + 1):
        rivals = [count for count in urn.wrong if count >= right]
        by_ties = [_binomial_coefficients(urn.size - urn.right - sum(rivals))]
        for count in rivals:
            fewer, as_many = _binomial_coefficients(count)[: right + 1].copy(), np.zeros(right + 1)
            fewer[right], as_many[right] = 0, fewer[right]
            beaten = [np.convolve(ways, fewer) for ways in by_ties]
            tied = [np.convolve(ways, as_many) for ways in by_ties]
            by_ties = [beaten[0], *map(np.add, beaten[1:], tied), tied[-1]]
        shared = np.sum([ways / (1 + ties) for ties, ways in enumerate(by_ties)], axis=0)
        earned[right : right + len(shared)] += float(comb(urn.right, right)) * shared
    return earned / _binomial_coefficients(urn.size)


def _binomial_coefficients(samples: int) -> Ways:
    """Return the number of ways to draw k of these samples, for each k from 0."""
    return np.array([comb(samples, drawn) for drawn in range(samples + 1)], dtype=np.float64)


def _urn_of(choices: Sequence[int], truth: int) -> Urn:
    """Count a row's samples into those that are right, those for each wrong answer, and those with no answer."""
    answers = Counter(choice if choice >= 0 else None for choice in choices)
    blank, right = answers.pop(None, 0), answers.pop(truth, 0)
    return Urn(right, tuple(sorted(answers.values())), blank)
