"""The one error that the pure core raises, and helpers for wording it."""

import re
from collections.abc import Iterable
from itertools import islice, zip_longest
from typing import NamedTuple, Self

Loc = tuple[str | int, ...]

_LONGEST_QUOTE = 60
_MOST_SUGGESTIBLE = 1_000
_MOST_LISTED = 12


class Fault(NamedTuple):
    """One thing wrong with an input: where it is, and what a person should know to mend it."""

    loc: Loc
    msg: str

    def __str__(self) -> str:
        match self.loc:
            case ("line", int(line), *within):
                return f"line {line}: {Fault(tuple(within), self.msg)}"
            case (str(file), "line", int(), *_):
                return f"{file}, {Fault(self.loc[1:], self.msg)}"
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
    """A sentence, with a leading space: the valid name that this one misspells, or else what is valid."""
    names = list(islice(valid, _MOST_SUGGESTIBLE))
    listing = ", ".join(map(quote, names[:_MOST_LISTED])) + (", …" if len(names) > _MOST_LISTED else ".")
    return near_miss(name, names) or (f" Valid here: {listing}" if names else "")


def near_miss(name: str, valid: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the one valid name that this misspells; otherwise empty."""
    typed = _letters(name)
    near = [each for each in islice(valid, _MOST_SUGGESTIBLE) if _is_slip(typed, _letters(each))]
    return f" Did you mean {quote(near[0])}?" if len(near) == 1 else ""


def _letters(name: str) -> str:
    return re.sub(r"(?<=[^\W_])[ _-](?=[^\W\d_])", "", name[: 2 * _LONGEST_QUOTE].strip().lower())


def _is_slip(typed: str, meant: str) -> bool:
    """One slip of the keys that is unlikely to make another word: not `and` for `any`, nor `vote` for `voter`."""
    at = next((at for at, (a, b) in enumerate(zip_longest(typed, meant)) if a != b), len(typed))
    shorter, longer = sorted((typed[at:], meant[at:]), key=len)
    if not longer:
        return True
    if not at or not longer[0].isalpha():
        return False
    if shorter == longer[1:]:
        is_plural_or_doubled = longer[0] in ("s", typed[at - 1])
        return is_plural_or_doubled or bool(shorter) or (len(typed) > 5 and longer != "r")
    is_swap = shorter == longer[1::-1] + longer[2:]
    return is_swap or (len(typed) > 5 and len(shorter) > 1 and shorter[0].isalpha() and shorter[1:] == longer[1:])


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def _encodable(text: str) -> str:
    """Spell out lone surrogates, so that an error about one can itself be sent as UTF-8."""
    return text.encode(errors="backslashreplace").decode()
