"""Reads nested records, as JSON Lines has them: each holds one item, and all of its votes under one key."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.csv_table import heading_words
from jurybox.core.formats.json_objects import Fields, as_object
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import DETAILS, RowBuilder
from jurybox.core.formats.recorded.headings import NESTED, heading_for, matching, suggests_outcome, suggests_person
from jurybox.core.formats.recorded.people import PEOPLE_ROLES
from jurybox.core.formats.recorded.row import IDENTITY, RecordedRow, RecordedVote, as_text
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT

_ROLES = ("item", "gold", "candidates", *NESTED, *DETAILS)
_PLAIN_VOTES = {str, dict, type(None)}
_MOST_PLANS = 1_000


def has_nested_votes(record: Fields, options: ReadOptions) -> bool:
    """Say whether a record holds all of an item's votes under one key, and so is no row of a flat table."""
    if options.voters or options.criteria or options.columns.keys() & {"voter", "vote", "winner"}:
        return False
    named = [options.columns[role] for role in ("votes", "samples") if role in options.columns]
    keys = named or matching([key for key in record if key not in options.ignore], ["votes", "samples"])
    return any(not isinstance(record.get(key), str) for key in keys)


def read_nested(records: Iterable[tuple[int, Fields]], options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield a row for each record, which is given with its line."""
    reader = _RowReader(options, notes)
    for line, record in records:
        try:
            row = reader.read_row(line, record)
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        yield row
    reader.refuse_unused_options()


class _Plan(NamedTuple):
    """The plan for reading the rows that have one set of keys."""

    roles: dict[str, str]
    """The key that plays each role."""
    metadata_keys: list[str]
    builder: RowBuilder
    guessed_id_key: str | None
    """The key, such as `item` or `task`, that stands in for an absent `id`."""


class _RowReader:
    """A reader of one file's rows. It works out the keys' roles once for all rows that have the same keys."""

    def __init__(self, options: ReadOptions, notes: Notes) -> None:
        self._options, self._notes = options, notes
        self._plans: dict[tuple[str, ...], _Plan] = {}
        self._seen: set[str] = set()
        self._row_hashes: dict[tuple[str | None, ...], int] = {}

    def read_row(self, line: int, record: Fields) -> RecordedRow:
        """Make a recorded row from one line's object. Keys that play no role become its metadata."""
        keys = tuple(record)
        if keys not in self._plans:
            if len(self._plans) == _MOST_PLANS:
                self._plans.clear()
            self._plans[keys] = self._plan(keys)
        plan = self._plans[keys]
        known = {role: value for role, key in plan.roles.items() if (value := record[key]) is not None}
        row = plan.builder.build(
            line, read_fields(known) | {"metadata": {key: record[key] for key in plan.metadata_keys}}
        )
        if plan.guessed_id_key and row.item.item:
            self._refuse_repeated_item(row, plan.guessed_id_key)
        return row

    def refuse_unused_options(self) -> None:
        """Raise InvalidInput where `columns` or `ignore` names a key that no row had."""
        for option, names in (("columns", self._options.columns.values()), ("ignore", self._options.ignore)):
            if missing := [name for name in names if name not in self._seen]:
                raise InvalidInput.at([option], f"No row has the key {quote(missing[0])}.")

    def _plan(self, keys: tuple[str, ...]) -> _Plan:
        """Give each key its role, from the option `columns` or else from its name."""
        asked = self._options.columns
        roles = {role: key for role, key in asked.items() if key in keys and role not in PEOPLE_ROLES}
        free = [key for key in keys if key not in (*asked.values(), *self._options.ignore, *self._options.annotators)]
        own_ids = [key for key in free if key.strip().lower() == "id"]
        for role in _ROLES:
            offered = own_ids if role == "item" and own_ids else free
            if role not in asked and (heading := heading_for(role, offered, self._options)):
                roles[role] = heading
        for key in () if "gold" in roles or "gold" in asked or "annotations" in keys else free:
            words = heading_words(key)
            if key not in SHOWN_BY_DEFAULT and (suggests_outcome(words) or suggests_person(words)):
                as_gold = self._suggest_role("If it holds outcomes", "gold", key)
                self._notes.warn(f"{quote(key)} is metadata.", suggest=as_gold)
        self._seen.update(keys)
        self._notes.read_as |= {key: "metadata" for key in keys if key not in self._notes.read_as}
        self._notes.read_as |= {key: role for role, key in reversed(roles.items())}
        metadata_keys = [key for key in keys if key not in roles.values()]
        guessed_id_key = None if own_ids or "item" in asked else roles.get("item")
        return _Plan(roles, metadata_keys, RowBuilder(self._options, self._notes, roles), guessed_id_key)

    def _suggest_role(self, purpose: str, role: str, key: str) -> Suggestion:
        """Suggest the `columns` option that gives `role` to `key`, beside the roles that it gives already."""
        return Suggestion.of(purpose, columns=self._options.columns_with({role: key}))

    def _refuse_repeated_item(self, row: RecordedRow, key: str) -> None:
        """Refuse two different rows about one item, since the key that was taken for their id may then be none."""
        identity = tuple(getattr(row.item, name) for name in IDENTITY)
        contents = hash(repr(replace(row, line=0)))
        if self._row_hashes.setdefault(identity, contents) != contents:
            suggestions = [*self._options.suggest_ignoring(key), self._suggest_role("If it is the id", "item", key)]
            raise InvalidInput.at(
                (key,), f"Item {quote(row.item.item)} has another row above, with different values.", suggestions
            )


def read_fields(known: Fields) -> Fields:
    """Turn JSON values, keyed by their roles, into the values that `RowBuilder.build` takes."""
    if ("votes" in known) == ("samples" in known):
        message = "A row needs either 'votes', an object of each voter's vote, or a list of 'samples'."
        other_key = Suggestion.of("If the votes are under another key", columns="votes:KEY")
        long = Suggestion.of("With a row for each vote", columns="voter:KEY,vote:KEY")
        raise InvalidInput.at((), message, [other_key, long])
    fields: Fields = {role: known[role] for role in ("item", *DETAILS) if role in known}
    fields["votes"] = _read_votes(known["votes"], "votes") if "votes" in known else _read_samples(known["samples"])
    if "gold" in known:
        fields["gold"] = as_text(known["gold"], "gold") or None
    if "swapped" in known:
        fields["swapped"] = _read_votes(known["swapped"], "swapped")
    if "reasons" in known:
        reasons = as_object(known["reasons"], "reasons").items()
        fields["reasons"] = {voter: as_text(reason, "reasons", voter) or "" for voter, reason in reasons}
    if "candidates" in known:
        fields["candidates"] = read_candidates(known["candidates"])
    return fields | {name: as_object(known[name], name) for name in ("lengths", "authors") if name in known}


def read_candidates(names: object) -> tuple[str, ...]:
    """Return a JSON list of candidates as names. A candidate may be written as a number or a boolean."""
    listed = _as_list(names, "candidates")
    if set(map(type, listed)) == {str}:
        return tuple(listed)
    return tuple(as_text(name, "candidates", at) or "" for at, name in enumerate(listed))


def _read_votes(votes: object, field: str) -> dict[str, RecordedVote]:
    """Return each voter's vote from the JSON object under `field`, with numbers and booleans as text."""
    given = as_object(votes, field)
    if set(map(type, given.values())) <= _PLAIN_VOTES:
        return given
    return {voter: _read_vote(vote, field, voter) for voter, vote in given.items()}


def _read_samples(samples: object) -> dict[str, RecordedVote]:
    """Return a list of one model's answers as the votes of voters named `sample-0`, `sample-1` and so on."""
    return {f"sample-{at}": _read_vote(vote, "samples", at) for at, vote in enumerate(_as_list(samples, "samples"))}


def _read_vote(vote: object, *loc: str | int) -> RecordedVote:
    """Return one vote: text or a distribution as it is, and a number or a boolean as text. A list is refused."""
    if isinstance(vote, str | dict):
        return vote
    if isinstance(vote, list):
        raise InvalidInput.at(loc, "A vote is a choice, an object of probabilities or null, not a list.")
    return as_text(vote)


def _as_list(value: object, *loc: str) -> list[Any]:
    """Return a value that is a JSON list, or else raise InvalidInput at `loc`."""
    if not isinstance(value, list):
        raise InvalidInput.at(loc, f"Expected a list, not {quote(value)}.")
    return value
