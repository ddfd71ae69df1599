"""Defines the options with which a caller says how to read a file, where the file's content cannot show it."""

import codecs
import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import PurePath
from typing import Any, Literal, Self, TypedDict, Unpack, get_args

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import Number, comparison_key, read_scale
from jurybox.core.formats.lines import File
from jurybox.core.tasks import Criterion, Task, read_task
from jurybox.core.tasks.task import ChosenBy
from jurybox.core.voting.item import Item

Names = str | Iterable[object]
"""A list of names, or one text with commas between the names."""
OutcomesSource = File | bytes | str | PurePath

ROLES = (
    *Item.__struct_fields__,
    *("voter", "vote", "reason", "gold", "candidates", "scale", "occurred_at"),
    *("votes", "samples", "swapped", "reasons", "lengths", "authors", "first", "second", "winner"),
    *("annotations", "comments"),
)
"""The roles that the option `columns` can give to a column or a key."""
_NO_CRITERION = Criterion()


class ReadKeywords(TypedDict, total=False):
    """The reading options as a caller writes them: as text, or as Python values."""

    columns: Names | Mapping[str, str] | None
    voters: Names | None
    annotators: Names | None
    criteria: Names | None
    ignore: Names | None
    candidates: Names | None
    scale: str | Sequence[Any] | None
    encoding: str | None
    judges: str | None
    missing: Names | None
    chosen_by: str | None
    task: Task | Mapping[str, Any] | str | PurePath | None
    """The core reads no paths, so a caller replaces a path by its task before calling `ReadOptions.of`."""
    outcomes: OutcomesSource | Sequence[OutcomesSource] | None
    """One or more files of outcomes. A caller likewise replaces each path by its file."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """The reading options, checked and parsed. `of` makes them from what a caller wrote."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The column or key that plays each of `ROLES`."""
    voters: tuple[str, ...] = ()
    """The columns of a wide file that hold its judges' votes."""
    annotators: tuple[str, ...] = ()
    """The columns, keys or voters that are people, in the order in which they were asked."""
    criteria: tuple[str, ...] = ()
    """The columns that each hold one judge's votes on one criterion."""
    ignore: tuple[str, ...] = ()
    """The columns or keys to keep as metadata only."""
    candidates: tuple[str, ...] | None = None
    """The candidates of every row."""
    scale: tuple[Number, Number] | None = None
    """The lowest and the highest grade, where every row's votes are grades."""
    encoding: str | None = None
    judges: Literal["scorers", "models"] | None = None
    """The kind of voter in an evaluation's log: its scorers, or the models that answered."""
    missing: tuple[str, ...] = ()
    """The caller's own words for no vote or no outcome, such as `ERROR` and `-1`."""
    chosen_by: ChosenBy | None = None
    """How the rows that have an outcome were chosen for labelling."""
    task: Task | None = None
    """The panel's task. The readers take from it a row's scale, and the words that are votes."""
    outcomes: tuple[File, ...] = ()
    """The files of outcomes, such as filled sheets, to join to the votes."""

    @classmethod
    def of(cls, **given: Unpack[ReadKeywords]) -> Self:
        """Parse and check the options that a caller wrote. A fault's location is the option's name."""
        values: dict[str, Any] = {}
        for name, value in given.items():
            if name not in _READERS:
                raise TypeError(f"{name!r} is not an option for reading a file. The options are {', '.join(_READERS)}.")
            try:
                if value is not None and value not in ("", [], ()):
                    values[name] = _READERS[name](value)
            except InvalidInput as error:
                raise error.under(name) from None
        options = cls(**values)
        options._refuse_contradictions()
        return options

    def criterion(self, name: str | None) -> Criterion:
        """Return what the task says of a row with this criterion. It is empty where no task covers the row."""
        return (self.task and self.task.criterion(name)) or _NO_CRITERION

    def task_scale(self, criterion: str | None) -> tuple[Number, Number] | None:
        """Return the scale that the task gives to rows with this criterion, if any."""
        scale = self.criterion(criterion).scale
        return read_scale(scale) if scale else None

    def declared_words(self, candidates: Sequence[str] | None, criterion: str | None) -> Sequence[str]:
        """Return the words that are votes in a row, even if they look blank: its candidates or labels, and aliases."""
        if self.task is None:
            return candidates or ()
        declared = self.criterion(criterion)
        return [*(candidates or declared.labels or ()), *chain(*(declared.aliases or {}).values())]

    def is_missing(self, value: object) -> bool:
        """Say whether `missing` names a vote or an outcome. Letter case does not matter, and `-1.0` is `-1`."""
        if not self.missing or value is None or isinstance(value, dict):
            return False
        return comparison_key(value) in _comparison_keys(self.missing)

    def suggest_ignoring(self, name: str) -> list[Suggestion]:
        """Suggest keeping a column or key as metadata, unless `columns` gives it a role."""
        if name in self.columns.values():
            return []
        return [Suggestion.of(f"To keep {quote(name)} as metadata", ignore=[*self.ignore, name])]

    def columns_with(self, roles: Mapping[str, str]) -> list[str]:
        """Return the `ROLE:NAME` pairs of `columns` with more roles added, so that a suggestion loses none."""
        return [f"{role}:{name}" for role, name in {**self.columns, **roles}.items()]

    def _refuse_contradictions(self) -> None:
        """Raise InvalidInput where two options cannot both hold, such as `scale` and `candidates`."""
        if self.scale and self.candidates:
            raise InvalidInput.at(
                ["scale"],
                "Votes are grades on a scale or choices among candidates, not both. Give only one of 'scale' and "
                "'candidates'.",
            )
        if both := [name for name in self.candidates or () if self.is_missing(name)]:
            raise InvalidInput.at(
                ["missing"], f"{quote(both[0])} is one of the candidates, so it cannot also mean a missing vote."
            )
        if self.voters and self.columns.keys() & {"voter", "vote", "winner"}:
            message = (
                "'voters' is for a file with a column for each judge, but 'columns' describes a file with a row for "
                "each vote. Leave one of them out."
            )
            raise InvalidInput.at(["voters"], message)
        if self.criteria and (self.voters or self.columns.keys() & {"vote", "votes", "criterion", "reason", "winner"}):
            raise InvalidInput.at(
                ["criteria"],
                "'criteria' names the columns that hold the votes, but 'voters' or 'columns' names others. Leave one "
                "of them out.",
            )
        # An item may well be its own group.
        named = [name for role, name in self.columns.items() if role != "group"]
        named += [*self.voters, *self.annotators, *self.criteria, *self.ignore]
        seen = set()
        for name in named:
            if name in seen:
                raise InvalidInput.at(["columns"], f"{quote(name)} is given two roles.")
            seen.add(name)


@lru_cache(maxsize=16)
def _comparison_keys(words: tuple[str, ...]) -> frozenset[Number | str]:
    """Return the set of `comparison_key` for each word. It is cached, since every vote is looked up in it."""
    return frozenset(map(comparison_key, words))


def _read_names(value: Any) -> tuple[str, ...]:
    """Parse a list of names, or a text with commas between them, in which a name may be quoted as in CSV."""
    if not isinstance(value, Iterable):
        raise InvalidInput.at((), f"Expected a list of names, not {quote(value)}.")
    try:
        listed = next(csv.reader([value], skipinitialspace=True, strict=True)) if isinstance(value, str) else value
    except csv.Error:
        raise InvalidInput.at((), f"Expected names between commas, not {quote(value)}.") from None
    names = tuple(str(name).strip() for name in listed)
    if not all(names):
        raise InvalidInput.at((), "A name is blank.")
    return names


def _read_columns(value: Any) -> dict[str, str]:
    """Parse the option `columns`, given as `ROLE:NAME` pairs or as a mapping, into each role's column."""
    pairs = [f"{role}:{name}" for role, name in value.items()] if isinstance(value, Mapping) else value
    columns: dict[str, str] = {}
    for pair in _read_names(pairs):
        role, _, name = (part.strip() for part in pair.partition(":"))
        role = "item" if role.lower() == "id" else role.lower()
        if role not in ROLES or not name:
            message = f"Expected ROLE:NAME, such as 'vote:prediction', not {quote(pair)}."
            raise InvalidInput.at((), f"{message} The roles are {', '.join(ROLES)}.")
        if columns.setdefault(role, name) != name:
            raise InvalidInput.at((), f"Two columns are given the role {quote(role)}.")
    return columns


def _read_candidates(value: Any) -> tuple[str, ...]:
    """Parse the option `candidates`, whose names may be separated by `|` as well as by commas."""
    return _read_names(value.split("|") if isinstance(value, str) and "|" in value else value)


def _read_scale_option(value: Any) -> tuple[Number, Number]:
    """Parse the option `scale` into its lowest and its highest grade, or raise InvalidInput."""
    if scale := read_scale(value):
        return scale
    raise InvalidInput.at((), f"Expected the lowest grade and the highest, such as '1,5', not {quote(value)}.")


def _read_encoding(name: Any) -> str:
    """Return Python's name for a text encoding. Unknown names and codecs that are not for files are refused."""
    try:
        codec = codecs.lookup(name).name
        "a".encode(codec)  # This refuses codecs that are not for text, such as zlib.
    except (LookupError, TypeError, ValueError):
        codec = ""
    if not codec or codec in ("idna", "punycode") or "escape" in codec:
        raise InvalidInput.at(
            (), f"{quote(name)} is not a known text encoding. Examples are utf-8, cp1250 and shift_jis."
        )
    return codec


def _read_judges(value: Any) -> str:
    """Check that the option `judges` is `scorers` or `models`, and return it."""
    if value not in ("scorers", "models"):
        raise InvalidInput.at((), f"Expected 'scorers' or 'models', not {quote(value)}.")
    return str(value)


def _read_outcomes(value: Any) -> tuple[File, ...]:
    """Check that the option `outcomes` is a file or a file's bytes, or a list of those, and return the files."""
    files = value if isinstance(value, list | tuple) and not isinstance(value, File) else [value]
    if others := [each for each in files if not isinstance(each, File | bytes)]:
        raise InvalidInput.at((), f"Expected a file of outcomes, not a {type(others[0]).__name__}.")
    return tuple(File("outcomes", each) if isinstance(each, bytes) else each for each in files)


def _read_chosen_by(value: Any) -> str:
    """Check that the option `chosen_by` is `random` or `outcome`, and return it."""
    if value not in get_args(ChosenBy):
        raise InvalidInput.at((), f"Expected 'random' or 'outcome', not {quote(value)}.")
    return str(value)


_READERS = {
    "chosen_by": _read_chosen_by,
    "columns": _read_columns,
    "voters": _read_names,
    "annotators": _read_names,
    "criteria": _read_names,
    "outcomes": _read_outcomes,
    "ignore": _read_names,
    "candidates": _read_candidates,
    "scale": _read_scale_option,
    "encoding": _read_encoding,
    "judges": _read_judges,
    "missing": _read_names,
    "task": read_task,
}
NO_OPTIONS = ReadOptions()
