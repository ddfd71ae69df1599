"""What a rule returns, and how scores become an order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from jurybox.core.voting.exact import json_number
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Details, Reason

MissingVotesCheck = Callable[[], bool | None]
"""A question about the missing seats, put only if there are some. None means that the rule cannot tell exactly."""

TOLERANCE = 1e-9
"""How near two scores of a floating-point rule must be to tie, relative to that rule's natural scale."""


@dataclass(slots=True)
class Verdict:
    """A rule's finding, before quorum and tie-break. A rule gives one even with no ballots or no candidates."""

    winners: list[str]
    tiers: list[list[str]] | None = None
    scores: dict[str, float | None] | None = None
    reason: Reason | None = None
    note: str | None = None
    details: Details = field(default_factory=Details)
    conventions: Sequence[str] = ()
    figure: float | None = None
    """The value of the field that the rule's row `adds` to a result."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Any further fields of the result."""
    could_change: MissingVotesCheck = lambda: None
    """Where there are winners: could the missing seats alter them?"""
    could_elect: MissingVotesCheck = lambda: True
    """Where there are none, if only for want of a quorum: could the missing seats elect somebody?"""


def named(profile: Profile, candidates: Iterable[int]) -> list[str]:
    """Their names, sorted by code point."""
    return sorted(map(profile.candidates.__getitem__, candidates))


def by_tiers(profile: Profile, tiers: Iterable[Iterable[int]], scores: Iterable[float | None] | None = None) -> Verdict:
    """The verdict in which the first tier wins."""
    order = [named(profile, tier) for tier in tiers]
    by_name = None if scores is None else dict(zip(profile.candidates, scores, strict=True))
    return Verdict(order[0].copy() if order else [], order, by_name)


def by_totals(profile: Profile, totals: Sequence[int], unit: int) -> Verdict:
    """The verdict in which the highest total wins, and each score is a total over the unit."""
    return by_tiers(profile, descending(totals), [json_number(total, unit) for total in totals])


def descending(values: Sequence[float | Fraction], tolerance: float = 0) -> list[list[int]]:
    """Indexes from the highest value down, in tiers of those within the tolerance of the tier's highest."""
    tiers: list[list[int]] = []
    for index in sorted(range(len(values)), key=values.__getitem__, reverse=True):
        if tiers and values[tiers[-1][0]] - values[index] <= tolerance:
            tiers[-1].append(index)
        else:
            tiers.append([index])
    return tiers
