"""Audits a judge's pairwise sittings, for whether the order sways it and whether its verdicts fit together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

import numpy as np

from jurybox.core.jury.report.shapes import Consistency
from jurybox.core.record.outcome_shares import outcome_shares
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.intervals import Rate
from jurybox.core.voting import Sitting

ShownPair = tuple[int, int]

ELECTIONS_AT_ONCE = 2_000
"""How many elections an audit turns from columns into Python objects at a time, which bounds its memory."""


@dataclass(slots=True)
class SittingsAudit:
    """One judge's counts of wins for the first slot, flipped verdicts, consistent right verdicts and cycles."""

    first_slot: Rate = field(default_factory=Rate)
    flips: Rate = field(default_factory=Rate)
    consistent: Rate = field(default_factory=Rate)
    cycles: Rate = field(default_factory=Rate)

    def add(self, sittings: Sequence[Sitting], outcome: Counter[int]) -> None:
        """Count one ballot's sittings, given how many of the answers that make up the outcome each candidate has.

        A win in one order and a draw in the other is a flip, and a draw in both earns half.
        """
        leads: defaultdict[ShownPair, int] = defaultdict(int)  # of the candidate shown first
        for first, second, winner in sittings:
            leads[first, second] += (winner == first) - (winner == second)
            if winner is not None:
                self.first_slot.add(winner == first)
        for (first, second), lead in leads.items():
            if first < second and (second, first) in leads:
                has_flipped = _sign(lead) != -_sign(leads[second, first])
                self.flips.add(has_flipped)
                if not has_flipped and (known := outcome[first] + outcome[second]):
                    self.consistent.add((1 + _sign(lead) * (outcome[first] - outcome[second]) / known) / 2)
        if len(leads) > 2:
            self.cycles.add(*_cyclic_and_whole_triples(leads))

    def figures(self) -> Consistency:
        """Return the judge's rates with their intervals, as the report gives them."""
        return Consistency(
            first_slot_rate=self.first_slot.mean,
            first_slot_rate_interval=self.first_slot.interval,
            flip_rate=self.flips.mean,
            flip_rate_interval=self.flips.interval,
            consistent_accuracy=self.consistent.mean,
            consistent_accuracy_interval=self.consistent.interval,
            cycle_rate=self.cycles.mean,
            cycle_rate_interval=self.cycles.interval,
        )


def audit_sittings(record: PanelRecord) -> defaultdict[str, SittingsAudit]:
    """Audit every judge's pairwise comparisons, and return the audits by the judges' names."""
    audits: defaultdict[str, SittingsAudit] = defaultdict(SittingsAudit)
    for part in record.take(np.unique(record.seat_election[record.sittings.seat])).chunks(ELECTIONS_AT_ONCE):
        voters, elections = part.seats.voter.tolist(), part.seat_election.tolist()
        answers, outcomes = outcome_shares(part), defaultdict[int, Counter[int]](Counter)
        for election, candidate in zip(answers.election.tolist(), answers.candidate.tolist(), strict=True):
            outcomes[election][candidate] += 1
        for seat, sittings in sittings_by_seat(part):
            audits[part.names.voters[voters[seat]]].add(sittings, outcomes[elections[seat]])
    return audits


def sittings_by_seat(record: PanelRecord) -> Iterator[tuple[int, list[Sitting]]]:
    """Yield the position of each seat that compared candidates in pairs, with its comparisons."""
    rows = zip(*(column.tolist() for column in record.sittings), strict=True)
    for seat, own in groupby(rows, itemgetter(0)):
        yield seat, [Sitting(first, second, None if winner == NONE else winner) for _, first, second, winner in own]


def _sign(lead: int) -> int:
    """Return 1, 0 or -1 for a positive, zero or negative lead."""
    return (lead > 0) - (lead < 0)


def _cyclic_and_whole_triples(leads: dict[ShownPair, int]) -> tuple[int, int]:
    """Count the triples of candidates whose verdicts form a cycle, and all triples in which every pair was compared.

    Each pair is closed into triples by intersecting sets of candidates, so the cost follows the pairs.
    """
    met = [*{*leads, *((second, first) for first, second in leads)}]
    wins = [(a, b) for a, b in met if leads.get((a, b), 0) > leads.get((b, a), 0)]
    rivals, beaten, beaten_by = _bit_sets(met), _bit_sets(wins), _bit_sets((b, a) for a, b in wins)
    cyclic = sum((beaten[loser] & beaten_by[winner]).bit_count() for winner, loser in wins)
    whole = sum((rivals[a] & rivals[b]).bit_count() for a, b in met)
    return cyclic // 3, whole // 6


def _bit_sets(duels: Iterable[ShownPair]) -> defaultdict[int, int]:
    """Map each first candidate to the set of second candidates that it is paired with, as the bits of an integer."""
    sets: defaultdict[int, int] = defaultdict(int)
    for candidate, other in duels:
        sets[candidate] |= 1 << other
    return sets
