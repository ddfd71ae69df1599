"""Helpers for statements that read or write many rows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import ARRAY, ColumnElement, Connection, Row, Select, Table, any_, insert, literal
from sqlalchemy.dialects import postgresql, sqlite

from jurybox.infra.storage.postgres_connector import DriverConnection
from jurybox.infra.storage.tables import JsonBytes

T = TypeVar("T")
Columns = TypeVarTuple("Columns")

_MOST_PARAMETERS = 500
_FEWEST_ROWS_FOR_COPY = 2
"""psycopg takes longer over even a few separate INSERTs than over one COPY."""


def insert_all(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert any number of rows, each of which gives every column. On PostgreSQL, they are sent by COPY."""
    if len(rows) >= _FEWEST_ROWS_FOR_COPY and connection.dialect.name == "postgresql":
        driver: Any = connection.connection.dbapi_connection
        driver.run_async(partial(_copy_rows, table=table, rows=rows))
    elif rows:
        connection.execute(insert(table), rows)


def insert_if_absent(connection: Connection, table: Table, row: Mapping[str, Any]) -> None:
    """Insert a row, unless the table has one with the same primary key."""
    statement = postgresql.insert(table) if connection.dialect.name == "postgresql" else sqlite.insert(table)
    connection.execute(statement.on_conflict_do_nothing(), row)


async def _copy_rows(connection: DriverConnection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows into a PostgreSQL table with a binary COPY."""
    names = table.columns.keys()
    quoted = ", ".join(f'"{name}"' for name in names)
    statement = f"COPY {table.name} ({quoted}) FROM STDIN (FORMAT BINARY)"
    async with connection.cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(_postgres_types(table))
        for row in with_json_as_text(table, rows):
            await copy.write_row(list(map(row.get, names)))


@cache
def _postgres_types(table: Table) -> Sequence[str]:
    """Return PostgreSQL's name for the type of each of a table's columns."""
    dialect = postgresql.dialect()  # type: ignore[no-untyped-call]
    return [column.type.compile(dialect).lower() for column in table.columns]


def with_json_as_text(table: Table, rows: Sequence[Mapping[str, Any]]) -> Sequence[Mapping[str, Any]]:
    """Return the rows with each value that holds encoded JSON decoded to text, as PostgreSQL stores it."""
    if not (names := _json_columns(table)):
        return rows
    copies = list(map(dict, rows))
    for name in names:
        for row in copies:
            row[name] = row[name] and row[name].decode()
    return copies


def prefer_indexes(connection: Connection) -> None:
    """Make PostgreSQL use indexes, and no just-in-time compilation, for the rest of the transaction.

    Until it has analysed a table that has just grown, it would otherwise scan the whole table.
    """
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)")


def rows_among(
    connection: Connection, query: Select[*Columns], column: ColumnElement[T], values: Collection[T]
) -> Sequence[Row[*Columns]]:
    """Run a query, keeping only the rows in which `column` has one of `values`, however many those are.

    PostgreSQL takes all the values as one parameter. On SQLite the query is run once for each part of them.
    """
    if values and connection.dialect.name == "postgresql":
        return connection.execute(query.where(column == any_(literal(list(values), ARRAY(column.type))))).all()
    return [row for part in in_parts(values) for row in connection.execute(query.where(column.in_(part))).all()]


def in_parts(values: Iterable[T]) -> Iterator[list[T]]:
    """Split values into lists that are short enough for SQL's `IN`, since a statement takes only so many parameters."""
    remaining = iter(values)
    while part := list(islice(remaining, _MOST_PARAMETERS)):
        yield part


@cache
def _json_columns(table: Table) -> list[str]:
    """Return the names of a table's columns that hold encoded JSON."""
    return [column.name for column in table.columns if isinstance(column.type, JsonBytes)]
