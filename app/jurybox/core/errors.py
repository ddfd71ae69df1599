"""The one error that the pure core raises, the options that it may suggest, and helpers for wording its messages."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import islice, zip_longest
from typing import NamedTuple, Self

Loc = tuple[str | int, ...]
"""The path to a value within an input, such as `("profile", "ballots", 2)` or `("votes.csv", "line", 7)`."""

_LONGEST_QUOTE = 60
_MOST_SUGGESTIBLE = 1_000
_MOST_LISTED = 12
_LONGEST_SHOWN_VALUE = 1_000

OptionWriter = Callable[[Mapping[str, str]], str]
"""A function that writes options as one kind of caller types them, such as `as_parameters`."""


def as_parameters(options: Mapping[str, str]) -> str:
    """Write options as a route and Python name them: `missing=ERROR`."""
    return " and ".join(f"{name}={value}" for name, value in options.items())


class Suggestion(NamedTuple):
    """One way to settle a fault or a warning: the options to add, and what adding them would do."""

    options: tuple[tuple[str, str], ...]
    """Each option's name, and its value as text. `NAME` or `KEY` in a value is for the caller to fill in."""
    purpose: str = ""
    """The opening of the sentence that offers the options, such as "To read it as outcomes"."""

    @classmethod
    def of(cls, purpose: str = "", /, **options: str | Iterable[str]) -> Self:
        """Suggest the options given as keywords. A list of names is joined as an option takes it."""
        texts = {name: value if isinstance(value, str) else join_names(value) for name, value in options.items()}
        return cls(tuple((name, _escape_surrogates(text)) for name, text in texts.items()), _escape_surrogates(purpose))

    def sentence(self, write: OptionWriter = as_parameters) -> str:
        """Return the suggestion in words: "To read it as outcomes, say columns=gold:target."."""
        options = write({name: _shorten(value, _LONGEST_SHOWN_VALUE) for name, value in self.options})
        return f"{self.purpose}, say {options}." if self.purpose else f"Say {options}."


Suggested = Mapping[str, str | Iterable[str]] | Suggestion | list[Suggestion] | None
"""What `suggest=` takes: one set of options, one suggestion, or a list of alternative suggestions."""


class Fault(NamedTuple):
    """One thing wrong with an input: where it is, what is wrong, and any options that would settle it."""

    loc: Loc
    msg: str
    suggestions: tuple[Suggestion, ...] = ()
    """The alternative ways to settle the fault. `explanation` words them, and `msg` does not."""

    @classmethod
    def at(cls, loc: Iterable[str | int], msg: str, suggest: Suggested = None) -> Self:
        """Make a fault from any of the forms in which suggestions can be given."""
        if isinstance(suggest, Mapping):
            suggest = Suggestion.of(**suggest)
        return cls(tuple(loc), msg, (suggest,) if isinstance(suggest, Suggestion) else tuple(suggest or ()))

    def moved_to(self, loc: Iterable[str | int]) -> Self:
        """Return the same fault at another location."""
        return self._replace(loc=tuple(loc))

    def explanation(self, write: OptionWriter = as_parameters) -> str:
        """Return the message, followed by a sentence for each suggestion."""
        return " ".join([self.msg, *(suggestion.sentence(write) for suggestion in self.suggestions)])

    def describe(self, write: OptionWriter = as_parameters) -> str:
        """Return the location and the explanation as one line: "votes.csv, line 3: gold: ..."."""
        match self.loc:
            case ("line" | "row" as unit, int(number), *within):
                return f"{unit} {number}: {self.moved_to(within).describe(write)}"
            case (str(file), "line" | "row", int(), *_):
                return f"{file}, {self.moved_to(self.loc[1:]).describe(write)}"
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.loc)
        return f"{path.removeprefix('.')}: {self.explanation(write)}" if path else self.explanation(write)

    def __str__(self) -> str:
        return self.describe()


class InvalidInput(ValueError):
    """The error for an input that cannot be used as it stands. Its `faults` say where and why."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(
            Fault(
                tuple(_escape_surrogates(step) if isinstance(step, str) else step for step in loc),
                _escape_surrogates(msg),
                offered,
            )
            for loc, msg, offered in faults
        )
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "; ".join(map(str, self.faults))

    @classmethod
    def at(cls, loc: Iterable[str | int], msg: str, suggest: Suggested = None) -> Self:
        """Make an error with a single fault. `suggest` gives the options that would settle it."""
        return cls([Fault.at(loc, msg, suggest)])

    def relocated(self, move: Callable[[Loc], Loc]) -> Self:
        """Return the same faults, each at the location that `move` gives for its present one."""
        return type(self)(fault.moved_to(move(fault.loc)) for fault in self.faults)

    def under(self, *prefix: str | int) -> Self:
        """Return the same faults, located within a larger document."""
        return self.relocated(lambda loc: prefix + loc)


def join_names(names: Iterable[str]) -> str:
    """Join names with commas, as an option takes them. A name with a comma or a quotation mark is quoted as in CSV."""
    return ",".join('"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name for name in names)


def quote(value: object) -> str:
    """Return a caller's value in a form that is short enough for a message, however large the value is."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str():
            return repr(_shorten(value))
        case dict():
            return "an object"
        case list():
            return "a list"
        case int() if value.bit_length() > 1000:
            return "a number of hundreds of digits"
        case _:
            return _shorten(str(value))


def suggest(name: str, valid: Iterable[str]) -> str:
    """Return a sentence that offers the valid name that `name` misspells, or else lists the valid names.

    The sentence begins with a space, so that it can be appended to a message. It is empty where no name is valid.
    """
    names = list(islice(valid, _MOST_SUGGESTIBLE))
    listing = ", ".join(map(quote, names[:_MOST_LISTED])) + (", …" if len(names) > _MOST_LISTED else ".")
    return near_miss(name, names) or (f" Valid here: {listing}" if names else "")


def near_miss(name: str, valid: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" where `name` misspells exactly one of the valid names, and otherwise ""."""
    typed = _without_separators(name)
    near = [each for each in islice(valid, _MOST_SUGGESTIBLE) if _is_typo(typed, _without_separators(each))]
    return f" Did you mean {quote(near[0])}?" if len(near) == 1 else ""


def _without_separators(name: str) -> str:
    """Return a name in lower case, without the spaces, underscores and hyphens between its words."""
    return re.sub(r"(?<=[^\W_])[ _-](?=[^\W\d_])", "", name[: 2 * _LONGEST_QUOTE].strip().lower())


def _is_typo(typed: str, meant: str) -> bool:
    """Say whether `typed` is `meant`, or differs from it by one letter that is added, dropped, swapped or changed.

    A change that is likely to make another word does not count: `and` is no typo of `any`, nor `vote` of `voter`.
    """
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


def _shorten(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """Cut a text to `longest` characters, and mark the cut with an ellipsis."""
    return text if len(text) <= longest else text[:longest] + "…"


def _escape_surrogates(text: str) -> str:
    """Write lone surrogates as backslash escapes, so that an error about one can itself be sent as UTF-8."""
    return text.encode(errors="backslashreplace").decode()
