"""Replays of held-out elections, whole and in part, which say how far scores and early leads can be trusted."""

from collections.abc import Iterator, Sequence
from itertools import chain, starmap

import numpy as np

from jurybox.core.jury.block_vote import BlockScores, WeightedBlock, weighted_blocks
from jurybox.core.jury.confidence import ConfidenceCurves, Curve
from jurybox.core.jury.fitting.labels import usual_candidates
from jurybox.core.jury.fitting.methods import Unseen
from jurybox.core.jury.fitting.softmax import FeatureBatch, Prior, alternatives, merged, posterior, sparse
from jurybox.core.jury.leans import Leans
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.record.observation import ELSEWHERE
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import leading
from jurybox.core.stats.intervals import upper_bound

_UPSET_RATE = 0.02
_UPSET_BOUND = 0.05
_CURVES = 5
_TERMS = len(Curve._fields)
_MOST_REPLAYS = 10_000  # ample for the twenty-one numbers learned here
_SAFE_LEADS = np.linspace(0.1, 1, 37)


def fit_scale(unseen: Unseen) -> ConfidenceCurves:
    """Fit the confidence curves that best explain the outcomes of held-out elections, whole and cut short."""
    # The parameters are the whole panel's curve, then the change from each curve to the one before it.
    basis = np.kron(np.tri(_CURVES)[::-1], np.eye(_TERMS)).astype(np.float64)
    mean = np.concatenate([Curve(slope=1, anchor=0, bend=0, elsewhere=0), np.zeros(_TERMS * (_CURVES - 1))])
    spread = np.concatenate([Curve(slope=0.3, anchor=0.3, bend=0.5, elsewhere=2), np.full(_TERMS * (_CURVES - 1), 0.5)])
    random = np.random.default_rng(0)
    batches = [
        _curve_features(standings, weighted.block.truth)
        for weights, record in _limit_replays(unseen)
        for weighted in weighted_blocks(weights, record)
        for standings in _whole_and_cut_short(weighted, random)
        if standings.heard.any()
    ]
    curves = (basis @ posterior(merged(batches), Prior(mean, spread), basis).mode).reshape(_CURVES, _TERMS)
    candidates = usual_candidates([record for _, record in unseen])
    return ConfidenceCurves(tuple(Curve(*curve) for curve in curves.tolist()), candidates)


def fit_safe_lead(unseen: Unseen) -> float:
    """Find the least lead, as a share of the weight unheard, at which stopping changed at most 2% of results.

    The true rate must also be under 5% at 95% confidence, so a short history gives 1: a lead that cannot be overturned.
    """
    upsets, trials = np.zeros((2, len(_SAFE_LEADS)))
    for weighted, reaches in chain.from_iterable(starmap(with_reaches, _limit_replays(unseen))):
        order = weighted.asking_order()
        running = weighted.running(order)
        asked = np.take_along_axis(reaches, order[..., None], 1).cumsum(axis=1)
        unheard = np.take_along_axis(asked[:, -1:] - asked, running.scores.argmax(axis=2)[..., None], 2)
        winners = leading(running.scores)
        is_upset = (winners != winners[:, -1:]).any(axis=2)
        stops = running.lead[..., None] > _SAFE_LEADS * unheard
        stops[:, -1] = True
        upsets += np.take_along_axis(is_upset, stops.argmax(axis=1), 1).sum(axis=0)
        trials += len(order)
    is_safe = (upsets <= _UPSET_RATE * trials) & (upper_bound(upsets, trials) <= _UPSET_BOUND)
    return float(min(_SAFE_LEADS[is_safe], default=1.0))


def with_reaches(weights: Weights, record: PanelRecord) -> Iterator[tuple[WeightedBlock, Floats]]:
    """Yield each block with how far each seat could cut each candidate's lead.

    Axes are election, seat, then candidate.
    """
    threats = _lean_threats(weights.leans, record.names.voters) if weights.leans else None
    for weighted in weighted_blocks(weights, record):
        block, size = weighted.block, np.abs(weighted.weight)[..., None]
        if threats is None or weighted.leans is None:
            yield weighted, np.repeat(size, block.candidates, axis=2)
        else:
            voter, places = record.seats.voter[block.seats], weighted.leans.places_in(block)
            yield weighted, np.maximum(size + threats[voter[..., None], places[:, None]], 0)


def _lean_threats(leans: Leans, voters: Sequence[str]) -> Floats:
    """Return the most that each voter's leans can add against each leading label.

    Axes are voter, then leader. The last leader is a candidate that is no label.
    """
    leaders = [*range(len(leans.labels)), None]
    threats = np.zeros((len(voters), len(leaders)))
    for number, voter in enumerate(voters):
        if voter in leans.judges:
            threats[number] = [leans.threat(voter, leader, has_strangers=False) for leader in leaders]
    return threats


def _limit_replays(unseen: Unseen) -> Iterator[tuple[Weights, PanelRecord]]:
    """Yield the held-out elections with their weights, until `_MOST_REPLAYS` elections have been given."""
    room = _MOST_REPLAYS
    for weights, record in unseen:
        if room > 0:
            yield weights, record.take(np.arange(len(record)) < room)
        room -= len(record)


def _whole_and_cut_short(weighted: WeightedBlock, random: np.random.Generator) -> Iterator[BlockScores]:
    """Yield the scores of each election whole, cut short in asking order, and cut short in a random order."""
    yield weighted.whole()
    elections, seats = weighted.weight.shape
    if seats > 1:
        for order in weighted.asking_order(), random.random((elections, seats)).argsort(axis=1):
            # Most polls that close early close very early.
            yield weighted.running(order).at((random.random(elections) ** 2 * (seats - 1)).astype(np.int64))


def _curve_features(standings: BlockScores, truth: Indices) -> FeatureBatch:
    """Turn scores into features for fitting the curves. Each election's terms are shared between its two nearest
    curves.
    """
    is_heard = standings.heard[:, 0] != 0
    scores, heard, solo, open_ended = (column[is_heard, 0] for column in standings)
    supported, truth = scores != 0, truth[is_heard]
    # Among open answers, one that no weighted judge gave is part of "elsewhere".
    truth = np.where(open_ended & ~supported[np.arange(len(truth)), truth], ELSEWHERE, truth)
    has_elsewhere = open_ended | (truth == ELSEWHERE)
    rows, row_of = alternatives(supported, (~supported).sum(axis=1) * ~open_ended, has_elsewhere, truth)

    election = np.repeat(np.arange(len(truth)), np.diff(rows.starts, append=len(rows.copies)))
    score, elsewhere = np.zeros((2, len(election)))
    score[row_of[:, :-2][supported]] = scores[supported]
    elsewhere[row_of[has_elsewhere, ELSEWHERE]] = 1
    terms = np.stack([score, solo[election] * score, np.tanh(score), elsewhere], axis=1)

    position = np.minimum(heard[election, None], 1.0) * (_CURVES - 1)
    step = np.minimum(position.astype(np.int64), _CURVES - 2)
    values = np.hstack([terms * (1 - (position - step)), terms * (position - step)])
    row, term = np.nonzero(values)
    features = sparse(values[row, term], row, step[row, 0] * _TERMS + term, (len(election), _CURVES * _TERMS))
    return FeatureBatch(rows, features)
