"""The service that records, withdraws and reads the outcomes of elections."""

from collections.abc import Awaitable, Callable, Sequence

from sqlalchemy import Connection

from jurybox.core.errors import quote
from jurybox.core.tasks import Task
from jurybox.features.elections import replies, store
from jurybox.features.elections.annotations import OUTCOME, Answer
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.entries import ELECTION, answer_to_stored
from jurybox.features.elections.inheritance import Inheritance
from jurybox.features.elections.marks import UNMARKED, OutcomeMark
from jurybox.features.elections.schemas import Outcome
from jurybox.features.elections.waiting import OutcomeWatch
from jurybox.infra.errors import Conflict, NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import LogRecord


class Outcomes:
    """Keeps what turned out to be right in each election, whether it was given to that election or inherited."""

    def __init__(
        self, runtime: Runtime, task_of: Callable[[str], Awaitable[Task | None]], inheritance: Inheritance
    ) -> None:
        self._runtime = runtime
        self._task_of = task_of
        self._inheritance = inheritance

    async def record(
        self,
        election_id: str,
        truth: object,
        caller: Caller,
        mark: OutcomeMark = UNMARKED,
        *,
        by: str | None = None,
        comment: str | None = None,
        seen: int | None = None,
    ) -> LogRecord:
        """Give an election its last word, and return the outcome's record. The same answer twice is logged once.

        `mark` says how the item was chosen. By default a correction keeps the mark of the outcome that it corrects.
        `seen` is the sequence number of the outcome that the caller saw, or 0 for none. Conflict means that it is
        stale.
        """
        election, _ = await self._records_about(election_id)
        answer = await self.read_answer(election, truth, mark, by=by, comment=comment)
        records, answers = await self._inheritance.change_answers(
            election, lambda answers: answers.give_last_word(election_id, answer, caller.name, seen), caller
        )
        if not records and answers.outcome:
            records = await self._runtime.database.read(chain.records_at, [answers.outcome.sequence])
        return records[0]

    async def read_answer(
        self,
        election: LogRecord,
        truth: object,
        mark: OutcomeMark = UNMARKED,
        *,
        by: str | None = None,
        comment: str | None = None,
    ) -> Answer:
        """Match a person's answer to an election's candidates, in its panel's vocabulary, or raise InvalidInput."""
        panel = replies.header_of(election).panel
        task = await self._task_of(panel) if panel else None
        arguments = election.raw_contents(), truth, self._runtime.settings.limits, mark, task
        return (await self._runtime.compute.count(election.size, answer_to_stored, *arguments)).signed(by, comment)

    async def answers_to(self, election: LogRecord) -> ItemAnswers:
        """Return the annotations and the outcome of the version of the item that an election judged."""
        return await self._inheritance.answers_to(election)

    async def withdraw(self, election_id: str, caller: Caller, *, seen: int | None = None) -> LogRecord:
        """Withdraw an election's last word, and return the record of that. A second withdrawal logs nothing.

        An outcome belongs to the item's version, so the withdrawal covers every election of it that was given one. Any
        annotations then give the outcome again. `seen` is as for `record`.
        """
        election, _ = await self._records_about(election_id)
        records, answers = await self._inheritance.change_answers(
            election,
            lambda answers: answers.withdraw_last_word(election_id, caller.name, seen),
            caller,
            with_overridden=True,
        )
        if records:
            return records[0]
        _, own = await self._records_about(election_id)
        if withdrawals := [record for record in own if not Answer.stored_in(record.raw_contents()).is_derived]:
            return withdrawals[-1]
        if answers.outcome_of(election_id):
            raise Conflict(
                "This outcome comes from people's annotations, so it cannot be withdrawn. Withdraw the "
                "annotations, or override them by giving an outcome as the last word."
            )
        raise NotFound(f"The election {election_id} has no outcome.")

    async def with_election(self, election_id: str) -> tuple[LogRecord, LogRecord | None]:
        """Return the records of an election and of its outcome. An inherited outcome has another election's subject."""
        election, own = await self._records_about(election_id)
        if own and store.stands(own[-1]):
            return election, own[-1]
        return election, (await self._inheritance.outcomes_for([election])).get(election_id)

    async def wait_for(self, election_id: str, seconds: float) -> Outcome | None:
        """Return an election's own or inherited outcome, after waiting up to so many seconds for one, or else None."""
        election, outcome = await self.with_election(election_id)
        election.raw_contents()  # It raises Gone for an erased election, which can get no outcome.

        async def standing_outcome() -> LogRecord | None:
            return (await self.latest([election])).get(election_id)

        if outcome is None and seconds:
            watch = self._runtime.service(OutcomeWatch)
            outcome = await watch.wait_for(standing_outcome, replies.header_of(election).panel, seconds)
        return replies.outcome_reply(outcome, election) if outcome else None

    async def history(self, election_id: str) -> list[Outcome]:
        """Return an election's own outcomes, corrections and withdrawals, oldest first, and perhaps an inherited one.

        The outcome that the election inherits from another election of its item is added last, and only where no
        outcome of its own stands: it has none, or its latest was withdrawn or erased. Raise NotFound for an unknown id.
        """
        election, own = await self._records_about(election_id)
        inherited = {} if own and store.stands(own[-1]) else await self._inheritance.outcomes_for([election])
        return [replies.outcome_reply(outcome, election) for outcome in (*own, *inherited.values())]

    async def latest(self, elections: Sequence[LogRecord]) -> dict[str, LogRecord]:
        """Return the outcome of each of these elections that has one or inherits one, by the election's id."""
        own = await self._runtime.database.read(store.standing_outcomes, [each.subject for each in elections])
        return own | await self._inheritance.outcomes_for([each for each in elections if each.subject not in own])

    async def _records_about(self, election_id: str) -> tuple[LogRecord, list[LogRecord]]:
        """Read an election's record and its own outcomes from the database, or raise NotFound."""
        return await self._runtime.database.read(election_and_outcomes, election_id)


def election_and_outcomes(connection: Connection, election_id: str) -> tuple[LogRecord, list[LogRecord]]:
    """Return an election's record and its own outcomes and withdrawals, oldest first, or raise NotFound."""
    records = chain.records_about(connection, election_id)
    election = next((record for record in records if record.kind == ELECTION), None)
    if election is None:
        raise NotFound(f"There is no election with the id {quote(election_id)}.")
    return election, [record for record in records if record.kind == OUTCOME]
