"""An election as read from a file, which remembers where each part stood."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from jurybox.core.errors import InvalidInput, Loc
from jurybox.core.voting.limits import DEFAULT_LIMITS

RawBallot = dict[str, Any]


class BallotLine(NamedTuple):
    line: int
    ballot: RawBallot
    voters: int = 1
    """How many cast this same ballot."""


@dataclass(frozen=True, slots=True)
class ElectionFile:
    request: dict[str, Any]
    """An election request, not yet validated, which may lack its `rule`."""
    conventions: tuple[str, ...]
    """A sentence for each choice that the reader made."""
    find: Callable[[Loc], Loc]
    """Turns a place in the request into one that begins with the file's line, where it has one."""

    @classmethod
    def of(cls, lines: Sequence[BallotLine], candidates: Sequence[str] | None, conventions: Sequence[str]) -> Self:
        """Give each voter a ballot; where they are too many for that, give each line a weight."""
        voters = sum(line.voters for line in lines)
        is_huge = voters > DEFAULT_LIMITS.ballots or voters * len(candidates or ()) > DEFAULT_LIMITS.cells
        if is_huge and voters > len(lines):
            cast = [_weighted(line) for line in lines if line.voters]
            conventions = [*conventions, f"Each line is one seat, weighted by its share of the {voters:,} voters."]
        else:
            cast = [line for line in lines for _ in range(line.voters)]

        def find(loc: Loc) -> Loc:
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
    return BallotLine(line.line, line.ballot | {"weight": line.voters * line.ballot.get("weight", 1)})
