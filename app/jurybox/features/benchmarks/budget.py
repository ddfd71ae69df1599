"""A ceiling on spending that holds across attempts, even one that is killed."""

import asyncio

from jurybox.features.ensembles.spending import CostBudget
from jurybox.infra.jobs import store
from jurybox.infra.jobs.store import Job
from jurybox.infra.storage.database import Database


class DurableBudget(CostBudget):
    """What a call could cost is in the job's row before the call is sent. A holder that lost its lease sends none."""

    def __init__(self, max_cost: float, database: Database, lease: Job) -> None:
        super().__init__(max_cost, lease.spent)
        self._database = database
        self._lease = lease
        self._turn = asyncio.Lock()

    async def reserve(self, most: float) -> None:
        await super().reserve(most)
        try:
            await self.save()
        except BaseException:
            self.settle(most, 0)
            raise

    async def save(self) -> None:
        async with self._turn:
            await self._database.write(store.note_spending, self._lease, self.spent + sum(self._reserved))
