"""Statements about many rows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import ARRAY, ColumnElement, Connection, Row, Select, Table, any_, insert, literal

from jurybox.infra.storage.tables import JsonBytes

T = TypeVar("T")
Columns = TypeVarTuple("Columns")

_MOST_PARAMETERS = 500
_FEWEST_COPIED = 50


def insert_all(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, of which there may be none, in a transaction that has begun. Each gives every column."""
    if len(rows) >= _FEWEST_COPIED and connection.dialect.name == "postgresql":
        records = zip(*as_arrays(table, rows), strict=True)
        driver: Any = connection.connection.dbapi_connection
        driver.run_async(lambda raw: raw.copy_records_to_table(table.name, records=records, columns=table.c.keys()))
    elif rows:
        connection.execute(insert(table), rows)


def as_arrays(table: Table, rows: Sequence[Mapping[str, Any]]) -> Iterator[list[Any]]:
    """Each column's values, as PostgreSQL's driver takes them."""
    for name, is_json in _layout(table):
        yield [row[name].decode() for row in rows] if is_json else [row.get(name) for row in rows]


def prefer_indexes(connection: Connection) -> None:
    """For the rest of the transaction. Until PostgreSQL has analysed a table that just grew, it would scan it all."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)")


def rows_among(
    connection: Connection, query: Select[*Columns], column: ColumnElement[T], values: Collection[T]
) -> Sequence[Row[*Columns]]:
    """The query's rows in which a column has any of these values. PostgreSQL takes them all as one parameter."""
    if values and connection.dialect.name == "postgresql":
        return connection.execute(query.where(column == any_(literal(list(values), ARRAY(column.type))))).all()
    return [row for part in in_parts(values) for row in connection.execute(query.where(column.in_(part))).all()]


def in_parts(values: Iterable[T]) -> Iterator[list[T]]:
    """Lists short enough for `IN`, since a statement takes only so many parameters."""
    remaining = iter(values)
    while part := list(islice(remaining, _MOST_PARAMETERS)):
        yield part


@cache
def _layout(table: Table) -> list[tuple[str, bool]]:
    return [(column.name, isinstance(column.type, JsonBytes)) for column in table.columns]
