"""What the rules that read pairs have in common."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from jurybox.core.voting.pairwise import Matrix, margins_of, named_support, pairwise_support, smith_tiers
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Details
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers, named
from jurybox.core.voting.work import WorkLimitExceeded


class HeadToHead(NamedTuple):
    """A profile's pairwise tallies: as they are, as margins, and as a reply shows them."""

    support: Matrix
    margins: Matrix
    details: Details


def head_to_head(profile: Profile) -> HeadToHead:
    support = pairwise_support(profile)
    return HeadToHead(support, margins_of(support), {"pairwise": named_support(profile, support)})


def margins_among(margins: Matrix, members: list[int]) -> Matrix:
    """The margins between some candidates, renumbered from 0."""
    return [[row[b] for b in members] for row in map(margins.__getitem__, members)]


def by_removing_winners(profile: Profile, margins: Matrix, winners_among: Callable[[list[int]], list[int]]) -> Verdict:
    """Order the candidates by electing some, removing them and electing again. The rule must pick from the Smith set.

    A work limit that is hit below the first tier costs only the order, not the winners.
    """
    tiers = []
    try:
        for tier in _successive_winners(margins, winners_among):
            tiers.append(tier)
    except WorkLimitExceeded:
        if not tiers:
            raise
        return Verdict(named(profile, tiers[0]), note="The winners are exact, but a full order passes the work limit.")
    return by_tiers(profile, tiers)


def _successive_winners(margins: Matrix, winners_among: Callable[[list[int]], list[int]]) -> Iterator[list[int]]:
    pending = smith_tiers(margins)[::-1]
    while pending:
        members = pending.pop()
        winners = members if len(members) <= 2 else winners_among(members)
        yield winners
        if len(winners) < len(members):
            pending.extend(smith_tiers(margins, sorted(set(members).difference(winners)))[::-1])
