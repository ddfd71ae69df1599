"""Replays a panel's past elections as if only some of its judges had been asked. It needs no outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

from jurybox.core.jury.block_vote import BlockScores, weighted_blocks
from jurybox.core.jury.fitting.held_out_replay import with_reaches
from jurybox.core.jury.fitting.labels import label_places
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.panel_record import UNHEARD, PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE

ANY_MARGIN = -1e13
"""A margin that every election with one winner reaches."""
SETTLED = -ANY_MARGIN
"""The margin of an election whose winner the unheard judges cannot change. A poll closes then in any case."""

_ESCALATE = -1


class Stakes(NamedTuple):
    """What mistakes cost: wrongly electing each candidate, and escalating. By default every error costs 1."""

    error_costs: tuple[tuple[str, float], ...] = ()
    escalation_cost: float | None = None

    @property
    def typical_error(self) -> float:
        """Return the cost of a typical error, which is the geometric mean over the candidates."""
        return geometric_mean([cost for _, cost in self.error_costs] or [1.0])


EQUAL_STAKES = Stakes()


@dataclass(frozen=True, eq=False)
class Stop:
    """What stopping after some judges would have meant in each election of a replay."""

    margin: Floats
    """How safe it looks to stop: the lead in score, or under stakes minus the least expected cost. It is minus
    infinity where there is no one winner. It takes no account of the election's system: polls often judge one system
    for weeks, and would overspend if its margins all fell just short of a stopping point.
    """
    risk: Floats
    """The expected cost of their decision as those judges see it, in typical errors."""
    regret: Floats
    """How much more their decision costs than the whole jury's, as the whole jury sees it, in typical errors."""
    is_upset: Flags
    """True where their decision is not the whole jury's."""
    confidence: Floats
    """The chance that they give to their likeliest candidate."""
    backing: Floats
    """The chance that the whole jury gives to that same candidate."""
    credit: Floats
    """1 where their winner is the outcome, shared among tied winners."""

    @cached_property
    def safest_first(self) -> Indices:
        """Return the elections that have one winner, from the widest margin down."""
        return np.argsort(-self.margin, kind="stable")[: np.isfinite(self.margin).sum()]

    @cached_property
    def cuts(self) -> Indices:
        """Return the last place in `safest_first` of each distinct margin. A stopping point can fall only there."""
        return np.flatnonzero(np.diff(self.margin[self.safest_first], append=-np.inf) < -4 * TIE_TOLERANCE)


class Replay:
    """Past elections in which all of some judges were asked, ready to be counted with any subset of them.

    The record must come from `with_all_of`. A subset is a bit mask over the positions in `voters`.
    """

    def __init__(self, model: ChoiceModel, record: PanelRecord, voters: Sequence[str], stakes: Stakes) -> None:
        self.voters, self.size, self._model, self._stakes = voters, len(record), model, stakes
        self._blocks, self._reaches = zip(*with_reaches(model.weights, record), strict=True)
        general = model.weights.for_any_system()
        self._general = self._blocks if general is model.weights else tuple(weighted_blocks(general, record))
        numbers = [record.names.voters.index(voter) for voter in voters]
        rank = np.argsort(np.argsort(numbers))
        self._seats = [np.argsort(record.seats.voter[each.block.seats])[:, rank] for each in self._blocks]
        costs = _error_costs(record, stakes)
        self._costs = [
            costs[record.candidate_starts[each.block.elections, None] + np.arange(each.block.candidates)]
            for each in self._blocks
        ]
        self._whole = [each.whole().probabilities(model.scale)[:, 0] for each in self._blocks]
        self._stops: dict[int, Stop] = {}

    def stops(self, order: Sequence[int]) -> list[Stop]:
        """Return what stopping would have meant after each judge of an order, given as positions in `voters`."""
        found, subset = [], 0
        for judge in order:
            subset |= 1 << judge
            if subset not in self._stops:
                self._stops[subset] = self._stop_after(subset)
            found.append(self._stops[subset])
        return found

    def _stop_after(self, subset: int) -> Stop:
        """Count every election with one subset of the judges, and compare each decision with the whole jury's."""
        judges = [judge for judge in range(len(self.voters)) if subset >> judge & 1]
        margin, risk, regret, confidence, backing, credit = np.zeros((6, self.size))
        is_upset, typical = np.zeros(self.size, dtype=bool), self._stakes.typical_error
        blocks = zip(self._blocks, self._general, self._reaches, self._seats, self._costs, self._whole, strict=True)
        for each, general, reaches, seats, costs, whole in blocks:
            at, truth, rows = each.block.elections, each.block.truth, np.arange(len(whole))
            scores = each.after(seats[:, judges])
            chances = scores.probabilities(self._model.scale)[:, 0]
            expected, in_the_end = costs * (1 - chances), costs * (1 - whole)
            least, decision, final = expected.min(axis=1), self._decisions(expected), self._decisions(in_the_end)
            winners = expected <= least[:, None] + TIE_TOLERANCE
            has_winner = (scores.heard[:, 0] > 0) & (winners.sum(axis=1) == 1)
            safety = self._safety(scores if general is each else general.after(seats[:, judges]), costs)
            if self._stakes == EQUAL_STAKES:
                unheard = reaches[rows[:, None], np.delete(seats, judges, axis=1), scores.scores.argmax(axis=2)]
                safety[scores.lead[:, 0] > unheard.sum(axis=1) + TIE_TOLERANCE] = SETTLED
            margin[at], risk[at] = np.where(has_winner, safety, -np.inf), self._cost_of(decision, expected) / typical
            regret[at] = (self._cost_of(decision, in_the_end) - self._cost_of(final, in_the_end)) / typical
            is_upset[at] = decision != final
            confidence[at], backing[at] = chances.max(axis=1), whole[rows, chances.argmax(axis=1)]
            credit[at] = (truth >= 0) * winners[rows, np.maximum(truth, 0)] / winners.sum(axis=1)
        return Stop(margin, risk, regret, is_upset, confidence, backing, credit)

    def _safety(self, scores: BlockScores, costs: Floats) -> Floats:
        """Return each election's lead in score or, under stakes, minus its least expected cost."""
        if self._stakes == EQUAL_STAKES:
            return np.minimum(scores.lead[:, 0], SETTLED)
        return np.asarray(-(costs * (1 - scores.probabilities(self._model.scale)[:, 0])).min(axis=1))

    def _decisions(self, expected: Floats) -> Indices:
        """Return the candidate of least expected cost in each election, or `_ESCALATE` where that is cheaper."""
        if (escalation := self._stakes.escalation_cost) is None:
            return np.asarray(expected.argmin(axis=1))
        return np.where(expected.min(axis=1) > escalation, _ESCALATE, expected.argmin(axis=1))

    def _cost_of(self, decisions: Indices, expected: Floats) -> Floats:
        """Return the expected cost of each election's decision."""
        elected = expected[np.arange(len(decisions)), decisions]
        return np.where(decisions == _ESCALATE, self._stakes.escalation_cost or 0.0, elected)


def with_all_of(record: PanelRecord, voters: Sequence[str]) -> PanelRecord:
    """Return the elections in which all of these voters were asked and some chose, without anybody else's seats."""
    wanted = set(voters)
    is_wanted = np.array([voter in wanted for voter in record.names.voters])[record.seats.voter]
    record = record.with_seats(is_wanted & (record.seats.choice != UNHEARD))
    return record.take((record.elections.seats == len(wanted)) & (record.turnout > 0))


def _error_costs(record: PanelRecord, stakes: Stakes) -> Floats:
    """Return the cost of wrongly electing each of a record's candidates. One that has none costs the most."""
    if not stakes.error_costs:
        return np.ones(len(record.candidate_names))
    labels, costs = zip(*stakes.error_costs, strict=True)
    return np.asarray(np.array([*costs, max(costs)])[label_places(record, labels)])
