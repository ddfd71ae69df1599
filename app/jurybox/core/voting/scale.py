"""Validation of an election's `scale`, and of grades, which are numbers within that scale."""

from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from jurybox.core.errors import InvalidInput
from jurybox.core.voting.exact import Number, fraction, json_number
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.votes import NumericEstimate

_WIDEST = 10**12


def _check_ends(ends: list[Any]) -> list[Any]:
    """Return a scale's [low, high] if low is below high and both are within ±1e12, or raise InvalidInput."""
    low, high = map(fraction, ends)
    if not -_WIDEST <= low < high <= _WIDEST:
        raise InvalidInput.at(
            (), f"A scale is [low, high], low first and both within ±1e12; got {_format_scale(ends)}."
        )
    return ends


Scale = Annotated[list[Number], Field(min_length=2, max_length=2), AfterValidator(_check_ends)]


def check_grades(profile: Profile, scale: list[Any]) -> None:
    """Raise InvalidInput if the profile declares candidates, or a counted ballot is not a number within the scale."""
    if profile.declared:
        raise InvalidInput.at(
            ("profile", "candidates"),
            "An election with a scale counts grades, and has no candidates. Give either `scale` or `candidates`.",
        )
    (low, low_unit), (high, high_unit) = (fraction(end).as_integer_ratio() for end in scale)
    for vote, position in zip(profile.votes, profile.positions, strict=True):
        if not isinstance(vote, NumericEstimate):
            raise InvalidInput.at(("profile", "ballots", position), "With a scale, every ballot must be an 'estimate'.")
        # Comparing integers is exact too, and several times faster than making a fraction of every grade.
        if low * vote.unit > vote.points * low_unit or vote.points * high_unit > high * vote.unit:
            check_within(Fraction(vote.points, vote.unit), scale, "profile", "ballots", position, "estimate")


def check_within(grade: Fraction, scale: list[Any], *loc: str | int) -> None:
    """Raise InvalidInput at the location `loc` if a grade is outside the scale."""
    if not fraction(scale[0]) <= grade <= fraction(scale[1]):
        raise InvalidInput.at(loc, f"{json_number(*grade.as_integer_ratio())} is off the scale {_format_scale(scale)}.")


def _format_scale(scale: list[Any]) -> str:
    """Format a scale as "[low, high]" for an error message."""
    return f"[{scale[0]}, {scale[1]}]"
