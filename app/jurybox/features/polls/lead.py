"""Tests whether a poll's leader will stay ahead, if the voters to come resemble those heard (the Beta test).

Against each rival, a ballot counts for one side by as much as it widens that side's margin under the rule, from nothing
to a whole vote. With a uniform prior, the leader's share of such votes follows Beta(ahead + 1, behind + 1).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from jurybox.core.voting import RULES, Contest, Profile
from jurybox.core.voting.pairwise import pairwise_support
from jurybox.core.voting.rule_api.axioms import Axiom
from jurybox.core.voting.votes import Distribution

LIKELY = 0.95
"""The chance of being ahead that a leader needs. Plain votes of equal weight reach it at 4–0, 6–1 and 8–2."""

Duel = tuple[float, float]
"""The votes for the leader and the votes for one rival, in units of a whole vote."""
Duels = Callable[[Profile, int, int], Iterable[Duel]]
"""A function that gives the leader's duels, from the profile, the leader's index and the weight of a whole vote."""
Worth = Mapping[int, float]
"""What a ballot gives each candidate, from 0 to 1. One that is left out gets 0."""


def chance_ahead(ahead: float, behind: float) -> float:
    """Return the posterior chance that the side with `ahead` votes is chosen more often than that with `behind`.

    This is P(p > ½) for p ~ Beta(ahead + 1, behind + 1), which is ½ with no votes.
    """
    from scipy.special import betainc

    return float(betainc(behind + 1, ahead + 1, 0.5))


def lead_will_likely_hold(contest: Contest, winner: str) -> bool:
    """Tell whether the winner passes the Beta test against every rival. It fails under a rule that has no test.

    Only the heaviest seat that voted, or still may, counts as a whole vote: light voters say little about it.
    """
    profile, duels = contest.profile, _DUELS.get(contest.request.rule)
    if duels is None:
        return False
    whole = max([*profile.weights, *(seat.weight for seat in profile.absent if seat.state == "unheard")])
    leader = profile.candidates.index(winner)
    # A lone candidate is tested against whoever may yet be named.
    faced = set(duels(profile, leader, whole)) or {(sum(profile.weights) / whole, 0.0)}
    return all(chance_ahead(*duel) >= LIKELY for duel in faced)


def _by_worth(read: Callable[[Profile], Iterable[Worth]], profile: Profile, leader: int, whole: int) -> Iterator[Duel]:
    """Yield the leader's duel with each rival, under a rule that adds up what each ballot gives a candidate.

    `read` gives those amounts. A ballot counts for the side to which it gives more, by the difference.
    """
    for_leader = 0.0
    conceded: defaultdict[int, float] = defaultdict(float)
    behind: defaultdict[int, float] = defaultdict(float)
    for worth, weight in zip(read(profile), profile.weights, strict=True):
        share, own = weight / whole, worth.get(leader, 0.0)
        for_leader += share * own
        for rival, theirs in worth.items():
            conceded[rival] += share * min(own, theirs)
            behind[rival] += share * max(theirs - own, 0.0)
    for rival in _rivals(profile, leader):
        yield max(for_leader - conceded[rival], 0.0), behind[rival]


def _head_to_head(profile: Profile, leader: int, whole: int) -> Iterator[Duel]:
    """Yield the weight that prefers the leader to each rival, and the reverse, for a Condorcet rule."""
    support = pairwise_support(profile)
    for rival in _rivals(profile, leader):
        yield support[leader][rival] / whole, support[rival][leader] / whole


def _against_the_field(profile: Profile, leader: int, whole: int) -> Iterator[Duel]:
    """Yield one duel, of the leader's first preferences against those of all rivals together.

    This is for a runoff, which only a majority of first preferences is sure to survive.
    """
    tops = zip([_split_vote(ranking.as_choice()) for ranking in profile.rankings()], profile.weights, strict=True)
    ahead = sum(weight / whole * top.get(leader, 0.0) for top, weight in tops)
    yield ahead, max(sum(profile.weights) / whole - ahead, 0.0)


def _choices(profile: Profile) -> Iterator[Worth]:
    """Return what each ballot gives the candidates, as one vote split equally among its first choices."""
    return map(_split_vote, profile.choices())


def _approvals(profile: Profile) -> Iterator[Worth]:
    """Return what each ballot gives the candidates, as a whole vote for each one that it approves."""
    return (dict.fromkeys(approved, 1.0) for approved in profile.approvals())


def _opinions(profile: Profile) -> Iterator[Worth]:
    """Yield what each ballot gives the candidates: its probabilities, or else one vote split among its choices."""
    for vote, chosen in zip(profile.votes, profile.choices(), strict=True):
        if isinstance(vote, Distribution):
            yield {candidate: part / vote.total for candidate, part in vote.parts.items()}
        else:
            yield _split_vote(chosen)


def _borda_points(profile: Profile) -> Iterator[Worth]:
    """Yield each ballot's Borda points above those of its unranked candidates, as a share of the widest gap."""
    size = len(profile.candidates)
    for ranking in profile.rankings():
        worth: dict[int, float] = {}
        unranked = (len(ranking.order) + size - 1) / 2
        for tier in ranking.tiers():
            place = len(worth) + (len(tier) - 1) / 2
            worth |= dict.fromkeys(tier, (unranked - place) / max(size - 1, 1))
        yield worth


def _split_vote(chosen: Sequence[int]) -> Worth:
    """Split one vote equally among the chosen candidates."""
    return {candidate: 1 / len(chosen) for candidate in chosen}


def _rivals(profile: Profile, leader: int) -> list[int]:
    """Return the index of every candidate but the leader."""
    return [candidate for candidate in range(len(profile.candidates)) if candidate != leader]


_DUELS: dict[str, Duels] = {
    "plurality": partial(_by_worth, _choices),
    "threshold": partial(_by_worth, _choices),
    "approval": partial(_by_worth, _approvals),
    "borda": partial(_by_worth, _borda_points),
    "opinion_pool": partial(_by_worth, _opinions),
    "jury": partial(_by_worth, _opinions),
    "stv": _against_the_field,
    **{name: _head_to_head for name, rule in RULES.items() if Axiom.CONDORCET_WINNER in rule.axioms},
}
