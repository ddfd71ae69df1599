"""Learns in which order to ask a panel's judges, and when to stop, for every price that a user may put on an error.

For one order, backward induction gives the stopping points that minimise cost + worth × regret, where `worth` is the
price of one error. The order is improved by moving one judge at a time. A range of worths gives a range of cascades.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import fsum, log2, sqrt
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.pricing.framing import Framing
from jurybox.core.jury.pricing.orders import by_weight_for_price
from jurybox.core.jury.pricing.replay import ANY_MARGIN, EQUAL_STAKES, SETTLED, Replay, Stakes, Stop, with_all_of
from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE

MOST_REPLAYS = 4_000
"""Cascades are learned from at most this many of a panel's latest elections."""
FEWEST_REPLAYS = 30
MOST_JUDGES = 32

_PRICE_STEPS = 8  # for each doubling
_PLACES_SEARCHED = 6
_ORDERS_SEARCHED = 7
_ORDERS_KEPT = 4  # of each search, since a runner-up may suit a budget that the winner overshoots
_WORTHS_TRIED = 64
_HIGHEST_WORTH = 1_000  # times the price of the whole panel
_UPSET_REGRET = 0.02  # so that of two equally good decisions, the whole jury's is preferred
_IMAGINED_ELECTIONS = 20
_WIDEST_GAP = 1.1  # between the costs of two neighbouring cascades
_STEPS_IN_A_GAP = 8
_CORRECTION_PRIOR = 10.0  # a precision, which halves the correction that fifty elections suggest
_NEWTON_STEPS = 8


class Brief(NamedTuple):
    """Everything about a poll that its cascades depend on, apart from the calibration. It is a cache's key."""

    prices: tuple[tuple[str, float], ...]
    """Each voter's price as a share of the dearest, rounded, so that nearly equal price lists share their cascades."""
    stakes: Stakes
    first: tuple[str, ...]
    """The voters that are always asked, and before any other."""
    fewest: int
    """How many voters are asked at least."""
    framing: Framing = Framing()
    """How the poll will be counted. By default it is like the past elections."""

    @classmethod
    def of(
        cls, prices: Mapping[str, float], stakes: Stakes = EQUAL_STAKES, first: Collection[str] = (), fewest: int = 1
    ) -> Self:
        """Build a `Brief`, the key under which cascades are cached, from each voter's price in any one unit.

        Each price becomes a share of the dearest, rounded on a logarithmic scale with `_PRICE_STEPS` steps to a
        doubling, so that nearly equal price lists give the same key. A price of 0 stays 0. `stakes` says what mistakes
        cost, and `first` names the voters that are always asked before any other. `fewest`, the least number of voters
        to ask, is raised if need be to 1 and to the number in `first`.
        """
        dearest = max(prices.values())
        shares = [(voter, price and price / dearest) for voter, price in sorted(prices.items())]
        rounded = [
            (voter, share and 2 ** (round(log2(share) * _PRICE_STEPS) / _PRICE_STEPS)) for voter, share in shares
        ]
        return cls(tuple(rounded), stakes, tuple(sorted(first)), max(fewest, len(first), 1))


class StoppingPoint(NamedTuple):
    """A place in an order at which a poll closes, if its margin is wide enough. See `Stop.margin`."""

    heard: int
    least_margin: float
    slope: float = 1.0
    intercept: float = 0.0
    """`slope` and `intercept` correct the log-odds of the confidence of a poll that closes here."""


@dataclass(frozen=True, slots=True)
class Cascade:
    """An order in which to ask judges, with its stopping points, and how it did in the replay that taught it."""

    order: tuple[str, ...]
    stops: tuple[StoppingPoint, ...]
    ended: tuple[float, ...]
    """Gives, for each judge in the order, the share of elections that asked nobody after that judge."""
    regret: float
    """The mean of what its decisions cost beyond the whole jury's, in typical errors."""
    upsets: float
    """The share of its decisions that were not the whole jury's."""
    replays: int

    def cost(self, prices: Mapping[str, float]) -> float:
        """Return the mean cost of a decision at these prices."""
        return fsum(share * spent for share, spent in zip(self.ended, self.spent(prices), strict=True))

    def cost_error(self, prices: Mapping[str, float]) -> float:
        """Return the standard error of `cost`."""
        mean, outcomes = self.cost(prices), zip(self.ended, self.spent(prices), strict=True)
        return sqrt(fsum(share * (spent - mean) ** 2 for share, spent in outcomes) / self.replays)

    def budget_needed(self, prices: Mapping[str, float]) -> float:
        """Return the mean cost plus its standard error, since a cascade is chosen partly for having looked cheap."""
        return self.cost(prices) + self.cost_error(prices)

    def spent(self, prices: Mapping[str, float]) -> list[float]:
        """Return what has been spent once each judge in the order has been asked."""
        return list(accumulate(prices[voter] for voter in self.order))


def learn_cascades(model: ChoiceModel, record: PanelRecord, brief: Brief) -> list[Cascade]:
    """Return cascades from the cheapest to the most accurate, none of which is both dearer and worse than another.

    Voters that the model does not know are left out, unless they must come first. There are no cascades where fewer
    than `FEWEST_REPLAYS` elections asked all of the known voters, or where those are more than `MOST_JUDGES`.
    """
    prices = dict(brief.prices)
    known = [voter for voter in prices if voter in model.weights.judges]
    if not 0 < len(known) <= MOST_JUDGES:
        return []
    record = with_all_of(with_labels_declared(record.take(record.turnout > 0).latest(MOST_REPLAYS)), known)
    if len(record) < FEWEST_REPLAYS:
        return []
    model, record = brief.framing.model_for_replay(model), brief.framing.record_for_replay(record)
    search = _Search(Replay(model, record, known, brief.stakes), brief)

    def forced_first(voters: Sequence[str]) -> tuple[int, ...]:
        return tuple(map(known.index, sorted(voters, key=lambda voter: voter not in brief.first)))

    order = forced_first(by_weight_for_price({each: abs(model.weights.judges[each].weight) for each in known}, prices))
    orders = {forced_first(sorted(known, key=prices.__getitem__))}
    paid = [prices[voter] for voter in known if prices[voter]] or [1.0]
    worths = np.geomspace(_HIGHEST_WORTH * sum(paid), min(paid), _WORTHS_TRIED).tolist()
    for worth in worths[:: _WORTHS_TRIED // _ORDERS_SEARCHED]:
        tried = search.neighbours(order, worth)
        order = tried[0]
        orders.update(tried[:_ORDERS_KEPT])
    found = [trial for each in sorted(orders) for trial in search.trials(each, [*worths, 0.0])]
    best: list[_Trial] = []
    for trial in sorted(found):
        if not best or trial.regret < best[-1].regret:
            best.append(trial)
    return list(map(search.cascade, best))


def last_asked(replay: Replay, cascade: Cascade) -> tuple[Indices, list[Stop]]:
    """Return the place in a cascade's order at which it stops in each election, and the replay's `Stop` at each."""
    stops = replay.stops([replay.voters.index(voter) for voter in cascade.order])
    last = np.full(replay.size, len(stops) - 1)
    for heard, least_margin, *_ in reversed(cascade.stops):
        last[stops[heard - 1].margin >= least_margin] = heard - 1
    return last, stops


class _Trial(NamedTuple):
    """An order and its stopping points, with their mean cost and regret. The order holds positions in the voters."""

    cost: float
    regret: float
    order: tuple[int, ...]
    stopped: tuple[int, ...]
    """Counts, for each judge in the order, the elections that would stop after that judge, safest first."""


class _OrderTables(NamedTuple):
    """One order of the judges, with what stopping after each would mean. Axes are the place, then the election."""

    order: tuple[int, ...]
    spent: Floats
    margins: Floats
    widest_first: Floats
    """Each place's margins, sorted from the widest down."""
    regrets: Floats

    def least_margins(self, stopped: Sequence[int]) -> Floats:
        """Return the margin that so many of the safest elections reach at each place, less an allowance for rounding.

        It is infinite where no election stops.
        """
        counts = np.array(stopped)
        return np.where(counts, self.widest_first[np.arange(len(counts)), counts - 1] - 2 * TIE_TOLERANCE, np.inf)

    def last_asked(self, stopped: Sequence[int]) -> Indices:
        """Return the place at which each election stops."""
        would_stop = self.margins >= self.least_margins(stopped)[:, None]
        would_stop[-1] = True
        return np.asarray(would_stop.argmax(axis=0))

    def trial(self, stopped: tuple[int, ...]) -> _Trial:
        """Measure the mean cost and regret of these stopping points."""
        last = self.last_asked(stopped)
        regret = self.regrets[last, np.arange(len(last))]
        return _Trial(float(self.spent[last].mean()), float(regret.mean()), self.order, stopped)


class _Search:
    """The search for orders and stopping points on one replay."""

    def __init__(self, replay: Replay, brief: Brief) -> None:
        self._replay, self._prices = replay, np.array([dict(brief.prices)[voter] for voter in replay.voters])
        self._strangers = tuple(voter for voter in brief.first if voter not in replay.voters)
        self._fixed, self._fewest = len(brief.first) - len(self._strangers), brief.fewest - len(self._strangers)
        self._whole = replay.stops(range(len(replay.voters)))[-1]
        self._regrets: dict[Stop, Floats] = {}
        self._tables: dict[tuple[int, ...], _OrderTables] = {}

    def neighbours(self, order: tuple[int, ...], worth: float) -> list[tuple[int, ...]]:
        """Return the orders that a local search tries, best first, with one order for each distinct result.

        At each early place of the best order so far, it tries every later judge, and that place's own judge last.
        """
        tried = {self._induce(order, worth)[1]: order}
        for place in range(self._fixed, min(self._fixed + _PLACES_SEARCHED, len(order) - 1)):
            best = tried[min(tried)]
            head, rest = best[:place], best[place:]
            moves = [(rest[at], *rest[:at], *rest[at + 1 :]) for at in range(1, len(rest))]
            for moved in [*moves, (*rest[1:], rest[0])]:
                tried.setdefault(self._induce(head + moved, worth)[1], head + moved)
        return [tried[total] for total in sorted(tried)]

    def trials(self, order: tuple[int, ...], worths: Sequence[float]) -> list[_Trial]:
        """Try an order's best stopping points at each worth, and some between any two that differ much in cost."""
        best = dict.fromkeys(self._induce(order, worth)[0] for worth in worths)
        tables = self._tables_of(order)
        found = [tables.trial(stopped) for stopped in best]
        between = {
            tuple(stopped)
            for dear, cheap in pairwise(found)
            if dear.cost > _WIDEST_GAP * cheap.cost
            for stopped in np.linspace(dear.stopped, cheap.stopped, _STEPS_IN_A_GAP + 1, dtype=int)[1:-1].tolist()
        }
        return found + [tables.trial(stopped) for stopped in between]

    def cascade(self, trial: _Trial) -> Cascade:
        """Return a trial as a cascade, with a correction of confidence for each of its stopping points."""
        tables, stops = self._tables_of(trial.order), self._replay.stops(trial.order)
        last, least_margins = tables.last_asked(trial.stopped), tables.least_margins(trial.stopped).tolist()
        at_last, before = (last, np.arange(len(last))), len(self._strangers)
        confidence, backing = np.array([stop.confidence for stop in stops]), np.array([stop.backing for stop in stops])
        corrections = _fit_corrections(confidence[at_last], backing[at_last], last, len(stops))
        points = [
            StoppingPoint(before + place + 1, least_margins[place], *corrections[place])
            for place in np.flatnonzero(trial.stopped).tolist()
        ]
        return Cascade(
            (*self._strangers, *(self._replay.voters[judge] for judge in trial.order)),
            (*points, StoppingPoint(before + len(stops), ANY_MARGIN)),
            (*[0.0] * before, *(np.bincount(last, minlength=len(stops)) / len(last)).tolist()),
            trial.regret,
            float(np.array([stop.is_upset for stop in stops])[at_last].mean()),
            len(last),
        )

    def _tables_of(self, order: tuple[int, ...]) -> _OrderTables:
        """Return the tables on which an order's stopping points are tried, making them only once."""
        if order not in self._tables:
            stops = self._replay.stops(order)
            margins, regrets = np.array([stop.margin for stop in stops]), np.array(list(map(self._regret, stops)))
            spent = self._prices[list(order)].cumsum()
            self._tables[order] = _OrderTables(order, spent, margins, np.sort(margins)[:, ::-1], regrets)
        return self._tables[order]

    def _induce(self, order: Sequence[int], worth: float) -> tuple[tuple[int, ...], float]:
        """Return how many elections should stop after each judge, and the mean of cost + worth × regret that results.

        Going backwards, `ahead` is what each election will yet cost if it goes on. A stopping point is put where
        stopping all the elections that look safer saves the most.
        """
        stops, stopped = self._replay.stops(order), [0] * len(order)
        ahead = np.full(self._replay.size, self._prices[order[-1]])
        for place in reversed(range(len(order) - 1)):
            stop = stops[place]
            if place + 1 >= self._fewest and len(stop.cuts):
                loss = worth * self._regret(stop)
                savings = (ahead - loss)[stop.safest_first].cumsum()[stop.cuts]
                if savings[best := savings.argmax()] > 0:
                    stopped[place] = int(stop.cuts[best]) + 1
                    safest = stop.safest_first[: stopped[place]]
                    ahead[safest] = loss[safest]
            ahead += self._prices[order[place]]
        return tuple(stopped), float(ahead.mean())

    def _regret(self, stop: Stop) -> Floats:
        """Return the regret that the search counts for stopping each election here.

        A short record may show no upset where some will come. So a few more elections are imagined, in which the doubt
        that the unheard judges removed is lost by stopping.
        """
        if stop not in self._regrets:
            doubt = np.maximum(stop.risk - self._whole.risk, 0) * (stop.margin < SETTLED)
            imagined = doubt * _IMAGINED_ELECTIONS / self._replay.size
            self._regrets[stop] = stop.regret + _UPSET_REGRET * stop.is_upset + imagined
        return self._regrets[stop]


def _fit_corrections(confidence: Floats, backing: Floats, place: Indices, places: int) -> list[tuple[float, float]]:
    """Return, for each place, the slope and intercept that best turn the log-odds of `confidence` into `backing`'s.

    Each is fitted on the elections at that `place`. It is Platt's scaling, fitted by Newton's method, with a normal
    prior on no correction. No slope is negative.
    """
    from scipy.special import expit, logit

    def total(values: Floats) -> Floats:
        """Sum a value of each election at each place."""
        return total_by(place, values, places)

    log_odds = logit(np.clip(confidence, 1e-6, 1 - 1e-6))
    slope, intercept = np.zeros((2, places))
    for _ in range(_NEWTON_STEPS):
        chance = expit(slope[place] * log_odds + intercept[place])
        error, spread = chance - backing, chance * (1 - chance)
        prior = _CORRECTION_PRIOR * np.array([slope - 1, intercept])
        gradient = np.array([total(error * log_odds), total(error)]) + prior
        curvature = np.array([[total(spread * log_odds**2), cross := total(spread * log_odds)], [cross, total(spread)]])
        step = np.linalg.solve(curvature.T + _CORRECTION_PRIOR * np.eye(2), gradient.T[..., None])
        slope, intercept = slope - step[:, 0, 0], intercept - step[:, 1, 0]
    return [
        (float(slope[at]), float(intercept[at])) if slope[at] >= 0 else (0.0, float(logit(backing[place == at].mean())))
        for at in range(places)
    ]
