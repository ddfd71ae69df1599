"""Helpers for the rules that compare the candidates head to head."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from jurybox.core.voting.pairwise import Matrix, margins_of, named_support, pairwise_support, smith_tiers
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Details
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers, named
from jurybox.core.voting.work import WorkLimitExceeded


class HeadToHead(NamedTuple):
    """A profile's head-to-head tallies in three forms: raw, as margins, and as the details of a reply."""

    support: Matrix
    margins: Matrix
    details: Details


def head_to_head(profile: Profile) -> HeadToHead:
    """Return a profile's head-to-head tallies, their margins, and the `pairwise` details for its result."""
    support = pairwise_support(profile)
    return HeadToHead(support, margins_of(support), {"pairwise": named_support(profile, support)})


def margins_among(margins: Matrix, members: list[int]) -> Matrix:
    """Return the matrix of margins between some of the candidates, who are renumbered from 0 in the order given."""
    return [[row[b] for b in members] for row in map(margins.__getitem__, members)]


def by_removing_winners(profile: Profile, margins: Matrix, winners_among: Callable[[list[int]], list[int]]) -> Verdict:
    """Return a verdict that orders the candidates by electing some, removing them and electing again.

    `winners_among` must pick from the Smith set. A work limit that is hit below the first tier costs only the order,
    not the winners.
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
    """Yield the winners among all the candidates, then the winners among the rest, and so on until none is left."""
    pending = smith_tiers(margins)[::-1]
    while pending:
        members = pending.pop()
        winners = members if len(members) <= 2 else winners_among(members)
        yield winners
        if len(winners) < len(members):
            pending.extend(smith_tiers(margins, sorted(set(members).difference(winners)))[::-1])
