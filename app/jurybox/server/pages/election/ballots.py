"""Reads an election's ballots for its page. It parses only those shown, so every page is equally quick."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Raw, Struct
from msgspec.json import decode

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting.ballots import KIND_OF_FIELD
from jurybox.core.voting.names import fold
from jurybox.core.voting.result import Details
from jurybox.view.paging import Paged

_ABSTAINS_IF_EMPTY = ("ranking", "scores", "comparisons")
_MORE_THAN_A_CHOICE = KIND_OF_FIELD.keys() - {"choice", "answer", "abstain", "failed"}


class BallotRow(NamedTuple):
    """One ballot as the page shows it. `field` names its kind, such as `ranking`, and `mark` is the vote itself."""

    position: int
    voter: str | None
    weight: object
    """The voter's weight, or None where the request gives none."""
    field: str
    mark: Any
    reason: str | None
    cites: Sequence[str]
    group: str | None
    """The candidate for which a free-text answer counted."""


class _Voter(Struct):
    """A ballot of which only the voter's name is parsed."""

    voter: str | None = None


def split(request: Raw) -> tuple[dict[str, Raw], list[Raw]]:
    """Split a stored request into its fields other than the profile, and its ballots, all still unparsed."""
    fields = decode(request, type=dict[str, Raw])
    profile = decode(fields.pop("profile"), type=dict[str, Raw])
    return fields, decode(profile["ballots"], type=list[Raw])


def rows(window: Paged[Raw], electorate: object, details: Details) -> list[BallotRow]:
    """Parse one page of ballots into rows, each with its weight and the candidate that its answer counted for."""
    weights = electorate if isinstance(electorate, Mapping) else {}
    groups = {position: name for name, positions in details.get("groups", {}).items() for position in positions}
    found = []
    for position, raw in enumerate(window.rows, window.start):
        ballot = loads_stored(raw)
        voter, reason, cites = ballot.get("voter"), ballot.get("reason"), ballot.get("cites") or ()
        weight = ballot.get("weight", weights.get(voter))
        found.append(BallotRow(position, voter, weight, *_mark(ballot), reason, cites, groups.get(position)))
    return found


def replies_by_voter(exchanges: Sequence[Mapping[str, Any]]) -> dict[str, list[str]]:
    """Return all that each of an ensemble's members wrote, given the election's `replies`."""
    written: dict[str, list[str]] = {}
    for exchange in exchanges:
        if exchange.get("raw"):
            written.setdefault(exchange["voter"], []).append(exchange["raw"])
    return written


def silent_voters(ballots: Sequence[Raw], electorate: Sequence[str] | None) -> list[str]:
    """Return the members of the electorate who sent no ballot."""
    if not electorate or len(ballots) == len(electorate):
        return []
    heard = {decode(raw, type=_Voter).voter for raw in ballots}
    return [voter for voter in electorate if voter not in heard]


def are_single_choices(ballots: Sequence[Raw]) -> bool:
    """Return whether no ballot says more than one choice or answer, as a ranking or scores would."""
    return all(_MORE_THAN_A_CHOICE.isdisjoint(decode(raw, type=dict[str, Raw])) for raw in ballots)


def _mark(ballot: Mapping[str, Any]) -> tuple[str, Any]:
    """Return the name of the ballot's field that holds its vote, and that vote. Scores are sorted highest first."""
    field = next(field for field in KIND_OF_FIELD if field in ballot)
    mark = ballot[field]
    if mark is None:
        return "failed", True
    if not mark and field in _ABSTAINS_IF_EMPTY:
        return "abstain", True
    if field in ("scores", "distribution"):
        return field, sorted(mark.items(), key=lambda entry: -entry[1])
    if field == "comparisons":
        return field, [sitting | {"winner": _side_that_won(sitting)} for sitting in mark]
    return field, list(mark.items()) if field == "judgements" else mark


def _side_that_won(sitting: Mapping[str, Any]) -> str | None:
    """Return the winner of a pairwise comparison, spelt as the pair spells it rather than as the verdict does."""
    winner: str | None = sitting["winner"]
    sides = sitting["first"], sitting["second"]
    if winner is None or winner in sides:
        return winner
    return next((side for side in sides if fold(side) == fold(winner)), winner)
