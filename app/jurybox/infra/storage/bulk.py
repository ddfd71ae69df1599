"""Writing many rows with one statement."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count, islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, insert
from sqlalchemy.dialects import postgresql

from jurybox.infra.storage.tables import JsonBytes

T = TypeVar("T")

_MOST_PARAMETERS = 500


def insert_all(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, of which there may be none. A column that a row leaves out is null."""
    if len(rows) > 1 and connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_insert_statement(table), tuple(as_arrays(table, rows)))
    elif rows:
        connection.execute(insert(table), rows)


def insert_from_arrays(table: Table, parameters: Iterator[int]) -> str:
    """PostgreSQL's statement that takes each column as one array, so it is the same for any number of rows."""
    dialect = postgresql.dialect()  # type: ignore[no-untyped-call]
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    arrays = ", ".join(f"${next(parameters)}::{column.type.compile(dialect)}[]" for column in table.columns)
    return f"INSERT INTO {table.name} ({names}) SELECT * FROM unnest({arrays})"


def as_arrays(table: Table, rows: Sequence[Mapping[str, Any]]) -> Iterator[list[Any]]:
    """The parameters of that statement."""
    for name, is_json in _layout(table):
        yield [row[name].decode() for row in rows] if is_json else [row.get(name) for row in rows]


def in_parts(values: Iterable[T]) -> Iterator[list[T]]:
    """Lists short enough for `IN`, since a statement takes only so many parameters."""
    remaining = iter(values)
    while part := list(islice(remaining, _MOST_PARAMETERS)):
        yield part


@cache
def _insert_statement(table: Table) -> str:
    return insert_from_arrays(table, count(1))


@cache
def _layout(table: Table) -> list[tuple[str, bool]]:
    return [(column.name, isinstance(column.type, JsonBytes)) for column in table.columns]
