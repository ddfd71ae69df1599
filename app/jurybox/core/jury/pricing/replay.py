"""Replays a panel's past elections as if only some of its judges had been asked. It needs no outcomes."""

from collections.abc import Callable, Sequence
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
from jurybox.core.record.blocks import Block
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


class _Part(NamedTuple):
    """One block of a replay's elections, with all that is the same for every subset of the judges."""

    block: Block
    scores_of: Callable[[Sequence[int]], BlockScores]
    """A function from some judges' positions to the scores that they alone give."""
    scores_for_any_system: Callable[[Sequence[int]], BlockScores] | None
    """The same function without the systems' terms, or None where the model has none."""
    reaches: Floats
    """How far each judge could cut each candidate's lead. Axes are judge, then election, then candidate."""
    costs: Floats
    """The cost of wrongly electing each candidate."""
    whole: Floats
    """The whole jury's chance for each candidate. The fields below are also as the whole jury sees them."""
    expected_costs: Floats
    decision: Indices
    cost_of_decision: Floats


class Replay:
    """Past elections in which all of some judges were asked, ready to be counted with any subset of them.

    The record must come from `with_all_of`. A subset is a bit mask over the positions in `voters`.
    """

    def __init__(self, model: ChoiceModel, record: PanelRecord, voters: Sequence[str], stakes: Stakes) -> None:
        self.voters, self.size, self._model, self._stakes = voters, len(record), model, stakes
        general, costs = model.weights.for_any_system(), _error_costs(record, stakes)
        rank = np.argsort(np.argsort([record.names.voters.index(voter) for voter in voters]))
        self._parts: list[_Part] = []
        for (each, reaches), blind in zip(
            with_reaches(model.weights, record), weighted_blocks(general, record), strict=True
        ):
            block = each.block
            seats = np.argsort(record.seats.voter[block.seats])[:, rank]
            own_costs = costs[record.candidate_starts[block.elections, None] + np.arange(block.candidates)]
            whole = each.whole().probabilities(model.scale)[:, 0]
            in_the_end = own_costs * (1 - whole)
            final = self._decisions(in_the_end)
            self._parts.append(
                _Part(
                    block,
                    each.subset_counter(seats),
                    None if general is model.weights else blind.subset_counter(seats),
                    np.ascontiguousarray(reaches[np.arange(len(seats)), seats.T]),
                    np.asfortranarray(own_costs),
                    whole,
                    in_the_end,
                    final,
                    self._cost_of(final, in_the_end),
                )
            )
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
        for part in self._parts:
            at, truth, rows = part.block.elections, part.block.truth, np.arange(len(part.whole))
            scores = part.scores_of(judges)
            chances = scores.probabilities(self._model.scale)[:, 0]
            expected = part.costs * (1 - chances)
            decision, winners = self._decisions(expected), expected <= expected.min(axis=1)[:, None] + TIE_TOLERANCE
            tied = winners.sum(axis=1)
            safety = self._safety(part, judges, scores)
            margin[at] = np.where((scores.heard[:, 0] > 0) & (tied == 1), safety, -np.inf)
            risk[at] = self._cost_of(decision, expected) / typical
            regret[at] = (self._cost_of(decision, part.expected_costs) - part.cost_of_decision) / typical
            is_upset[at] = decision != part.decision
            confidence[at], backing[at] = chances.max(axis=1), part.whole[rows, chances.argmax(axis=1)]
            credit[at] = (truth >= 0) * winners[rows, np.maximum(truth, 0)] / tied
        return Stop(margin, risk, regret, is_upset, confidence, backing, credit)

    def _safety(self, part: _Part, judges: Sequence[int], scores: BlockScores) -> Floats:
        """Return each election's `Stop.margin`, were there one winner, given the scores of these judges."""
        general = part.scores_for_any_system(judges) if part.scores_for_any_system else scores
        if self._stakes != EQUAL_STAKES:
            return np.asarray(-(part.costs * (1 - general.probabilities(self._model.scale)[:, 0])).min(axis=1))
        lead, leader = scores.lead[:, 0], scores.scores[:, 0].argmax(axis=1)
        reaches = np.delete(part.reaches, judges, axis=0).sum(axis=0)
        is_settled = lead > reaches[np.arange(len(lead)), leader] + TIE_TOLERANCE
        return np.where(is_settled, SETTLED, np.minimum(lead if general is scores else general.lead[:, 0], SETTLED))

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
