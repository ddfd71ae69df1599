"""The elections to be scored."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.recorded import RecordedRow, read_recorded
from jurybox.core.voting import Contest, InvalidInput, read_contest, resolve_truth


class Case(Protocol):
    """An election, with its gold answer if it has one, spelt as `resolve_truth` spells it."""

    @property
    def contest(self) -> Contest: ...

    @property
    def truth(self) -> str | None: ...


class FileCase(NamedTuple):
    contest: Contest
    truth: str | None


def read_cases(data: bytes) -> Iterator[FileCase]:
    """The rows of a recorded-votes file. InvalidInput names the first faulty line."""
    return map(_case, read_recorded(data))


def _case(row: RecordedRow) -> FileCase:
    try:
        contest = read_contest(row.request())
    except InvalidInput as error:
        raise row.locate(error) from None
    try:
        return FileCase(contest, None if row.gold is None else resolve_truth(contest, row.gold))
    except InvalidInput as error:
        raise move_to_line(error.under("gold"), row.line) from None
