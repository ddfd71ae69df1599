"""The same rows, as the bytes of each container that holds a table."""

import csv
import io
import json

import openpyxl
import pyarrow
from pyarrow import parquet


def grid(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(grid(rows))
    return text.getvalue().encode()


def as_workbook(rows, title=()):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [*title, *grid(rows)]:
        sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_parquet(rows):
    parquet.write_table(pyarrow.Table.from_pylist(rows), data := io.BytesIO(), store_schema=False)
    return data.getvalue()


CONTAINERS = {
    "CSV": as_csv,
    "workbook": as_workbook,
    "Parquet": as_parquet,
    "JSON array": lambda rows: json.dumps(rows, indent=1).encode(),
    "JSON Lines": lambda rows: "".join(json.dumps(row) + "\n" for row in rows).encode(),
}
