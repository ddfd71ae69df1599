"""The verdict that a rule returns, and helpers that build one from scores."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from jurybox.core.voting.exact import json_number
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Details, Reason

MissingVotesCheck = Callable[[], bool | None]
"""A yes-or-no check on the missing seats, called only if there are some. None means that the rule cannot tell."""

TOLERANCE = 1e-9
"""How near two scores of a floating-point rule must be to tie, relative to that rule's natural scale."""


@dataclass(slots=True)
class Verdict:
    """A rule's winners and order, before quorum and tie-break. A rule gives one even with no ballots or candidates."""

    winners: list[str]
    tiers: list[list[str]] | None = None
    scores: dict[str, float | None] | None = None
    reason: Reason | None = None
    note: str | None = None
    details: Details = field(default_factory=Details)
    conventions: Sequence[str] = ()
    figure: float | None = None
    """The value of the result's field that `Rule.adds` names."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Any further fields of the result."""
    is_consensus: bool = False
    """Whether the one winner was chosen only for its likeness to the other answers."""
    could_change: MissingVotesCheck = lambda: None
    """A check, used where there are winners, of whether the missing seats could change them."""
    could_elect: MissingVotesCheck = lambda: True
    """A check, used where there are no winners or no quorum, of whether the missing seats could elect somebody."""


def named(profile: Profile, candidates: Iterable[int]) -> list[str]:
    """Return the names of the candidates with these indexes, sorted by code point."""
    return sorted(map(profile.candidates.__getitem__, candidates))


def by_tiers(profile: Profile, tiers: Iterable[Iterable[int]], scores: Iterable[float | None] | None = None) -> Verdict:
    """Build a verdict from the candidates' indexes in groups of equals, best first. The first group wins."""
    order = [named(profile, tier) for tier in tiers]
    by_name = None if scores is None else dict(zip(profile.candidates, scores, strict=True))
    return Verdict(order[0].copy() if order else [], order, by_name)


def by_totals(profile: Profile, totals: Sequence[int], unit: int) -> Verdict:
    """Build a verdict in which the highest total wins. Each candidate's score is its total divided by `unit`."""
    return by_tiers(profile, descending(totals), [json_number(total, unit) for total in totals])


def descending(values: Sequence[float | Fraction], tolerance: float = 0) -> list[list[int]]:
    """Return the values' indexes from the highest value down, in tiers that are within `tolerance` of their top."""
    tiers: list[list[int]] = []
    for index in sorted(range(len(values)), key=values.__getitem__, reverse=True):
        if tiers and values[tiers[-1][0]] - values[index] <= tolerance:
            tiers[-1].append(index)
        else:
            tiers.append([index])
    return tiers
