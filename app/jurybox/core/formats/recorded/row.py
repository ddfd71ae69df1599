"""Defines one row of recorded votes, and the election request that it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from jurybox.core.errors import InvalidInput, Loc, quote
from jurybox.core.formats.cells import Number
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.recorded.standing import ItemStanding
from jurybox.core.voting.item import Item
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits

RecordedVote = str | Number | dict[str, int | float | Decimal] | None
"""One voter's vote: a choice or free text, a grade, a distribution, or None for a seat that failed."""

DRAW = "tie"

IDENTITY = ("item", "criterion", "system")
"""The fields of `Item` that together say which item a row is about."""


class RecordedSitting(NamedTuple):
    """One comparison of two candidates, in the order in which the voter was shown them."""

    first: str
    second: str
    winner: RecordedVote
    """The candidate that the voter preferred, or None for a draw."""


@dataclass(slots=True)
class RecordedRow:
    """One item of a file, with its votes and perhaps its outcome.

    The readers check the type of each field. Whether the votes suit the candidates is checked when `request()` is
    counted.
    """

    line: int
    votes: Mapping[str, RecordedVote]
    item: Item = field(default_factory=Item)
    gold: str | None = None
    """The outcome, as the file gives it. It is the last word, whatever the annotations say."""
    candidates: tuple[str, ...] | None = None
    swapped: Mapping[str, RecordedVote] | None = None
    """The votes with the second candidate shown first. Where present, these and `votes` are pairwise sittings."""
    sittings: Mapping[str, Sequence[RecordedSitting]] | None = None
    """Each voter's comparisons among any number of candidates. Where present, `votes` only lists the voters."""
    ballots: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Whole ballots, as a request takes them, which stand in place of these voters' `votes`."""
    standing: ItemStanding | None = None
    """How the item stood in the record that it was exported from, if it was."""
    annotations: Mapping[str, str] = field(default_factory=dict)
    """Each person's answer, as the file gives it, in the order in which the people were asked."""
    comments: Mapping[str, str] = field(default_factory=dict)
    """What some of those people wrote beside their answers."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """Each voter's reason, which is kept on its ballot and cut to the longest text that a ballot may hold."""
    lengths: Mapping[str, Any] = field(default_factory=dict)
    """The length of each candidate's text, for the audit of biases."""
    authors: Mapping[str, Any] = field(default_factory=dict)
    """The author of each candidate, for the audit of biases."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    scale: tuple[Number, Number] | None = None
    """The lowest and the highest grade. Where it is present, the votes are numbers."""
    occurred_at: str | None = None
    file: str = ""
    """The name of the row's file, where it has one."""
    is_sample: bool = False
    """True for a row from an evaluation's log. Its faults are located by its id, since it has no line."""
    was_offered: bool = False
    """This is true if a person reached the item in a sample's sheet, and either answered or skipped it."""
    joined_from: Mapping[Loc, Loc] | None = None
    """This maps each answer that came from a file of outcomes to its file and line, so that errors can point there."""

    def __post_init__(self) -> None:
        """Refuse a row that has `swapped` votes but not exactly two candidates."""
        if self.swapped is not None and len(self.candidates or ()) != 2:
            raise error_on_line(self.line, "A row with 'swapped' needs exactly two 'candidates', in the order shown.")

    @property
    def has_outcome(self) -> bool:
        """Tell whether the row has a `gold`, or some person's answer."""
        return self.gold is not None or bool(self.annotations)

    @property
    def voters(self) -> list[str]:
        """The names of all who were asked, in the order of the request's ballots."""
        return list({**self.votes, **self.swapped} if self.swapped else self.votes)

    def request(self, limits: Limits = DEFAULT_LIMITS) -> dict[str, Any]:
        """Return a new, unvalidated request for the row's election. The outcome is not part of it."""
        profile: dict[str, Any] = {"ballots": self._ballots()}
        for ballot in profile["ballots"] if self.reasons else ():
            if reason := self.reasons.get(ballot.get("voter")):
                ballot["reason"] = reason[: limits.text_length]
        if self.candidates is not None:
            profile["candidates"] = list(self.candidates)
        optional = {
            **self.item.given(),
            "candidate_info": (self.lengths or self.authors) and self._candidate_info(),
            "metadata": dict(self.metadata),
            "scale": self.scale and list(self.scale),
            "occurred_at": self.occurred_at,
        }
        has_many_pairs = len(self.candidates or ()) > 2 and (
            self.sittings is not None or any("comparisons" in ballot for ballot in self.ballots.values())
        )
        rule = "estimate_mean" if self.scale else "copeland" if has_many_pairs else "plurality"
        return {"rule": rule, "profile": profile} | {name: value for name, value in optional.items() if value}

    def locate(self, error: InvalidInput) -> InvalidInput:
        """Restate an error about `request()` as one about this row's line, naming voters in place of positions.

        An error about an answer that came from a file of outcomes names that file's line.
        """
        if self.joined_from and (place := self.joined_from.get(error.faults[0].loc)):
            return error.relocated(lambda _: place)
        own = error.relocated(self._place_in_row)
        located = own.under("sample", str(self.item.item)) if self.is_sample else move_to_line(own, self.line)
        return located.under(self.file) if self.file else located

    def _place_in_row(self, loc: Loc) -> Loc:
        """Turn a location in `request()` into the location of the same value in the row."""
        match loc:
            case ("profile", "ballots", int(position), *_):
                return ("votes", self.voters[position])
            case ("profile", "ballots"):
                return ("votes",)
            case ("profile", *rest):
                return tuple(rest)
            case ("item",):
                return ("id",)
        return loc

    def _ballots(self) -> list[dict[str, Any]]:
        """Return every voter's ballot. Most are a plain choice or answer, which is made here without further checks."""
        if self.ballots or self.scale or self.sittings is not None or self.swapped is not None:
            return [self._ballot(voter) for voter in self.voters]
        field = "answer" if self.candidates is None else "choice"
        return [
            {"voter": voter, field: vote} if type(vote) is str else self._ballot(voter)
            for voter, vote in self.votes.items()
        ]

    def _ballot(self, voter: str) -> dict[str, Any]:
        """Return one voter's ballot for the request: comparisons, a grade, a distribution, a choice or a failure."""
        if voter in self.ballots:
            return dict(self.ballots[voter])
        vote = self.votes.get(voter)
        if self.sittings is not None:
            return _comparisons_ballot(voter, self.sittings[voter])
        if self.swapped is not None and self.candidates:
            swapped = _sittings_of_vote(self.swapped.get(voter), self.candidates[::-1])
            return _comparisons_ballot(voter, _sittings_of_vote(vote, self.candidates) + swapped)
        if vote is None:
            return {"voter": voter, "failed": True}
        if self.scale:
            return {"voter": voter, "estimate": vote}
        if isinstance(vote, dict):
            return {"voter": voter, "distribution": dict(vote)}
        return {"voter": voter, "answer" if self.candidates is None else "choice": vote}

    def _candidate_info(self) -> dict[str, dict[str, Any]]:
        """Return the request's `candidate_info`: each candidate's length and author, where the row gives them."""
        info: dict[str, dict[str, Any]] = {}
        for name, values in (("length", self.lengths), ("author", self.authors)):
            for candidate, value in values.items():
                if value is not None:
                    info.setdefault(candidate, {})[name] = value
        return info


def _comparisons_ballot(voter: str, sittings: Sequence[RecordedSitting]) -> dict[str, Any]:
    """Return a voter's ballot of pairwise comparisons, which is a failed seat where it has no sittings."""
    if not sittings:
        return {"voter": voter, "failed": True}
    return {"voter": voter, "comparisons": [sitting._asdict() for sitting in sittings]}


def _sittings_of_vote(winner: RecordedVote, shown: tuple[str, ...]) -> list[RecordedSitting]:
    """Return a list of the one sitting that a vote on the pair `shown` stands for, or of none for a failed vote."""
    if winner is None:
        return []
    is_draw = isinstance(winner, str) and winner not in shown and winner.strip().casefold() == DRAW
    return [RecordedSitting(shown[0], shown[1], None if is_draw else winner)]


def as_text(value: object, *loc: str | int) -> str | None:
    """Return a JSON string, number or boolean as text, and None for null. A list or an object is refused at `loc`."""
    match value:
        case str() | None:
            return value
        case bool():
            return str(value).lower()
        case int() | float() | Decimal():
            return str(value)
    raise InvalidInput.at(loc, f"Expected text or a number, not {quote(value)}.")
