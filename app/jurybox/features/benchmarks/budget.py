"""A ceiling on spending that holds across attempts, even one that is killed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from jurybox.features.ensembles.spending import Charge, CostBudget
from jurybox.infra.jobs import store
from jurybox.infra.jobs.store import Job
from jurybox.infra.storage.database import Database


class DurableBudget(CostBudget):
    """A budget that is saved in its job's row, so that it holds across attempts.

    What a call could cost is in the job's row before the call is sent. A holder that lost its lease sends none.
    """

    def __init__(self, max_cost: float, database: Database, lease: Job) -> None:
        super().__init__(max_cost, lease.spent)
        self._database = database
        self._lease = lease
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def reserve(self, charge: Charge) -> AsyncIterator[None]:
        """Set aside the most that a request could cost, and save that in the job's row before the block sends it."""
        async with super().reserve(charge):
            await self.save()
            yield

    async def save(self) -> None:
        """Write what has been spent, and what is still reserved, to the job's row."""
        async with self._turn:
            await self._database.write(store.note_spending, self._lease, self.spent + self.reserved)
