"""Has a table's rows judged many at a time, and hands on their recorded votes in the table's order."""

import asyncio
import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.json_objects import Fields
from jurybox.core.formats.strict_json import dumps
from jurybox.core.tasks import Task
from jurybox.core.voting.names import counted
from jurybox.features.ensembles.call_plan import Ballot
from jurybox.features.ensembles.spending import OverBudget, Usage
from jurybox.features.judging.journal import Journal
from jurybox.features.judging.rows import ResponseReader, ResponseRow
from jurybox.infra.errors import Problem

_MOST_ROWS_WITHOUT_A_VOTE = 20


JudgedRow = dict[str | None, list[Ballot]]
"""The ballots on one row, by criterion."""


class Judges(Protocol):
    """The interface of an ensemble that judges rows, in this process or on a server."""

    task: Task
    usage: Usage
    """What the calls so far have used."""

    @property
    def identity(self) -> object:
        """Return what tells these judges from others, as JSON data."""

    @property
    def rows_at_once(self) -> int:
        """Return how many rows may be under way, or wait for an earlier row to be written."""

    def check(self, row: ResponseRow) -> None:
        """Raise InvalidInput for a row that cannot be judged, and otherwise add its calls to the estimate of cost."""

    def describe_cost(self) -> str:
        """Return a sentence on what the rows that were checked may cost."""

    async def start(self) -> None:
        """Do what must be done once before the first row is judged."""

    async def judge(self, row: ResponseRow, journal: Journal) -> JudgedRow:
        """Return every seat's ballot on each of the row's criteria."""


@dataclass(slots=True)
class RunProgress:
    """How far a run has come."""

    rows: int
    done: int = 0
    votes: int = 0
    failures: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The number of failed seats, by voter and cause."""

    def add(self, judged: JudgedRow) -> None:
        """Count one more row."""
        ballots = [ballot for own in judged.values() for ballot in own]
        failed = [(ballot["voter"], str(ballot["failed"])) for ballot in ballots if ballot.get("failed")]
        self.failures.update(failed)
        self.done += 1
        self.votes += len(ballots) - len(failed)

    def describe_failures(self) -> Iterator[str]:
        """Yield a sentence for each voter and cause of failed seats."""
        for (voter, cause), seats in self.failures.most_common():
            yield f"{counted(seats, 'call')} to {voter} failed: {cause}."


class JudgingRun:
    """A table that is ready to be judged. Making one reads and checks every row, and spends nothing."""

    def __init__(self, reader: ResponseReader, judges: Judges) -> None:
        self._reader, self._judges = reader, judges
        rows, digest = 0, hashlib.sha256(dumps([judges.identity, reader.task.as_data()]))
        for row in reader:
            try:
                judges.check(row)
            except InvalidInput as error:
                raise reader.locate(error, row) from None
            rows += 1
            digest.update(dumps(row.request))
        self._digest, self.progress = digest.hexdigest()[:32], RunProgress(rows)

    async def judge(
        self, data_dir: Path, write: Callable[[Fields], object], on_row: Callable[[], object] = lambda: None
    ) -> None:
        """Judge every row, and call `write` with each row of recorded votes. `on_row` is called as `progress` moves.

        Raises:
            OverBudget: The next call could pass the ceiling. The calls under way have been finished, and are cached.
            Problem: No call gives a vote.
        """
        await self._judges.start()
        journal = Journal(data_dir, self._digest)
        window: deque[tuple[ResponseRow, asyncio.Task[JudgedRow]]] = deque()

        async def write_oldest() -> None:
            """Wait for the oldest row under way, and write its votes."""
            row, task = window[0]
            judged = await task
            window.popleft()
            for name, ballots in judged.items():
                write(row.recorded(name, ballots))
            self.progress.add(judged)
            on_row()
            if not self.progress.votes and self.progress.done >= min(self.progress.rows, _MOST_ROWS_WITHOUT_A_VOTE):
                journal.discard()
                stopped = f"No call gave a vote. The run stopped after {counted(self.progress.done, 'row')}."
                raise Problem(" ".join([stopped, *self.progress.describe_failures()]))

        try:
            for row in self._reader:
                window.append((row, asyncio.create_task(self._judges.judge(row, journal))))
                await asyncio.sleep(0)  # The first calls need not wait until the window is full.
                while window and (len(window) >= self._judges.rows_at_once or window[0][1].done()):
                    await write_oldest()
            while window:
                await write_oldest()
        except OverBudget:
            await asyncio.wait([task for _, task in window])
            raise
        finally:
            for _, task in window:
                task.cancel()
            await asyncio.gather(*(task for _, task in window), return_exceptions=True)
        journal.discard()
