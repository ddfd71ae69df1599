"""A panel's weights, by judge and topic."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from math import fsum, inf

from jurybox.core.jury.weighted_vote import JudgeWeight, Standing, Tally
from jurybox.core.record.observation import ANONYMOUS, Observation, Vote
from jurybox.core.stats.credit import TIE_TOLERANCE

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

    def used_in(self, election: Observation) -> dict[str, float]:
        """The weight given to each voter whose ballot counts in an election."""
        ballots = self._ballots(election.votes, election.topic)
        if sum([judge.net for _, judge in ballots]) > 0:
            return {vote.voter: judge.weight for vote, judge in ballots}
        return {vote.voter: judge.alone().weight for vote, judge in ballots}

    def precedence(self, voter: str, topic: str | None) -> tuple[float, float, str]:
        """A sort key that puts first the judge whose vote moves the scores most."""
        weight, solo = self.judge(voter, topic)
        return -abs(weight), -abs(solo), voter

    def asking_order(self, election: Observation) -> list[Vote]:
        """An election's seats, most informative first."""
        return sorted(election.votes, key=lambda vote: self.precedence(vote.voter, election.topic))

    def reach(self, election: Observation, states: Collection[str]) -> float:
        """The most that ballots from the seats in these states could move a margin; infinite where that is unknown."""
        voters = [vote.voter for vote in election.votes if vote.state in states]
        judges = [self.judge(voter, election.topic) for voter in voters if voter != ANONYMOUS]
        takers = []
        if unnamed := voters.count(ANONYMOUS):
            # An unnamed seat may go to any judge that has none yet, or to a stranger.
            free = self.judges.keys() - {vote.voter for vote in election.votes}
            takers = [self.judge(voter, election.topic) for voter in free]
            takers += [self.newcomer, self.judge(ANONYMOUS, election.topic)] * unnamed
        corrections = fsum(min(judge.net, 0) for judge in judges + takers)
        if voters and self._net(election) + corrections <= TIE_TOLERANCE:
            return inf
        sizes = [abs(judge.weight) for judge in judges] + nlargest(unnamed, (abs(judge.weight) for judge in takers))
        return fsum(sizes)

    def standing(self, election: Observation, votes: Iterable[Vote] | None = None) -> Standing:
        """The scores from some of an election's seats; by default, from all."""
        return next(self._standings(election, [election.votes if votes is None else votes]))

    def running(self, election: Observation, votes: Iterable[Vote]) -> Iterator[Standing]:
        """The standing after each of these seats in turn."""
        return self._standings(election, ([vote] for vote in votes))

    def usual_total_on(self, topic: str | None) -> float:
        """The net weight of a typical election's voters."""
        return self._on(topic).usual_total

    def _on(self, topic: str | None) -> "TopicWeights | Weights":
        return self if topic is None else self.topics.get(topic, self)

    def _net(self, election: Observation) -> float:
        return sum([judge.net for _, judge in self._ballots(election.votes, election.topic)])

    def _ballots(self, votes: Iterable[Vote], topic: str | None) -> list[tuple[Vote, JudgeWeight]]:
        local, judges, newcomer = self._on(topic).judges, self.judges, self.newcomer
        return [(vote, local.get(vote.voter) or judges.get(vote.voter, newcomer)) for vote in votes if vote.shares]

    def _standings(self, election: Observation, rounds: Iterable[Iterable[Vote]]) -> Iterator[Standing]:
        local, tally = self._on(election.topic), Tally(election)
        for votes in rounds:
            tally.add(self._ballots(votes, election.topic))
            yield (tally if tally.net > 0 else tally.by_own_records()).standing(local.usual_total)
