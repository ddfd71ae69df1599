"""Measures what accuracy each budget buys, on outcomes that neither the weights nor the cascades were learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_UP, Context
from math import fsum
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.jury.fitting.held_out_replay import fit_scale
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import Contenders
from jurybox.core.jury.fitting.splitting import fair_part, split
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.pricing.replay import EQUAL_STAKES, Replay, with_all_of
from jurybox.core.jury.pricing.schedule import best_within, closest_to_whole_jury
from jurybox.core.jury.pricing.search import (
    FEWEST_REPLAYS,
    MOST_JUDGES,
    MOST_REPLAYS,
    Brief,
    Cascade,
    last_asked,
    learn_cascades,
)
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.record.observation import ANONYMOUS
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.content_order import in_content_order
from jurybox.core.stats.folds import FOLDS
from jurybox.core.stats.intervals import Z_TWO_SIDED
from jurybox.core.stats.sampling import Design

_BUDGETS = 10
_MOST_OUTCOMES = 10_000
_LEAST_RATIO = 1.15  # between two budgets


class PricedAccuracy(TypedDict):
    """The mean cost of a decision, and the share of held-out outcomes that it gets right."""

    cost: float
    accuracy: float
    accuracy_interval: tuple[float, float] | None


class FrontierPoint(PricedAccuracy):
    """What polls achieve on one budget, if their `audit_share` is 0."""

    budget: Annotated[float, Field(description="The `budget` to give a poll.")]
    cost_interval: tuple[float, float]
    calls: Annotated[float, Field(description="The mean number of voters asked.")]
    order: list[str]


class Frontier(NamedTuple):
    """The points of a frontier, cheapest first, and the whole jury on the same outcomes."""

    points: list[FrontierPoint]
    whole_jury: PricedAccuracy | None


class _Fold(NamedTuple):
    """Some held-out elections, with their positions, and the cascades that were learned without them."""

    positions: Indices
    replay: Replay
    cascades: Sequence[Cascade]


def frontier(history: PanelRecord, prices: Mapping[str, float]) -> Frontier:
    """Return the accuracy and cost of asking by price, on budgets up to the one that matches the whole jury.

    Each budget's cascade is the one that polls would follow. Its figures are those of the cascades nearest to it in
    cost, each learned without one fold of the outcomes and tested on that fold. There are no points where fewer than
    `FEWEST_REPLAYS` fair outcomes have a ballot from each of the panel's regular voters.
    """
    history = history.take(history.turnout > 0)
    recent = history.latest(MOST_REPLAYS)
    prices = {voter: prices[voter] for voter in _regular_voters(recent) if voter in prices}
    record = in_content_order(with_labels_declared(history.labelled().latest(_MOST_OUTCOMES)))
    if not 0 < len(prices) <= MOST_JUDGES or len(with_all_of(fair_part(record), list(prices))) < FEWEST_REPLAYS:
        return Frontier([], None)
    parts, brief = split(record, FOLDS), Brief.of(prices)
    contenders = Contenders(record, parts)
    trial = contenders.trial(contenders.method)
    model = ChoiceModel(trial.method, contenders.weights(), fit_scale(trial.unseen), safe_lead=1)
    folds = []
    for number, weights in trial.without.items():
        held_out, without = record.take(np.sort(parts.hands[number])), replace(model, weights=weights)
        cascades = learn_cascades(without, recent.take(~np.isin(recent.elections.key, held_out.elections.key)), brief)
        if cascades and len(tests := with_all_of(fair_part(held_out), list(prices))):
            replay = Replay(without, with_all_of(tests, cascades[0].order), cascades[0].order, EQUAL_STAKES)
            positions = np.flatnonzero(np.isin(record.elections.key, tests.elections.key))
            folds.append(_Fold(positions, replay, cascades))
    if not folds or not (cascades := learn_cascades(model, recent, brief)):
        return Frontier([], None)
    design = Design.of(record)[np.concatenate([fold.positions for fold in folds])]
    points = [_measure(budget, cascade, folds, design, prices) for budget, cascade in _budgets(cascades, prices)]
    whole = np.concatenate([fold.replay.stops(range(len(fold.replay.voters)))[-1].credit for fold in folds])
    return Frontier(points, priced_accuracy(fsum(prices.values()), design, whole))


def priced_accuracy(cost: float, design: Design, credits: Floats) -> PricedAccuracy:
    """Return a cost beside the mean of some credits, with its interval."""
    accuracy, interval = design.rate(credits)
    return PricedAccuracy(cost=cost, accuracy=accuracy or 0.0, accuracy_interval=interval)


def _regular_voters(record: PanelRecord) -> list[str]:
    """Return the named voters that had a seat in over half of a record's elections, or none for a crowd.

    A panel is a crowd where other voters held over a quarter of the seats.
    """
    seats = np.bincount(record.seats.voter, minlength=len(record.names.voters))
    regular = [voter for voter in np.flatnonzero(2 * seats > len(record)) if record.names.voters[voter] != ANONYMOUS]
    return [record.names.voters[voter] for voter in regular] if 4 * seats[regular].sum() >= 3 * seats.sum() else []


def _budgets(cascades: Sequence[Cascade], prices: Mapping[str, float]) -> list[tuple[float, Cascade]]:
    """Return round budgets at about even ratios, the least first, each with the cascade that a poll on it follows."""
    most = closest_to_whole_jury(cascades).budget_needed(prices)
    least = min(filter(None, (each.budget_needed(prices) for each in cascades)), default=0)
    budgets: list[float] = []
    for rough in np.geomspace(most, least, _BUDGETS) if 0 < least < most else [most]:
        budget = _rounded_up(best_within(cascades, prices, rough).budget_needed(prices))
        if not budgets or _LEAST_RATIO * budget < budgets[-1]:
            budgets.append(budget)
    return [(budget, best_within(cascades, prices, budget)) for budget in reversed(budgets)]


def _rounded_up(budget: float) -> float:
    """Round a budget up to three digits, once the noise of floating point has been rounded away."""
    return float(Context(prec=3, rounding=ROUND_UP).create_decimal(f"{budget:.10g}"))


def _measure(
    budget: float, cascade: Cascade, folds: Sequence[_Fold], design: Design, prices: Mapping[str, float]
) -> FrontierPoint:
    """Measure a cascade by testing, on each fold, that fold's cascade of the nearest cost.

    Those are not quite the cascade itself, so the interval of the cost also spans the cascade's own. It reaches
    higher by one imagined election that asks everyone, since a rare and dear case may not have come up yet.
    """
    expected, whole, columns = cascade.cost(prices), fsum(prices.values()), []
    for _, replay, cascades in folds:
        nearest = min(cascades, key=lambda each: abs(each.cost(prices) - expected))
        last, stops = last_asked(replay, nearest)
        credits = np.array([stop.credit for stop in stops])[last, np.arange(len(last))]
        columns.append([np.array(nearest.spent(prices))[last], last + 1, credits])
    spent, calls, credits = np.hstack(columns)
    cost, interval = design.average(spent)
    least = min(prices.values())
    cost = min(max(cost or 0.0, least), whole)  # A mean of equal prices may round to beyond them.
    reach = Z_TWO_SIDED * cascade.cost_error(prices)
    ends = [cost, *(interval or ()), expected - reach, expected + reach]
    return FrontierPoint(
        budget=budget,
        **priced_accuracy(cost, design, credits),
        cost_interval=(max(min(ends), least), min(max(ends) + (whole - expected) / len(spent), whole)),
        calls=design.mean(calls) or 0.0,
        order=list(cascade.order),
    )
