"""Turns a row of responses into a request to judge it, and the ballots on it into rows of recorded votes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.json_objects import Fields
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import DETAILS
from jurybox.core.formats.recorded.headings import HEADINGS, NESTED, heading_for, matching
from jurybox.core.formats.recorded.json_lines import read_nested
from jurybox.core.record.cases import read_case
from jurybox.core.tasks import Criterion, Task
from jurybox.core.tasks.shown import criteria_to_judge, shown_keys, shown_texts
from jurybox.core.voting.names import listed
from jurybox.features.ensembles.call_plan import Ballot
from jurybox.features.judging.sources import ResponseSource

_ROLES = ("item", *(role for role in DETAILS if role != "scale"), "gold")
"""The roles that a column of responses can play."""
_ROLE_WORDS = {"item": "id", "gold": "right answer", "occurred_at": "time"}
_TAKEN_HEADINGS = [heading for role in ("gold", "candidates", *NESTED, *DETAILS) for heading in HEADINGS[role]]
"""The keys that have a meaning in recorded votes. A column that does not mean that is written as `input_NAME`."""
_CACHED_LAYOUTS = 256


@dataclass(frozen=True, slots=True)
class ResponseRow:
    """One row to be judged, which has been checked."""

    line: int
    request: dict[str, Any]
    """The fields of a `judge` request."""
    criteria: Mapping[str | None, Criterion]
    columns: Fields
    """The row's columns, under the keys that they have in recorded votes."""

    def recorded(self, name: str | None, ballots: Iterable[Ballot]) -> Fields:
        """Return the row of recorded votes for one criterion. A failed seat's vote is null."""
        criterion, seats = self.criteria[name], {ballot["voter"]: ballot for ballot in ballots}
        return (
            self.columns
            | ({} if name is None else {"criterion": name})
            | ({"scale": criterion.scale} if criterion.scale else {"candidates": criterion.labels})
            | {"votes": {voter: ballot.get("choice", ballot.get("estimate")) for voter, ballot in seats.items()}}
            | {"reasons": {voter: ballot["reason"] for voter, ballot in seats.items() if ballot.get("reason")}}
        )


class ResponseReader:
    """Reads a table's rows for a task. `system` names the system of the rows that do not name their own."""

    def __init__(
        self, source: ResponseSource, task: Task, options: ReadOptions, notes: Notes, system: str | None = None
    ) -> None:
        if unknown := [role for role in options.columns if role not in _ROLES]:
            raise InvalidInput.at(
                ["columns"], f"A row to judge has no role {quote(unknown[0])}. The roles are {listed(_ROLES)}."
            )
        criteria_to_judge(task, None)
        self._source, self.task, self._options, self._notes, self._system = source, task, options, notes, system
        self._layout = lru_cache(_CACHED_LAYOUTS)(self._keys_by_column)
        self._shown: dict[str, str] = {}

    def __iter__(self) -> Iterator[ResponseRow]:
        """Yield the rows from the start. InvalidInput names the first line that could not be judged or read back."""
        try:
            for line, record in self._source.records():
                yield self._read_row(line, record)
            self._refuse_absent_columns()
        except InvalidInput as error:
            raise self._under_name(error) from None

    def locate(self, error: InvalidInput, row: ResponseRow) -> InvalidInput:
        """Restate an error about a row's request as one about its line of the table."""
        return self._under_name(move_to_line(error, row.line))

    def describe(self) -> str:
        """Return sentences that say how the rows so far were read."""
        sentences = [
            f"Each row's {_ROLE_WORDS.get(role, role)} comes from the column {quote(column)}."
            for column, role in self._notes.read_as.items()
            if role in _ROLES
        ]
        return " ".join([f"The judges see {listed(list(self._shown.values()))}.", *sentences])

    def _read_row(self, line: int, record: Fields) -> ResponseRow:
        """Check one record, and sort its columns into the item's fields and its metadata."""
        try:
            keys, roles = self._layout(tuple(record))
            given = {role: record[column] for column, role in roles.items() if record[column] not in (None, "")}
            given = ({"system": self._system} if self._system else {}) | given
            metadata = {column: value for column, value in record.items() if column not in roles}
            shown_texts(self.task, metadata)
            criteria = criteria_to_judge(self.task, str(given["criterion"]) if "criterion" in given else None)
            if "gold" in given and len(criteria) > 1:
                column = next(column for column, role in roles.items() if role == "gold")
                message = (
                    "The task has several criteria, and the row does not say which one its `gold` is for. Add a "
                    "column `criterion`."
                )
                raise InvalidInput.at([column], message, self._options.suggest_ignoring(column))
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        columns = {"id" if role == "item" else role: value for role, value in given.items()}
        columns |= {key: record[column] for column, key in keys.items()}
        row = ResponseRow(line, {"metadata": metadata}, criteria, columns)
        row.request.update(self._read_back(row))
        return row

    def _read_back(self, row: ResponseRow) -> dict[str, str]:
        """Read a row's recorded votes as `report` will, to raise any fault before it is paid for.

        Return the item's fields and its time, as they were read.
        """
        name, criterion = next(iter(row.criteria.items()))
        example = row.recorded(name, [{"voter": "judge", "choice": (criterion.labels or criterion.scale or [None])[0]}])
        options = ReadOptions(task=self.task)
        (read,) = read_nested([(row.line, example)], options, Notes())
        if read.annotations and len(row.criteria) > 1:
            message = "The task has several criteria, and the row has no `criterion` to say which one people answered."
            raise read.locate(InvalidInput.at(["annotations"], message))
        read_case(read, options)
        fields = read.item.given() | ({"occurred_at": read.occurred_at} if read.occurred_at else {})
        return {field: value for field, value in fields.items() if field != "criterion" or field in row.columns}

    def _keys_by_column(self, columns: tuple[str, ...]) -> tuple[dict[str, str], dict[str, str]]:
        """Return the key under which each column is kept as metadata, and the role of each column that has one.

        A column that has a role under another heading, such as `question_id`, is kept under that heading too.
        """
        shown = shown_keys(self.task, dict.fromkeys(columns))
        self._shown |= shown
        roles = self._roles(columns, [*shown.values(), *self._options.ignore])
        self._notes.read_as |= {column: roles.get(column, "metadata") for column in columns}
        taken = matching(columns, [*_TAKEN_HEADINGS, *(["id"] if "item" in roles.values() else HEADINGS["item"])])
        keys = {}
        for column in columns:
            if column not in taken:
                keys[column] = column
            elif column not in roles:
                keys[column] = f"input_{column}"
                while keys[column] in columns:
                    keys[column] = f"input_{keys[column]}"
                self._notes.warn(
                    f"The column {quote(column)} is written as {quote(keys[column])}, because its name has another "
                    "meaning in a file of votes.",
                    suggest=self._as_gold(column),
                )
        return keys, roles

    def _roles(self, columns: tuple[str, ...], kept: Iterable[str]) -> dict[str, str]:
        """Return the role of each column that has one. Only the option `columns` gives one to those that are `kept`.

        Beside responses, `task` is seldom an id and `ground_truth` is often a reference, so these headings give none.
        """
        asked = self._options.columns
        roles = {column: role for role, column in asked.items() if column in columns}
        free = [column for column in columns if column not in (*roles, *kept, *matching(columns, ["task"]))]
        for role in (role for role in _ROLES if role not in asked):
            plain = matching(free, ["id" if role == "item" else role])
            if column := heading_for(role, plain or (free if role == "item" else []), self._options):
                roles[column] = role
        return roles

    def _as_gold(self, column: str) -> list[Suggestion]:
        """Suggest reading a column as the outcomes, where its heading says that it may hold them."""
        if column in (*self._options.ignore, *self._shown.values()) or not matching([column], HEADINGS["gold"]):
            return []
        return [Suggestion.of("If it holds outcomes", columns=self._options.columns_with({"gold": column}))]

    def _refuse_absent_columns(self) -> None:
        """Raise InvalidInput where the table had no rows, or no row had a column that `show` or an option names."""
        if not (seen := self._notes.read_as):
            raise InvalidInput.at((), "There are no rows.")
        named = [*self._options.columns.values(), *self._options.ignore]
        absent = [name for name in self.task.show or () if name not in self._shown]
        if absent := absent + [name for name in named if name not in seen]:
            raise InvalidInput.at((), f"No row has {listed(absent)}. The columns are {listed(list(seen))}.")

    def _under_name(self, error: InvalidInput) -> InvalidInput:
        """Return the error located under the table's name, if it has one."""
        return error.under(self._source.name) if self._source.name else error
