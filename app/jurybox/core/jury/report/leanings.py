"""Audits whether a judge favours long answers, or its own.

Such an answer may simply be the better one, so each judge is held against the outcomes and against the other judges on
the same questions. A question is a pair that was compared, or else the whole election.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan
from typing import NamedTuple

import numpy as np

from jurybox.core.jury.report.shapes import Leanings
from jurybox.core.jury.report.sittings import ELECTIONS_AT_ONCE, sittings_by_seat
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.intervals import Rate, RunningGain
from jurybox.core.voting import Sitting

Contrast = tuple[int, int] | None
"""One question of an election: a pair of candidates that was compared, or None for the whole election."""
Verdicts = Mapping[Contrast, Mapping[int, float]]
"""A ballot's share for each candidate, on each question that it answered."""


class _Shares(NamedTuple):
    """On one question, the share that the favoured candidates got from a judge, the other judges and the outcome."""

    own: float
    others: float | None
    outcome: float | None


@dataclass(slots=True)
class Leaning:
    """How often a judge picks some favoured candidates, and by how much more than the other judges and the outcomes do.

    Each election counts once, since the questions within one are not independent.
    """

    rate: Rate = field(default_factory=Rate)
    over_others: RunningGain = field(default_factory=RunningGain)
    over_outcomes: RunningGain = field(default_factory=RunningGain)

    def add(self, questions: Sequence[_Shares]) -> None:
        """Count one election, as the mean over its questions."""
        if questions:
            self.rate.add(sum(own for own, _, _ in questions) / len(questions))
        if gaps := [own - others for own, others, _ in questions if others is not None]:
            self.over_others.add(sum(gaps) / len(gaps))
        if gaps := [own - outcome for own, _, outcome in questions if outcome is not None]:
            self.over_outcomes.add(sum(gaps) / len(gaps))


@dataclass(slots=True)
class LeaningsAudit:
    """One judge's taste for the longer answer, and for its own work."""

    longer: Leaning = field(default_factory=Leaning)
    own: Leaning = field(default_factory=Leaning)

    def figures(self) -> Leanings:
        """Return the judge's length bias and self-preference, as the report gives them."""
        # The other judges may share a taste for length, but not one for this judge's work.
        length_bias = self.longer.over_outcomes if self.longer.over_outcomes.count else self.longer.over_others
        self_preference = self.own.over_others if self.own.over_others.count else self.own.over_outcomes
        return Leanings(
            longer_rate=self.longer.rate.mean,
            longer_rate_interval=self.longer.rate.interval,
            length_bias=length_bias.mean,
            length_bias_interval=length_bias.interval,
            own_win_rate=self.own.rate.mean,
            self_preference=self_preference.mean,
            self_preference_interval=self_preference.interval,
        )


def audit_leanings(record: PanelRecord) -> defaultdict[str, LeaningsAudit]:
    """Audit every judge's taste for length and for its own work, and return the audits by the judges' names."""
    audits: defaultdict[str, LeaningsAudit] = defaultdict(LeaningsAudit)
    for part in record.take(np.unique(record.facts.election)).chunks(ELECTIONS_AT_ONCE):
        for election in _elections_in(part):
            for voter, verdicts in election.ballots:
                audits[voter].longer.add(list(election.on_length(verdicts)))
                if voter in election.authors:
                    audits[voter].own.add(list(election.on_work_of(voter, verdicts)))
    return audits


def _elections_in(record: PanelRecord) -> Iterator["_Election"]:
    """Yield the elections of a record in which every election describes its candidates."""
    names, sittings = record.names, dict(sittings_by_seat(record))
    chosen = [[choice] if choice >= 0 else [] for choice in record.seats.choice.tolist()]
    for seat, candidate in zip(*(column.tolist() for column in record.splits), strict=True):
        chosen[seat].append(candidate)
    ballots = [
        (names.voters[voter], _verdicts(chosen[seat], sittings.get(seat, ())))
        for seat, voter in enumerate(record.seats.voter.tolist())
    ]
    lengths = record.facts.length.tolist()
    authors = [None if author == NONE else names.authors[author] for author in record.facts.author.tolist()]
    seat_starts, candidate_starts = record.seat_starts.tolist(), record.candidate_starts.tolist()
    for at, outcome in enumerate(record.elections.truth.tolist()):
        seats, candidates = slice(*seat_starts[at : at + 2]), slice(*candidate_starts[at : at + 2])
        yield _Election(ballots[seats], lengths[candidates], authors[candidates], outcome)


class _Election:
    """One election's ballots, beside its candidates' lengths (NaN where unknown) and authors."""

    def __init__(
        self, ballots: Iterable[tuple[str, Verdicts]], lengths: list[float], authors: list[str | None], outcome: int
    ) -> None:
        self._lengths, self.authors, self._outcome = lengths, authors, outcome
        self.ballots = [(voter, verdicts) for voter, verdicts in ballots if verdicts]
        self._answered = Counter(question for _, verdicts in self.ballots for question in verdicts)
        self._totals: defaultdict[tuple[Contrast, int], float] = defaultdict(float)
        for _, verdicts in self.ballots:
            for question, shares in verdicts.items():
                for candidate, share in shares.items():
                    self._totals[question, candidate] += share
        self._longest = {question: self._longest_in(question) for question in self._answered}

    def on_length(self, verdicts: Verdicts) -> Iterator[_Shares]:
        """Yield, for each question that a ballot answered, the shares that went to the longest candidates."""
        for question, shares in verdicts.items():
            yield from self._shares_of_favoured(question, shares, self._longest[question])

    def on_work_of(self, author: str, verdicts: Verdicts) -> Iterator[_Shares]:
        """Yield, for each question that a ballot answered, the shares that went to this author's candidates."""
        for question, shares in verdicts.items():
            own = [at for at in self._candidates(question) if self.authors[at] == author]
            yield from self._shares_of_favoured(question, shares, own)

    def _candidates(self, question: Contrast) -> Sequence[int]:
        """Return the positions of a question's candidates: its pair, or all of the election's."""
        return question or range(len(self.authors))

    def _longest_in(self, question: Contrast) -> list[int]:
        """Return the longest of a question's candidates, or none of them where a length is missing."""
        candidates, lengths = self._candidates(question), self._lengths
        known = [lengths[at] for at in candidates if not isnan(lengths[at])]
        longest = max(known) if len(known) == len(candidates) else None
        return [] if longest is None else [at for at in candidates if lengths[at] == longest]

    def _shares_of_favoured(
        self, question: Contrast, shares: Mapping[int, float], favoured: list[int]
    ) -> Iterator[_Shares]:
        """Yield the share that the favoured candidates got from a ballot, from the other ballots and from the outcome.

        Nothing is yielded where all of the question's candidates are favoured, or none.
        """
        candidates, truth, others = self._candidates(question), self._outcome, self._answered[question] - 1
        if 0 < len(favoured) < len(candidates):
            own = sum([shares.get(at, 0.0) for at in favoured])
            everyone = sum([self._totals[question, at] for at in favoured])
            outcome = float(truth in favoured) if truth in candidates else None
            yield _Shares(own, (everyone - own) / others if others else None, outcome)


def _verdicts(chosen: Sequence[int], sittings: Sequence[Sitting]) -> Verdicts:
    """Return a ballot's share for each candidate on each question, from the candidates that it chose and its sittings.

    Each sitting on a pair counts alike, and a draw is half a win. With two candidates, the pair is the election.
    """
    if not sittings:
        return {None: dict.fromkeys(chosen, 1 / len(chosen))} if chosen else {}
    wins: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for first, second, winner in sittings:
        pair = min(first, second), max(first, second)
        wins[pair].append(0.5 if winner is None else winner == pair[0])
    rates = {pair: sum(won) / len(won) for pair, won in wins.items()}
    return {None if chosen else (a, b): {a: rate, b: 1 - rate} for (a, b), rate in rates.items()}
