"""The one error that the pure core raises, and helpers for wording it."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple, Self

Loc = tuple[str | int, ...]

_LONGEST_QUOTE = 60
_MOST_SUGGESTIBLE = 1_000


class Fault(NamedTuple):
    """One thing wrong with an input: where it is, and what a person should know to mend it."""

    loc: Loc
    msg: str

    def __str__(self) -> str:
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.loc)
        return f"{path.removeprefix('.')}: {self.msg}" if path else self.msg


class InvalidInput(ValueError):
    """The input cannot be used as it stands. `faults` says where and why."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(
            Fault(tuple(_encodable(step) if isinstance(step, str) else step for step in loc), _encodable(msg))
            for loc, msg in faults
        )
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "; ".join(map(str, self.faults))

    @classmethod
    def at(cls, loc: Iterable[str | int], msg: str) -> Self:
        """An error with a single fault."""
        return cls([Fault(tuple(loc), msg)])

    def under(self, *prefix: str | int) -> Self:
        """The same faults, located within a larger document."""
        return type(self)(Fault(prefix + loc, msg) for loc, msg in self.faults)


def quote(value: object) -> str:
    """A short rendering of a caller's value, fit for a message whatever its size."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str():
            return repr(_shortened(value))
        case dict():
            return "an object"
        case list():
            return "a list"
        case int() if value.bit_length() > 1000:
            return "a number of hundreds of digits"
        case _:
            return _shortened(str(value))


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest valid name; empty where none is near."""
    spellings = {each[:_LONGEST_QUOTE].lower(): each for each in islice(valid, _MOST_SUGGESTIBLE)}
    nearest = get_close_matches(name[:_LONGEST_QUOTE].lower(), spellings, n=1)
    return f" Did you mean {quote(spellings[nearest[0]])}?" if nearest else ""


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def _encodable(text: str) -> str:
    """Spell out lone surrogates, so that an error about one can itself be sent as UTF-8."""
    return text.encode(errors="backslashreplace").decode()
