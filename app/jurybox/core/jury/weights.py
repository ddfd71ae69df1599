"""A panel's weights, by judge and topic."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from heapq import nlargest
from math import fsum, inf

from jurybox.core.jury.leans import Leans
from jurybox.core.jury.weighted_vote import JudgeWeight, WeightedScores, WeightedTally
from jurybox.core.record.observation import ANONYMOUS, Observation, ObservedSeat
from jurybox.core.stats.credit import TIE_TOLERANCE

_NOBODY = JudgeWeight(0.0, 0.0)


@dataclass(frozen=True, slots=True)
class TopicWeights:
    """The weights of the judges that differ on one topic, and a typical election's net weight with them."""

    judges: Mapping[str, JudgeWeight]
    usual_total: float


@dataclass(frozen=True, slots=True)
class Weights:
    """Each judge's weight on a panel. `topics` replaces some of them on topics that have enough outcomes.

    `usual_total` is the net weight of a typical election's voters, and `newcomer` stands for any voter with no record.
    """

    judges: Mapping[str, JudgeWeight]
    usual_total: float
    topics: Mapping[str, TopicWeights] = field(default_factory=dict)
    newcomer: JudgeWeight = _NOBODY
    leans: Leans | None = None

    def declared(self, election: Observation) -> Observation:
        """Return the election with every candidate that these weights could elect, adding labels that nobody chose."""
        return self.leans.declared(election) if self.leans else election

    def for_any_system(self) -> "Weights":
        """Return these weights without their terms for particular systems."""
        return replace(self, leans=replace(self.leans, systems={})) if self.leans and self.leans.systems else self

    def lacks_terms_for(self, system: str | None) -> bool:
        """Tell whether these weights have terms for some systems, but none for this one."""
        return bool(self.leans and self.leans.systems and not self.leans.of_system(system))

    def judge(self, voter: str, topic: str | None) -> JudgeWeight:
        """Return a voter's weight on a topic, or else its overall weight, or else a newcomer's."""
        return self._on_topic(topic).judges.get(voter) or self.judges.get(voter, self.newcomer)

    def used_in(self, seats: Iterable[ObservedSeat], topic: str | None) -> dict[str, float]:
        """Return the weight given to each voter whose ballot counts, among an election's seats."""
        ballots = self._weighted_ballots(seats, topic)
        if sum([judge.net for _, judge in ballots]) > 0:
            return {vote.voter: judge.weight for vote, judge in ballots}
        return {vote.voter: judge.alone().weight for vote, judge in ballots}

    def precedence(self, voter: str, topic: str | None) -> tuple[float, float, str]:
        """Return a sort key that puts first the judge whose vote moves the scores most."""
        weight, solo = self.judge(voter, topic)
        return -abs(weight), -abs(solo), voter

    def asking_order(self, election: Observation) -> list[ObservedSeat]:
        """Return an election's seats in the order in which to ask them, the most informative first."""
        return sorted(election.seats(), key=lambda vote: self.precedence(vote.voter, election.item.topic))

    def reach(self, election: Observation, states: Collection[str]) -> float:
        """Return the most that ballots from the seats in these states could cut the lead, or infinity where that is
        unknown.
        """
        voters = [vote.voter for vote in election.seats() if vote.state in states]
        named = [voter for voter in voters if voter != ANONYMOUS]
        takers: list[str | None] = []
        if unnamed := voters.count(ANONYMOUS):
            # An unnamed seat may go to any judge that has none yet, or to a stranger.
            takers = [*(self.judges.keys() - set(election.voters)), *[None, ANONYMOUS] * unnamed]
        judges = {
            voter: self.newcomer if voter is None else self.judge(voter, election.item.topic)
            for voter in named + takers
        }
        corrections = fsum(min(judges[voter].net, 0) for voter in named + takers)
        if voters and self._net_weight(election) + corrections <= TIE_TOLERANCE:
            return inf
        threat = self._lean_threats(election)
        sizes = {voter: max(abs(judge.weight) + threat(voter), 0) for voter, judge in judges.items()}
        return fsum([*map(sizes.__getitem__, named), *nlargest(unnamed, map(sizes.__getitem__, takers))])

    def standing(self, election: Observation, votes: Iterable[ObservedSeat] | None = None) -> WeightedScores:
        """Return the weighted scores from some of an election's seats, or by default from all."""
        return next(self._standings(election, [election.seats() if votes is None else votes]))

    def running(self, election: Observation, votes: Iterable[ObservedSeat]) -> Iterator[WeightedScores]:
        """Yield the weighted scores after each of these seats in turn."""
        return self._standings(election, ([vote] for vote in votes))

    def usual_total_on(self, topic: str | None) -> float:
        """Return the net weight of a typical election's voters on a topic."""
        return self._on_topic(topic).usual_total

    def _lean_threats(self, election: Observation) -> Callable[[str | None], float]:
        """Return a function that gives the most that a judge's leans could add against the present leader."""
        if (leans := self.leans) is None or not election.candidates:
            return lambda _: 0.0
        places, scores = leans.places(election), self.standing(election).scores
        leader = places[scores.index(max(scores))]
        has_strangers = election.open_ended or None in places or len(set(places)) < len(places)
        return lambda voter: 0.0 if voter is None else leans.threat(voter, leader, has_strangers=has_strangers)

    def _on_topic(self, topic: str | None) -> "TopicWeights | Weights":
        """Return a topic's own weights, or the overall ones where it has none."""
        return self if topic is None else self.topics.get(topic, self)

    def _net_weight(self, election: Observation) -> float:
        """Return the net weight of the judges that made a choice in an election."""
        return sum([judge.net for _, judge in self._weighted_ballots(election.seats(), election.item.topic)])

    def _weighted_ballots(
        self, votes: Iterable[ObservedSeat], topic: str | None
    ) -> list[tuple[ObservedSeat, JudgeWeight]]:
        """Pair each seat that made a choice with its judge's weight on the topic."""
        local, judges, newcomer = self._on_topic(topic).judges, self.judges, self.newcomer
        return [(vote, local.get(vote.voter) or judges.get(vote.voter, newcomer)) for vote in votes if vote.shares]

    def _standings(self, election: Observation, rounds: Iterable[Iterable[ObservedSeat]]) -> Iterator[WeightedScores]:
        """Yield the weighted scores after each round of seats has been added."""
        local, tally = self._on_topic(election.item.topic), WeightedTally(election, self.leans)
        for votes in rounds:
            tally.add(self._weighted_ballots(votes, election.item.topic))
            yield (tally if tally.net > 0 else tally.by_own_records()).standing(local.usual_total)
