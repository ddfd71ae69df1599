"""Judges rows on a server, which calls the models and stores each row's elections in a panel."""

from jurybox.client import ApiError, AsyncClient
from jurybox.core.errors import quote
from jurybox.core.tasks import Task, read_task
from jurybox.features.ensembles.spending import Usage
from jurybox.features.judging.journal import Journal
from jurybox.features.judging.rows import ResponseRow
from jurybox.features.judging.run import JudgedRow
from jurybox.infra.errors import Problem


class ServerJudges:
    """A server's ensemble, and the panel whose task it follows. Use `connect` to make one."""

    rows_at_once = 64

    def __init__(self, client: AsyncClient, ensemble: str, panel: str, task: Task, *, sets_task: bool) -> None:
        self._client, self._ensemble, self._panel, self._sets_task = client, ensemble, panel, sets_task
        self.task, self.identity, self.usage = task, [ensemble, panel], Usage()

    @classmethod
    async def connect(cls, client: AsyncClient, ensemble: str, panel: str, task: Task | None) -> "ServerJudges":
        """Read the panel's task. A panel with none will be given `task`, and one that has another is refused."""
        try:
            stored = read_task(await client.get_task(panel))
        except ApiError as error:
            if error.status != 404:
                raise
            stored = Task()
        if not stored.as_data():
            if task is None:
                raise Problem(f"The panel {quote(panel)} has no task. Give it one with --task.")
            return cls(client, ensemble, panel, task, sets_task=True)
        if task and task.model_dump(exclude={"chosen_by"}) != stored.model_dump(exclude={"chosen_by"}):
            raise Problem(f"The panel {quote(panel)} has another task. Leave out --task, or change the panel's first.")
        return cls(client, ensemble, panel, stored, sets_task=False)

    def check(self, row: ResponseRow) -> None:
        """Accept the row, since only the server knows its own limits and prices."""

    def describe_cost(self) -> str:
        """Return a sentence that says who pays, and whether the panel will be given the task."""
        task = " The panel has no task, and will be given this one." if self._sets_task else ""
        return f"the server calls the models, at its own prices. Cached replies are free.{task}"

    async def start(self) -> None:
        """Give the panel the task, if it has none."""
        if self._sets_task:
            await self._client.set_task(self._panel, **self.task.as_data())

    async def judge(self, row: ResponseRow, journal: Journal) -> JudgedRow:
        """Send a row to the server, and return its elections' ballots. A run that resumes stores no row twice."""
        key = f"judge-{journal.run_id}-{row.line}"
        try:
            reply = await self._client.judge_item(self._ensemble, idempotency_key=key, panel=self._panel, **row.request)
            stored = [await self._client.get_election(election["id"]) for election in reply["items"]]
        except ApiError as error:
            raise Problem(f"line {row.line}: {error}") from None
        self.usage += Usage(**reply["usage"])
        ballots = (election["request"]["profile"]["ballots"] for election in stored)
        return dict(zip(row.criteria, ballots, strict=True))
