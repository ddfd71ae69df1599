"""Holds an election request that was read from a file, with the means to trace its faults back to the file's lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from jurybox.core.errors import InvalidInput, Loc
from jurybox.core.voting.limits import DEFAULT_LIMITS

RawBallot = dict[str, Any]
"""A ballot as a request gives it, not yet validated."""


class BallotLine(NamedTuple):
    """A ballot, and the line of the file that it came from."""

    line: int
    ballot: RawBallot
    voters: int = 1
    """The number of voters who cast this same ballot."""


@dataclass(frozen=True, slots=True)
class ElectionFile:
    """The election request in a file, and what the reader assumed in order to make it."""

    request: dict[str, Any]
    """An election request, not yet validated, which may lack its `rule`."""
    conventions: tuple[str, ...]
    """A sentence for each choice that the reader made."""
    find: Callable[[Loc], Loc]
    """The function that turns a location in the request into one that begins with the file's line, if it has one."""

    @classmethod
    def of(cls, lines: Sequence[BallotLine], candidates: Sequence[str] | None, conventions: Sequence[str]) -> Self:
        """Make an election with a ballot for each voter or, if they are too many, a weighted one for each line."""
        voters = sum(line.voters for line in lines)
        is_huge = voters > DEFAULT_LIMITS.ballots or voters * len(candidates or ()) > DEFAULT_LIMITS.cells
        if is_huge and voters > len(lines):
            cast = [_weighted(line) for line in lines if line.voters]
            conventions = [*conventions, f"Each line is one seat, weighted by its share of the {voters:,} voters."]
        else:
            cast = [line for line in lines for _ in range(line.voters)]

        def find(loc: Loc) -> Loc:
            """Turn the location of a ballot into its line, and leave any other location as it is."""
            match loc:
                case ("profile", "ballots", int(position), *_):
                    return ("line", cast[position].line)
            return loc

        profile: dict[str, Any] = {"ballots": [line.ballot for line in cast]}
        if candidates is not None:
            profile["candidates"] = list(candidates)
        return cls({"profile": profile}, tuple(conventions), find)

    def locate(self, error: InvalidInput) -> InvalidInput:
        """Restate an error about `request` as one about the file's lines."""
        return InvalidInput(dict.fromkeys(error.relocated(self.find).faults))


def _weighted(line: BallotLine) -> BallotLine:
    """Return a line as one voter's ballot, whose weight is multiplied by the number of voters who cast it."""
    return BallotLine(line.line, line.ballot | {"weight": line.voters * line.ballot.get("weight", 1)})
