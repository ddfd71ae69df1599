"""The Beta test: will the leader stay ahead, if the voters to come resemble those heard?

Against each rival, a ballot counts for one side by as much as it widens that side's margin under the rule, from
nothing to a whole vote. With a uniform prior, the leader's share of such votes follows Beta(ahead + 1, behind + 1).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from jurybox.core.voting import RULES, Contest, Profile
from jurybox.core.voting.pairwise import pairwise_support
from jurybox.core.voting.rule_api.axioms import Axiom
from jurybox.core.voting.votes import Distribution

LIKELY = 0.95
"""With plain votes of equal weight, this is reached at 4–0, 6–1 and 8–2."""

Duel = tuple[float, float]
"""Whole votes for the leader, and for one rival."""
Duels = Callable[[Profile, int, int], Iterable[Duel]]
"""Takes the profile, the leader, and the weight of a whole vote."""
Worth = Mapping[int, float]
"""What a ballot gives each candidate, from 0 to 1. One that is left out gets 0."""


def chance_ahead(ahead: float, behind: float) -> float:
    """The posterior chance that the first of two is the more often chosen; ½ with no votes."""
    from scipy.special import betainc

    return float(betainc(behind + 1, ahead + 1, 0.5))


def lead_will_likely_hold(contest: Contest, winner: str) -> bool:
    """Whether the winner passes the test against every rival. False under a rule that it says nothing about.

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
    """For rules that add up what each ballot gives."""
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
    """For rules that always elect a candidate who beats every rival."""
    support = pairwise_support(profile)
    for rival in _rivals(profile, leader):
        yield support[leader][rival] / whole, support[rival][leader] / whole


def _against_the_field(profile: Profile, leader: int, whole: int) -> Iterator[Duel]:
    """For a runoff, which only a majority of first preferences is sure to survive."""
    tops = zip([_shared(ranking.as_choice()) for ranking in profile.rankings()], profile.weights, strict=True)
    ahead = sum(weight / whole * top.get(leader, 0.0) for top, weight in tops)
    yield ahead, max(sum(profile.weights) / whole - ahead, 0.0)


def _choices(profile: Profile) -> Iterator[Worth]:
    return map(_shared, profile.choices())


def _approvals(profile: Profile) -> Iterator[Worth]:
    return (dict.fromkeys(approved, 1.0) for approved in profile.approvals())


def _opinions(profile: Profile) -> Iterator[Worth]:
    for vote, chosen in zip(profile.votes, profile.choices(), strict=True):
        if isinstance(vote, Distribution):
            yield {candidate: part / vote.total for candidate, part in vote.parts.items()}
        else:
            yield _shared(chosen)


def _borda_points(profile: Profile) -> Iterator[Worth]:
    """Points above those of the unranked, as a share of the widest gap that a ballot can open."""
    size = len(profile.candidates)
    for ranking in profile.rankings():
        worth: dict[int, float] = {}
        unranked = (len(ranking.order) + size - 1) / 2
        for tier in ranking.tiers():
            place = len(worth) + (len(tier) - 1) / 2
            worth |= dict.fromkeys(tier, (unranked - place) / max(size - 1, 1))
        yield worth


def _shared(chosen: Sequence[int]) -> Worth:
    return {candidate: 1 / len(chosen) for candidate in chosen}


def _rivals(profile: Profile, leader: int) -> list[int]:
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
