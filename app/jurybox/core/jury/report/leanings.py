"""Whether a judge favours long answers, or its own.

Such an answer may simply be the better one, so each judge is held against the outcomes and against the other judges on
the same questions. A question is a pair that was compared, or else the whole election.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from jurybox.core.jury.report.shapes import Leanings
from jurybox.core.record.observation import Observation, Vote
from jurybox.core.stats.intervals import Rate, RunningGain

Question = tuple[int, int] | None
Verdicts = Mapping[Question, Mapping[int, float]]
"""A ballot's share for each candidate, on each question that it answered."""


class _Shares(NamedTuple):
    """On one question, the share that the favoured candidates got from a judge, the other judges and the outcome."""

    own: float
    others: float | None
    outcome: float | None


@dataclass(slots=True)
class Leaning:
    """Each election counts once, since the questions within one are not independent."""

    rate: Rate = field(default_factory=Rate)
    over_others: RunningGain = field(default_factory=RunningGain)
    over_outcomes: RunningGain = field(default_factory=RunningGain)

    def add(self, questions: Sequence[_Shares]) -> None:
        if questions:
            self.rate.add(sum(own for own, _, _ in questions) / len(questions))
        if gaps := [own - others for own, others, _ in questions if others is not None]:
            self.over_others.add(sum(gaps) / len(gaps))
        if gaps := [own - outcome for own, _, outcome in questions if outcome is not None]:
            self.over_outcomes.add(sum(gaps) / len(gaps))


@dataclass(slots=True)
class LeaningsAudit:
    longer: Leaning = field(default_factory=Leaning)
    own: Leaning = field(default_factory=Leaning)

    def figures(self) -> Leanings:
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


def audit_leanings(history: Iterable[Observation]) -> defaultdict[str, LeaningsAudit]:
    audits: defaultdict[str, LeaningsAudit] = defaultdict(LeaningsAudit)
    for observation in history:
        if observation.lengths or observation.authors:
            election = _Election(observation)
            for voter, verdicts in election.ballots:
                audits[voter].longer.add(list(election.on_length(verdicts)))
                if voter in election.authors:
                    audits[voter].own.add(list(election.on_work_of(voter, verdicts)))
    return audits


class _Election:
    def __init__(self, observation: Observation) -> None:
        self._observation = observation
        self.authors = set(observation.authors)
        self.ballots = [(vote.voter, verdicts) for vote in observation.votes if (verdicts := _verdicts(vote))]
        self._answered = Counter(question for _, verdicts in self.ballots for question in verdicts)
        self._totals: defaultdict[tuple[Question, int], float] = defaultdict(float)
        for _, verdicts in self.ballots:
            for question, shares in verdicts.items():
                for candidate, share in shares.items():
                    self._totals[question, candidate] += share
        self._longest = {question: self._longest_in(question) for question in self._answered}

    def on_length(self, verdicts: Verdicts) -> Iterator[_Shares]:
        for question, shares in verdicts.items():
            yield from self._observe(question, shares, self._longest[question])

    def on_work_of(self, author: str, verdicts: Verdicts) -> Iterator[_Shares]:
        for question, shares in verdicts.items():
            own = [at for at in self._candidates(question) if self._observation.authors[at] == author]
            yield from self._observe(question, shares, own)

    def _candidates(self, question: Question) -> Sequence[int]:
        return question or range(len(self._observation.candidates))

    def _longest_in(self, question: Question) -> list[int]:
        """None of them where a length is missing."""
        candidates, lengths = self._candidates(question), self._observation.lengths
        known = [length for at in candidates if lengths and (length := lengths[at]) is not None]
        longest = max(known) if len(known) == len(candidates) else None
        return [] if longest is None else [at for at in candidates if lengths[at] == longest]

    def _observe(self, question: Question, shares: Mapping[int, float], favoured: list[int]) -> Iterator[_Shares]:
        """Nothing where all of the question's candidates are favoured, or none."""
        candidates, truth, others = self._candidates(question), self._observation.truth, self._answered[question] - 1
        if 0 < len(favoured) < len(candidates):
            own = sum([shares.get(at, 0.0) for at in favoured])
            everyone = sum([self._totals[question, at] for at in favoured])
            outcome = float(truth in favoured) if truth in candidates else None
            yield _Shares(own, (everyone - own) / others if others else None, outcome)


def _verdicts(vote: Vote) -> Verdicts:
    """Each sitting on a pair counts alike, and a draw is half a win. With two candidates, the pair is the election."""
    if not vote.sittings:
        return {None: dict(vote.shares)} if vote.shares else {}
    wins: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for first, second, winner in vote.sittings:
        pair = min(first, second), max(first, second)
        wins[pair].append(0.5 if winner is None else winner == pair[0])
    rates = {pair: sum(won) / len(won) for pair, won in wins.items()}
    return {None if vote.shares else (a, b): {a: rate, b: 1 - rate} for (a, b), rate in rates.items()}
