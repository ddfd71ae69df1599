"""Recorded votes: one question a row, with what each voter said and perhaps the right answer."""

from collections.abc import Iterator

from jurybox.core.formats.lines import error_on_line, first_line
from jurybox.core.formats.recorded.json_lines import read_json_lines
from jurybox.core.formats.recorded.row import RecordedRow, Vote
from jurybox.core.formats.recorded.tables import read_csv

__all__ = ["RecordedRow", "Vote", "read_recorded"]


def read_recorded(data: bytes) -> Iterator[RecordedRow]:
    """Yield the rows of a JSON Lines or CSV file, told apart by their content. An empty file is an error.

    InvalidInput is raised on reaching the faulty line, so rows may have been yielded before it.
    """
    rows = read_json_lines(data) if first_line(data).startswith(("{", "[")) else read_csv(data)
    first = next(rows, None)
    if first is None:
        raise error_on_line(1, "The file has a header but no votes.")
    yield first
    yield from rows
