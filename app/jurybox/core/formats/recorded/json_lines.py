"""Recorded votes as JSON Lines."""

from collections.abc import Iterator
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.json_objects import Fields, as_object, read_objects
from jurybox.core.formats.recorded.row import RecordedRow, Vote, as_text

_FIELDS = frozenset({"id", "topic", "gold", "candidates", "votes", "samples", "swapped", "lengths", "authors"})


def read_json_lines(data: bytes) -> Iterator[RecordedRow]:
    """Yield a row for each line that is neither blank nor a comment."""
    return (RecordedRow(line, **fields) for line, fields in read_objects(data, _FIELDS, _fields))


def _fields(known: Fields, metadata: Fields) -> Fields:
    if ("votes" in known) == ("samples" in known):
        raise InvalidInput.at((), "A row needs either 'votes', an object of each voter's vote, or a list of 'samples'.")
    return {
        **{name: as_text(known[name], name) or None for name in ("id", "topic", "gold") if name in known},
        **{name: as_object(known[name], name) for name in ("lengths", "authors") if name in known},
        "votes": _votes(known["votes"], "votes") if "votes" in known else _samples(known["samples"]),
        "swapped": _votes(known["swapped"], "swapped") if "swapped" in known else None,
        "candidates": read_candidates(known["candidates"]) if "candidates" in known else None,
        "metadata": metadata,
    }


def read_candidates(names: object) -> tuple[str, ...]:
    """A JSON list of names, any of which may be written as a number."""
    return tuple(as_text(name, "candidates", at) or "" for at, name in enumerate(_list(names, "candidates")))


def _votes(votes: object, field: str) -> dict[str, Vote]:
    return {voter: _vote(vote, field, voter) for voter, vote in as_object(votes, field).items()}


def _samples(samples: object) -> dict[str, Vote]:
    return {f"sample-{at}": _vote(vote, "samples", at) for at, vote in enumerate(_list(samples, "samples"))}


def _vote(vote: object, *loc: str | int) -> Vote:
    if isinstance(vote, str | dict):
        return vote
    if isinstance(vote, list):
        raise InvalidInput.at(loc, "A vote is a choice, an object of probabilities or null, not a list.")
    return as_text(vote)


def _list(value: object, *loc: str) -> list[Any]:
    if not isinstance(value, list):
        raise InvalidInput.at(loc, f"Expected a list, not {quote(value)}.")
    return value
