"""The service that hands out items to label one at a time, so that no item goes to more people than it needs."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar

from jurybox.features.elections.annotations import LoggedAnswer, Person
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.outcomes import Outcomes
from jurybox.features.labelling import queue_contents, samples, steps
from jurybox.features.labelling.queue_contents import QueueContents, SampleState
from jurybox.features.labelling.schemas import LARGEST_SAMPLE
from jurybox.features.labelling.turns import Queue, QueueView, Turn
from jurybox.features.panels.observations.sampling import Drawn, drawn_in
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.store import require_panel
from jurybox.infra import clock
from jurybox.infra.cache import LruCache
from jurybox.infra.compute import SMALL_PANEL_ELECTIONS
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.audit_log import WaitingWork
from jurybox.infra.storage.idempotency import Caller

T = TypeVar("T")

_STEPS_KEPT = timedelta(days=30)
_ITEMS_IN_MEMORY = 10 * LARGEST_SAMPLE


class Queues:
    """Leases a queue's items to people, and logs their answers as annotations.

    Each method that takes an election's id raises Conflict unless the queue has shown that election to that person.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._outcomes = runtime.service(Outcomes)
        self._observations = runtime.service(Observations)
        self._samples: LruCache[str, SampleState] = LruCache(_ITEMS_IN_MEMORY)
        runtime.every(3600, self._forget_old_steps)
        runtime.log.find_waiting_work(self._waiting_in_panels_of)

    async def of_sample(self, sample_id: str) -> Queue:
        """Return a sample's queue. This raises NotFound for an unknown id, and Gone for an abandoned sample."""
        drawn = drawn_in(await self._database.read(samples.find_open, sample_id))
        return Queue(drawn.panel, "sample", sample_id, drawn)

    async def contents(self, queue: Queue) -> QueueContents:
        """Return a queue's counts and waiting items, and lease none. NotFound means that there is no such panel."""
        if queue.drawn:
            return (await self._sample_state(queue.sample, queue.drawn)).contents
        await self._database.read(require_panel, queue.panel)
        query = queue_contents.conflicts if queue.kind == "conflicts" else queue_contents.escalations
        return await self._observations.read(queue.panel, query, queue.panel)

    async def view(self, queue: Queue, person: Person, again: str | None = None) -> QueueView:
        """Lease an item to a person for ten minutes from now, and return what they are to see.

        `again` is the id of an election to go back to, which they were shown and have not answered.
        """
        contents = await self.contents(queue)
        return await self._take_turn(queue, person, lambda turn: turn.view(contents, again))

    async def answer(
        self, queue: Queue, person: Person, election_id: str, truth: object, comment: str | None, caller: Caller
    ) -> str | None:
        """Log a person's annotation, and return their earlier answer if this one changes it.

        An answer that comes after its lease has run out, or after someone else's, is still kept.
        """
        election, _ = await self._take_turn(queue, person, lambda turn: turn.shown(election_id))
        drawn = queue.drawn
        is_random = drawn is not None and drawn.purpose != "teach"
        mark = OutcomeMark(selected=not is_random and queue.kind != "conflicts")
        answer = await self._outcomes.read_answer(election, truth, mark, by=person.by, comment=comment)
        sample = await self._sample_state(queue.sample, drawn) if drawn and is_random else None
        return await self._take_turn(queue, person, lambda turn: turn.answer(election_id, answer, caller, sample))

    async def skip(self, queue: Queue, person: Person, election_id: str) -> None:
        """Stop offering an item to this person, and leave it to others."""
        await self._take_turn(queue, person, lambda turn: turn.skip(election_id))

    async def unskip(self, queue: Queue, person: Person) -> None:
        """Offer this person the items that they skipped again."""
        await self._take_turn(queue, person, Turn.unskip)

    async def undo(self, queue: Queue, person: Person, election_id: str, caller: Caller) -> LoggedAnswer | None:
        """Take back this person's answer to an item or their skip, and return the annotation that was withdrawn."""
        return await self._take_turn(queue, person, lambda turn: turn.undo(election_id, caller))

    async def reveal(self, queue: Queue, person: Person, election_id: str, caller: Caller) -> None:
        """Let this person see the votes on an item that they have answered. They can then no longer change it."""
        await self._take_turn(queue, person, lambda turn: turn.reveal(election_id, caller))

    async def _take_turn(self, queue: Queue, person: Person, act: Callable[[Turn], T]) -> T:
        """Call `act` with a person's turn in a queue, in a transaction of its own."""
        return await self._database.write(lambda connection: act(Turn(connection, queue, person)))

    async def _sample_state(self, sample_id: str, drawn: Drawn) -> SampleState:
        """Bring this process's copy of a sample's state up to date with the log, and return it."""
        earlier = self._samples.get(sample_id)
        is_light = earlier or len(drawn.elections) <= SMALL_PANEL_ELECTIONS
        read = self._observations.read if is_light else self._observations.read_aside
        state = await read(drawn.panel, queue_contents.sample_state, drawn, earlier)
        return self._samples.put(sample_id, state, weight=len(drawn.elections) + 1)

    async def _waiting_in_panels_of(self, subjects: Sequence[str], seen: set[str]) -> list[WaitingWork]:
        """Return all that waits in the queues of these subjects' panels, except panels in `seen`, and add to `seen`."""
        waiting: list[WaitingWork] = []
        for panel in await self._database.read(queue_contents.panels_with_queues_on, subjects) - seen:
            seen.add(panel)
            waiting += await self._observations.read_now(panel, queue_contents.all_waiting, panel)
        return waiting

    async def _forget_old_steps(self) -> None:
        """Delete people's steps in queues (leases, skips and answers) that are older than `_STEPS_KEPT`."""
        await self._database.write(steps.forget_before, clock.now() - _STEPS_KEPT)
