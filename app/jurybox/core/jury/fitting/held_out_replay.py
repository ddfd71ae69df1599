"""Replays of held-out elections, whole and in part, which say how far scores and early leads can be trusted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import tanh
from random import Random

import numpy as np

from jurybox.core.jury.confidence import ConfidenceCurves, Curve, locate
from jurybox.core.jury.fitting.binomial import upper_bound
from jurybox.core.jury.fitting.labels import usual_candidates
from jurybox.core.jury.fitting.softmax import Alternatives, FeatureBatch, Prior, posterior, sparse
from jurybox.core.jury.records import ELSEWHERE, Observation, leaders
from jurybox.core.jury.weighted_vote import Standing
from jurybox.core.jury.weights import Weights

Unseen = Sequence[tuple[Weights, Observation]]

_UPSET_RATE = 0.02
_UPSET_BOUND = 0.05
_CURVES = 5
_MOST_REPLAYS = 10_000  # ample for the twenty-one numbers learned here
_SAFE_LEADS = np.linspace(0.1, 1, 37)


def fit_scale(unseen: Unseen) -> ConfidenceCurves:
    """The scale that best explains the outcomes of held-out elections, and of the same elections cut short."""
    terms = len(Curve._fields)
    # The parameters are the whole panel's curve, then the change from each curve to the one before it.
    basis = np.kron(np.tri(_CURVES)[::-1], np.eye(terms)).astype(np.float64)
    mean = np.concatenate([Curve(slope=1, anchor=0, bend=0, elsewhere=0), np.zeros(terms * (_CURVES - 1))])
    spread = np.concatenate([Curve(slope=0.3, anchor=0.3, bend=0.5, elsewhere=2), np.full(terms * (_CURVES - 1), 0.5)])
    batches = _batches(list(_standings(unseen[:_MOST_REPLAYS])))
    curves = (basis @ posterior(batches, Prior(mean, spread), basis).mode).reshape(_CURVES, terms)
    return ConfidenceCurves(
        tuple(Curve(*curve) for curve in curves.tolist()), usual_candidates([each for _, each in unseen])
    )


def _standings(unseen: Unseen) -> Iterator[tuple[Standing, int | None]]:
    """Each election whole, cut short in asking order, and cut short in a random order, with its truth."""
    random = Random(0)
    for weights, record in unseen:
        standings = [weights.standing(record)]
        if len(record.votes) > 1:
            for order in weights.asking_order(record), random.sample(record.votes, len(record.votes)):
                # Most polls that close early close very early.
                heard = 1 + int(random.random() ** 2 * (len(order) - 1))
                standings.append(weights.standing(record, order[:heard]))
        yield from ((standing, record.truth) for standing in standings if standing.heard)


def _batches(standings: Sequence[tuple[Standing, int | None]]) -> list[FeatureBatch]:
    """Each alternative's terms, shared between the two curves that its standing lies between."""
    starts: list[int] = []
    truths: list[int] = []
    rows: list[tuple[float, ...]] = []
    for standing, truth in standings:
        step, part = locate(standing.heard, _CURVES)
        alike = Counter(score for score in standing.scores if score or not standing.open_ended)
        right = None if truth is None or truth == ELSEWHERE else standing.scores[truth]
        starts.append(len(rows))
        truths.append(len(rows) + (next((row for row, score in enumerate(alike) if score == right), len(alike))))
        rows += [(copies, step, part, score, standing.solo * score, tanh(score), 0) for score, copies in alike.items()]
        if standing.open_ended or right is None:
            rows.append((1, step, part, 0, 0, 0, 1))
    if not rows:
        return []
    copies, steps, parts, terms = np.split(np.array(rows), [1, 2, 3], axis=1)
    width = terms.shape[1]
    values = np.hstack([terms * (1 - parts), terms * parts])
    columns = (steps * width + np.arange(2 * width)).astype(np.int32)
    row_numbers = np.repeat(np.arange(len(rows), dtype=np.int32), 2 * width)
    features = sparse(values.ravel(), row_numbers, columns.ravel(), (len(rows), _CURVES * width))
    return [FeatureBatch(Alternatives(np.array(starts), np.array(truths), copies.ravel()), features)]


def fit_safe_lead(unseen: Unseen) -> float:
    """The least lead, as a share of the weight unheard, at which stopping changed at most 2% of results.

    The true rate must also be under 5% at 95% confidence, so a short history gives 1: a lead that cannot be overturned.
    """
    replays = unseen[:_MOST_REPLAYS]
    upsets = np.zeros(len(_SAFE_LEADS))
    for weights, record in replays:
        order = weights.asking_order(record)
        winners = leaders(weights.standing(record).scores)
        unheard = sum(abs(weights.judge(vote.voter, record.topic).weight) for vote in order)
        is_open = np.ones(len(_SAFE_LEADS), dtype=bool)
        for vote, standing in zip(order[:-1], weights.running(record, order), strict=False):
            unheard -= abs(weights.judge(vote.voter, record.topic).weight)
            stops = is_open & (standing.lead > _SAFE_LEADS * unheard)
            if leaders(standing.scores) != winners:
                upsets += stops
            is_open &= ~stops
            if not is_open[-1]:
                break
    trials = np.full_like(upsets, len(replays))
    is_safe = (upsets <= _UPSET_RATE * trials) & (upper_bound(upsets, trials) <= _UPSET_BOUND)
    return float(min(_SAFE_LEADS[is_safe], default=1.0))
