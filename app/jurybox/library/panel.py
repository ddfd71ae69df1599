"""A panel's record, in the caller's own process."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import read_recorded
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.report import report
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import Case, read_case, refuse_mock
from jurybox.core.record.from_contest import observe, time_asked
from jurybox.core.voting.request import read_timestamp
from jurybox.library.jury import Jury
from jurybox.library.replies import as_reply
from jurybox.library.rows import Rows, as_file

AnyPath = str | PathLike[str]


class Panel:
    """Recorded votes, and what they show. The same rows in the same order give the same figures as on a server.

    As in an import, a row whose `id` came before is skipped.

    Args:
        rows: Dicts in the recorded-votes format; or the rows of a long or a wide table, as dicts or as a pandas or
            Polars frame.

    Raises:
        InvalidInput: A row cannot be read. The fault names its line, in the file that the rows would make.
    """

    def __init__(self, rows: Rows | Any) -> None:
        self._record = build_record(_first_of_each_item(_cases(as_file(rows))))

    @classmethod
    def read(cls, *paths: AnyPath | Iterable[AnyPath]) -> Self:
        """The panel in one or more recorded-votes files, JSON Lines or CSV.

        Raises:
            InvalidInput: The fault names the file and its line.
        """
        files = [Path(path) for each in paths for path in ([each] if isinstance(each, str | PathLike) else each)]
        if not files:
            raise TypeError("Panel.read needs at least one file.")
        panel = cls.__new__(cls)
        panel._record = build_record(_first_of_each_item(case for file in files for case in _cases_in(file)))
        return panel

    def report(self, *, topic: str | None = None, since: datetime | str | None = None) -> dict[str, Any]:
        """Each judge's record and biases, how alike the judges are, and `warnings`: `GET /v1/panels/{panel}`.

        Args:
            topic: Count only the rows of this topic.
            since: Count only the rows that occurred at this time or later. One that gives no time occurred when it
                was read.
        """
        try:
            start = None if since is None else read_timestamp(since).timestamp()
        except InvalidInput as error:
            raise error.under("since") from None
        return as_reply(report(self._record.filtered(topic, start)))

    def fit(self) -> Jury:
        """Learn the judges' weights from the rows that have a `gold` answer. There is one procedure, with no settings.

        Raises:
            InvalidInput: No row has both a vote and a `gold` answer.
        """
        return Jury(fit(self._record))

    def __repr__(self) -> str:
        return f"<jurybox.Panel of {len(self._record):,} elections, {self._record.has_outcome.sum():,} with an outcome>"


def _cases_in(file: Path) -> Iterator[Case]:
    try:
        yield from _cases(file.read_bytes())
    except InvalidInput as error:
        raise error.under(str(file)) from None


def _cases(data: bytes) -> Iterator[Case]:
    for row in read_recorded(data):
        refuse_mock(row)
        yield read_case(row, row.request())


def _first_of_each_item(cases: Iterable[Case]) -> Iterator[RecordRow]:
    now, seen = datetime.now(UTC), set()
    for position, (contest, truth) in enumerate(cases):
        key = contest.request.item, contest.request.criterion
        if contest.request.item is None or key not in seen:
            seen.add(key)
            yield RecordRow.of(observe(contest, truth), position, time_asked(contest, now))
