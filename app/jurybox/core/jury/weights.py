"""A panel's weights, by judge and topic."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from math import fsum, inf

from jurybox.core.jury.records import ANONYMOUS, TIE_TOLERANCE, Observation, Vote, credit, leaders, plurality_credit
from jurybox.core.jury.weighted_vote import JudgeWeight, Standing, Tally

_NOBODY = JudgeWeight(0.0, 0.0)


@dataclass(frozen=True, slots=True)
class TopicWeights:
    """The judges that differ on one topic, and the usual total with them."""

    judges: Mapping[str, JudgeWeight]
    usual_total: float


@dataclass(frozen=True, slots=True)
class Weights:
    """The judges, replaced in `topics` where a topic has enough outcomes to have its own.

    `usual_total` is the net weight of a typical election's voters, and `newcomer` stands for any voter with no record.
    """

    judges: Mapping[str, JudgeWeight]
    usual_total: float
    topics: Mapping[str, TopicWeights] = field(default_factory=dict)
    newcomer: JudgeWeight = _NOBODY

    def judge(self, voter: str, topic: str | None) -> JudgeWeight:
        """A voter on a topic."""
        return self._on(topic).judges.get(voter) or self.judges.get(voter, self.newcomer)

    def used_in(self, record: Observation) -> dict[str, float]:
        """The weight given to each voter whose ballot counts in an election."""
        ballots = self._ballots(record.votes, record.topic)
        if sum([judge.net for _, judge in ballots]) > 0:
            return {vote.voter: judge.weight for vote, judge in ballots}
        return {vote.voter: judge.alone().weight for vote, judge in ballots}

    def precedence(self, voter: str, topic: str | None) -> tuple[float, float, str]:
        """A sort key that puts first the judge whose vote moves the scores most."""
        weight, solo = self.judge(voter, topic)
        return -abs(weight), -abs(solo), voter

    def asking_order(self, record: Observation) -> list[Vote]:
        """An election's seats, most informative first."""
        return sorted(record.votes, key=lambda vote: self.precedence(vote.voter, record.topic))

    def reach(self, record: Observation, states: Collection[str]) -> float:
        """The most that ballots from the seats in these states could move a margin; infinite where that is unknown."""
        voters = [vote.voter for vote in record.votes if vote.state in states]
        judges = [self.judge(voter, record.topic) for voter in voters if voter != ANONYMOUS]
        takers = []
        if unnamed := voters.count(ANONYMOUS):
            # An unnamed seat may go to any judge that has none yet, or to a stranger.
            free = self.judges.keys() - {vote.voter for vote in record.votes}
            takers = [self.judge(voter, record.topic) for voter in free]
            takers += [self.newcomer, self.judge(ANONYMOUS, record.topic)] * unnamed
        corrections = fsum(min(judge.net, 0) for judge in judges + takers)
        if voters and self._net(record) + corrections <= TIE_TOLERANCE:
            return inf
        sizes = [abs(judge.weight) for judge in judges] + nlargest(unnamed, (abs(judge.weight) for judge in takers))
        return fsum(sizes)

    def standing(self, record: Observation, votes: Iterable[Vote] | None = None) -> Standing:
        """The scores from some of an election's seats; by default, from all."""
        return next(self._standings(record, [record.votes if votes is None else votes]))

    def running(self, record: Observation, votes: Iterable[Vote]) -> Iterator[Standing]:
        """The standing after each of these seats in turn."""
        return self._standings(record, ([vote] for vote in votes))

    def credit(self, record: Observation) -> float:
        """What these weights earn on an election. Where no voter has any weight, the votes are pooled equally."""
        standing = self.standing(record)
        return credit(leaders(standing.scores), record.truth) if standing.heard else plurality_credit(record)

    def _on(self, topic: str | None) -> "TopicWeights | Weights":
        return self if topic is None else self.topics.get(topic, self)

    def _net(self, record: Observation) -> float:
        return sum([judge.net for _, judge in self._ballots(record.votes, record.topic)])

    def _ballots(self, votes: Iterable[Vote], topic: str | None) -> list[tuple[Vote, JudgeWeight]]:
        local, judges, newcomer = self._on(topic).judges, self.judges, self.newcomer
        return [(vote, local.get(vote.voter) or judges.get(vote.voter, newcomer)) for vote in votes if vote.shares]

    def _standings(self, record: Observation, rounds: Iterable[Iterable[Vote]]) -> Iterator[Standing]:
        local, tally = self._on(record.topic), Tally(record)
        for votes in rounds:
            tally.add(self._ballots(votes, record.topic))
            yield (tally if tally.net > 0 else tally.by_own_records()).standing(local.usual_total)
