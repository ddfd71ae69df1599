"""A ceiling on spending that holds across attempts, even one that is killed."""

import asyncio

from jurybox.features.ensembles.spending import CostBudget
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

    async def reserve(self, most: float) -> None:
        """Set aside the most that a call could cost, and save that before the call is sent. If saving fails, release
        it.
        """
        await super().reserve(most)
        try:
            await self.save()
        except BaseException:
            self.settle(most, 0)
            raise

    async def save(self) -> None:
        """Write what has been spent, and what is still reserved, to the job's row."""
        async with self._turn:
            await self._database.write(store.note_spending, self._lease, self.spent + sum(self._reserved))
