"""Reads the vote on a ballot, with one function for each field that can hold a vote.

Each takes the field's value and gives a vote, or the state of a seat that cast none. Faults are located within the
value; the caller adds the ballot.
"""

from collections.abc import Callable, Iterator, Sequence
from math import isfinite
from operator import itemgetter
from typing import Any, Literal

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.exact import Written, json_number, read_number, scaled
from jurybox.core.voting.limits import Limits
from jurybox.core.voting.reading.roll import Roll
from jurybox.core.voting.reading.text import as_text, read_name, read_text
from jurybox.core.voting.validation import unknown_field
from jurybox.core.voting.votes import (
    Approval,
    Choice,
    Comparisons,
    Distribution,
    Judgements,
    NumericEstimate,
    Ranking,
    Scores,
    Sitting,
    Vote,
)

Mark = Vote | Literal["abstained", "failed"]

_SITTING_FIELDS = ["first", "second", "winner"]


class FieldReader:
    """Reads the vote fields of one profile's ballots, and notes in `conventions` each assumption that it made."""

    def __init__(self, roll: Roll, limits: Limits) -> None:
        self._roll = roll
        self._limits = limits
        self.conventions: set[str] = set()

    def reader(self, field: str) -> Callable[[object], Mark]:
        """Return the method that reads the ballot field of this name."""
        reader: Callable[[object], Mark] = getattr(self, field)
        return reader

    def choice(self, value: object) -> Mark:
        """Read a ballot's `choice` of one candidate. Null is a failed seat."""
        if type(value) is str and value in self._roll.known:
            return Choice(self._roll.known[value])
        if value is None:
            self.conventions.add("A null choice was read as a failed seat.")
            return "failed"
        if not isinstance(value, str):
            value = as_text(value)
            self.conventions.add("A choice given as a number or boolean was read as its text.")
        return Choice(self._roll.index(value))

    def ranking(self, value: object) -> Mark:
        """Read a ballot's `ranking`, best first, in which a nested list is a tie. An empty one is an abstention."""
        if not isinstance(value, list):
            raise _expected("A list of names, best first,", value)
        try:
            order = itemgetter(*value)(self._roll.known)
            if len(set(order)) == len(order):
                return Ranking(order)
        except (KeyError, TypeError):
            pass  # Not the common case of two or more distinct, known names without ties.
        if not value:
            self.conventions.add("An empty ranking was read as an abstention.")
            return "abstained"
        seen: set[int] = set()
        return Ranking.of_tiers([self._tier(entry, place, seen) for place, entry in enumerate(value)])

    def _tier(self, entry: object, place: int, seen: set[int]) -> list[int]:
        """Return the candidates at one place of a ranking: a single name, or a list of tied names."""
        if not isinstance(entry, list):
            return [self._index_once(entry, seen, place)]
        if not entry:
            raise InvalidInput.at((place,), "A tier of a ranking must name a candidate.")
        return [self._index_once(name, seen, place, inner) for inner, name in enumerate(entry)]

    def approved(self, value: object) -> Mark:
        """Read a ballot's list of `approved` candidates."""
        if not isinstance(value, list):
            raise _expected("A list of names", value)
        seen: set[int] = set()
        return Approval(tuple([self._index_once(name, seen, place) for place, name in enumerate(value)]))

    def scores(self, value: object) -> Mark:
        """Read a ballot's `scores` for candidates. An empty object is an abstention."""
        candidates, numbers = self._numbers(value)
        if not candidates:
            self.conventions.add("Empty scores were read as an abstention.")
            return "abstained"
        points, unit = scaled(numbers)
        return Scores(dict(zip(candidates, points, strict=True)), unit)

    def distribution(self, value: Any) -> Mark:
        """Read a ballot's probabilities for candidates, which must sum to within 0.02 of 1 and are rescaled to 1."""
        candidates, numbers = self._numbers(value)
        for name, number in zip(value, numbers, strict=True):
            if not 0 <= number <= 2:
                raise InvalidInput.at((name,), f"A probability must lie between 0 and 1, not {quote(number)}.")
        parts, unit = scaled(numbers)
        total = sum(parts)
        if 50 * abs(total - unit) > unit:
            raise InvalidInput.at(
                (), f"The probabilities sum to {json_number(total, unit)}, but their sum must be within 0.02 of 1."
            )
        if total != unit:
            self.conventions.add("A distribution whose sum was within 0.02 of 1 was rescaled to 1.")
        return Distribution({candidate: part for candidate, part in zip(candidates, parts, strict=True) if part}, total)

    def comparisons(self, value: object) -> Mark:
        """Read a ballot's list of pairwise `comparisons`. An empty list is an abstention."""
        if not isinstance(value, list):
            raise _expected("A list of comparisons", value)
        if not value:
            self.conventions.add("Empty comparisons were read as an abstention.")
            return "abstained"
        return Comparisons(tuple([self._sitting(sitting, place) for place, sitting in enumerate(value)]))

    def _sitting(self, value: object, place: int) -> Sitting:
        """Read one comparison: the candidates shown first and second, and the winner, which is null for a draw."""
        if not isinstance(value, dict):
            raise _expected("An object with first, second and winner", value).under(place)
        for field in value:
            if field not in _SITTING_FIELDS:
                raise InvalidInput.at((place, str(field)), unknown_field(str(field), _SITTING_FIELDS))
        for field in _SITTING_FIELDS:
            if field not in value:
                raise InvalidInput.at((place, field), f"The field {quote(field)} is required.")
        pair: set[int] = set()
        first = self._index_once(value["first"], pair, place, "first")
        second = self._index_once(value["second"], pair, place, "second")
        if value["winner"] is None:
            return Sitting(first, second, None)
        winner = self._index_once(value["winner"], set(), place, "winner")
        if winner not in pair:
            message = f"The winner must be one of the pair, or null for a draw, not {quote(value['winner'])}."
            raise InvalidInput.at((place, "winner"), message)
        return Sitting(first, second, winner)

    def estimate(self, value: object) -> Mark:
        """Read a ballot's numeric `estimate`."""
        (points,), unit = scaled([read_number(value)])
        return NumericEstimate(points, unit)

    def judgements(self, value: object) -> Mark:
        """Read a ballot's `judgements`, which say true or false of each premise."""
        if not isinstance(value, dict):
            raise _expected("An object from premise to true or false", value)
        for premise, judgement in value.items():
            read_name(premise, self._limits.name_length, "A premise's name")
            if not isinstance(judgement, bool):
                raise _expected("True or false", judgement).under(premise)
        return Judgements(dict(value))

    def abstain(self, value: object) -> Mark:
        """Validate a ballot's `abstain` field, and return the state of a seat that abstained."""
        self._check_true_or_reason(value)
        return "abstained"

    def failed(self, value: object) -> Mark:
        """Validate a ballot's `failed` field, and return the state of a failed seat."""
        self._check_true_or_reason(value)
        return "failed"

    def _check_true_or_reason(self, value: object) -> None:
        """Raise InvalidInput unless the value of `abstain` or `failed` is true or a reason in text."""
        if isinstance(value, str):
            read_text(value, self._limits.text_length, "A reason")
        elif value is not True:
            raise _expected("True or a reason", value)

    def _numbers(self, value: object) -> tuple[list[int], Sequence[Written]]:
        """Read an object from candidate to number, and return the candidates' indexes and their numbers."""
        if not isinstance(value, dict):
            raise _expected("An object from candidate to number", value)
        known = self._roll.known
        candidates = [known[name] for name in value if name in known]
        if len(set(candidates)) < len(value):
            seen: set[int] = set()
            candidates = [self._index_once(name, seen, str(name)) for name in value]
        numbers = []
        for name, number in value.items():
            try:
                numbers.append(number if type(number) is float and isfinite(number) else read_number(number))
            except InvalidInput as error:
                raise error.under(name) from None
        return candidates, numbers

    def _index_once(self, name: object, seen: set[int], *loc: str | int) -> int:
        """Return the index of the named candidate and add it to `seen`. Refuse a candidate that is already there."""
        try:
            candidate = self._roll.index(name)
        except InvalidInput as error:
            raise error.under(*loc) from None
        if candidate in seen:
            raise InvalidInput.at(loc, f"The candidate {quote(name)} is named twice.")
        seen.add(candidate)
        return candidate


def spellings(ballot: dict[str, Any]) -> Iterator[str]:
    """Yield each use of a candidate's name, as it was spelt, on a ballot that has already been validated."""
    if ballot.get("choice") is not None:
        yield str(as_text(ballot["choice"]))
    for entry in ballot.get("ranking", ()):
        yield from entry if isinstance(entry, list) else [entry]
    for field in ("approved", "scores", "distribution"):
        yield from ballot.get(field, ())
    for sitting in ballot.get("comparisons", ()):
        yield from filter(None, sitting.values())


def _expected(what: str, value: object) -> InvalidInput:
    """Build the error that says what was expected in place of this value."""
    return InvalidInput.at((), f"{what} is expected, not {quote(value)}.")
