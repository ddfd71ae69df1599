"""Recorded votes as JSON Lines."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.json_objects import Fields, as_object, objects_in
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.row import RecordedRow, Vote, as_text
from jurybox.core.formats.recorded.terms import TERMS, finish_row

_OWN_NAMES = ("topic", "gold", "candidates", "votes", "samples", "swapped", "lengths", "authors", *TERMS)
_ROLES = {"id": "item"} | {name: name for name in _OWN_NAMES}
_STAND_INS = {"item": "item", "truth": "gold", "ground_truth": "gold"}
_MAY_BE_GOLD = frozenset({"label", "answer", "outcome", "target", "expected", "gold_label", "correct_answer"})
_PLAIN_VOTES = {str, dict, type(None)}
_MOST_SHAPES = 1_000


def read_json_lines(text: str, options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield a row for each line that is neither blank nor a comment."""
    keys = _Keys(text, options, notes)
    for line, record in objects_in(text):
        try:
            known, metadata = keys.sort_out(record)
            fields = read_fields(known)
            finish_row(fields, {name: known[name] for name in TERMS if name in known}, options, notes, line)
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        yield RecordedRow(line, metadata=metadata, **fields)
    keys.refuse_unused_options()


class _Keys:
    """Gives each key of a row its role. Rows with the same keys share the work."""

    def __init__(self, text: str, options: ReadOptions, notes: Notes) -> None:
        self._text, self._options, self._notes = text, options, notes
        self._shapes: dict[tuple[str, ...], tuple[dict[str, str], list[str]]] = {}
        self._seen: set[str] = set()

    def sort_out(self, record: Fields) -> tuple[Fields, Fields]:
        """The values that are not null by their roles, and the metadata."""
        keys = tuple(record)
        if keys not in self._shapes:
            if len(self._shapes) == _MOST_SHAPES:
                self._shapes.clear()
            self._shapes[keys] = self._shape(keys)
        roles, kept = self._shapes[keys]
        known = {role: value for role, key in roles.items() if (value := record[key]) is not None}
        return known, {key: record[key] for key in kept}

    def refuse_unused_options(self) -> None:
        for option, names in (("columns", self._options.columns.values()), ("ignore", self._options.ignore)):
            if missing := [name for name in names if name not in self._seen]:
                raise InvalidInput.at([option], f"No row has the key {quote(missing[0])}.")

    def _shape(self, keys: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
        """The key for each role, and the keys to keep as metadata."""
        asked = self._options.columns
        roles = {role: key for role, key in asked.items() if key in keys}
        names = {key: key.strip().lower() for key in keys if key not in (*asked.values(), *self._options.ignore)}
        for key, name in names.items():
            if (role := _ROLES.get(name)) and role not in asked and roles.setdefault(role, key) != key:
                raise InvalidInput.at((key,), f"The row has {quote(name)} twice.")
        consumed = {key for role, key in roles.items() if role not in TERMS}
        for key, name in names.items():
            if (role := _STAND_INS.get(name)) and role not in asked and roles.get(role) not in consumed:
                self._stand_in(key, role, roles)
        if "gold" not in roles and "gold" not in asked:
            for key, name in names.items():
                if name in _MAY_BE_GOLD and key not in consumed:
                    as_gold = self._suggest_role("If it holds outcomes", "gold", key)
                    self._notes.warn(f"{quote(key)} is metadata.", suggest=as_gold)
        self._seen.update(keys)
        self._notes.read_as |= {key: "metadata" for key in keys if key not in self._notes.read_as}
        self._notes.read_as |= {key: role for role, key in reversed(roles.items())}
        return roles, [key for key in keys if key not in consumed]

    def _suggest_role(self, purpose: str, role: str, key: str) -> Suggestion:
        return Suggestion.of(purpose, columns=self._options.columns_with({role: key}))

    def _stand_in(self, key: str, role: str, roles: dict[str, str]) -> None:
        if role in roles:
            message = f"Either {quote(roles[role])} or {quote(key)} could be the {role}."
            choices = [self._suggest_role(f"For {quote(each)}", role, each) for each in (roles[role], key)]
            raise InvalidInput.at((key,), message, choices)
        if role != "item" or self._are_items_unique:
            roles[role] = key
        else:
            self._notes.warn(f"{quote(key)} does not tell the rows apart, so it was kept as metadata only.")

    @cached_property
    def _are_items_unique(self) -> bool:
        uses: Counter[tuple[object, str]] = Counter()
        with suppress(InvalidInput):  # the reading proper reports it
            for _, record in objects_in(self._text):
                row = {key.strip().lower(): value for key, value in record.items()}
                if isinstance(item := row.get("item"), dict | list):
                    return False
                if item is not None:
                    uses[as_text(item), str(row.get("criterion"))] += 1
        return all(times == 1 for times in uses.values())


def read_fields(known: Fields) -> Fields:
    """The fields of a `RecordedRow`, from JSON values by their roles."""
    if ("votes" in known) == ("samples" in known):
        message = "A row needs either 'votes', an object of each voter's vote, or a list of 'samples'."
        other_key = Suggestion.of("If the votes are under another key", columns="votes:KEY")
        long = Suggestion.of("With a row for each vote", columns="voter:KEY,vote:KEY")
        raise InvalidInput.at((), message, [other_key, long])
    fields: Fields = {name: as_text(known[name], name) or None for name in ("topic", "gold") if name in known}
    fields["votes"] = _votes(known["votes"], "votes") if "votes" in known else _samples(known["samples"])
    if "item" in known:
        fields["id"] = as_text(known["item"], "id") or None
    if "swapped" in known:
        fields["swapped"] = _votes(known["swapped"], "swapped")
    if "candidates" in known:
        fields["candidates"] = read_candidates(known["candidates"])
    return fields | {name: as_object(known[name], name) for name in ("lengths", "authors") if name in known}


def read_candidates(names: object) -> tuple[str, ...]:
    """A JSON list of names, any of which may be written as a number."""
    listed = _list(names, "candidates")
    if set(map(type, listed)) == {str}:
        return tuple(listed)
    return tuple(as_text(name, "candidates", at) or "" for at, name in enumerate(listed))


def _votes(votes: object, field: str) -> dict[str, Vote]:
    given = as_object(votes, field)
    if set(map(type, given.values())) <= _PLAIN_VOTES:
        return given
    return {voter: _vote(vote, field, voter) for voter, vote in given.items()}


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
