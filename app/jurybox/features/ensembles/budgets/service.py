"""The service through which an API key pays for its calls to models."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from prometheus_client import Metric

from jurybox.core.errors import quote
from jurybox.core.voting.names import listed
from jurybox.features.ensembles import metrics
from jurybox.features.ensembles.budgets import store
from jurybox.features.ensembles.budgets.account import Account, BudgetInUse, OverKeyBudget
from jurybox.features.ensembles.budgets.ledger import Claim, Figures, Payee, figures_of
from jurybox.features.ensembles.budgets.schemas import KeySpending, spending_reply
from jurybox.features.ensembles.budgets.settings import load_budgets
from jurybox.features.ensembles.budgets.store import AccountName
from jurybox.features.ensembles.caller import DEADLINE, Asks, ModelCall, ModelCaller, Reply
from jurybox.features.ensembles.limits import RATE_LIMITED
from jurybox.features.ensembles.spending import Budget, Charge, estimate
from jurybox.infra import clock
from jurybox.infra.errors import Forbidden
from jurybox.infra.runtime import Runtime

T = TypeVar("T")


class KeyBudgets:
    """The service that counts every API key's spending, and keeps the budgets of `JURYBOX_KEY_BUDGETS`."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._budgets = load_budgets(runtime.settings)
        self._process = clock.new_id()
        self._accounts: dict[AccountName, Account] = {}
        runtime.on_close(self._close_accounts)
        if self._budgets:
            runtime.stored_metrics.append(self._read_gauges)

    def has_budget(self, key_name: str) -> bool:
        """Return whether the key of this name has a monthly budget."""
        return key_name in self._budgets

    def account(self, key_name: str) -> Account:
        """Return this process's account of a key for the present month."""
        name = AccountName(key_name, _this_month(), self._process)
        if name not in self._accounts:
            self._accounts[name] = Account(self._database, name, self._budgets.get(key_name))
        return self._accounts[name]

    @asynccontextmanager
    async def paying(
        self,
        models: ModelCaller,
        key_name: str,
        ensemble: str,
        calls: Sequence[ModelCall[Any]],
        *,
        cache: bool = True,
        most_wait: float | None = None,
        ceilings: Sequence[Budget] = (),
    ) -> AsyncIterator[Asks]:
        """Yield the function that makes a vote's calls to an ensemble, at a key's expense and through its cache.

        For a key with a budget, the most that all the `calls` could cost is first held for the block. That may wait
        for the key's other votes, for up to `most_wait` seconds. Where the budget has too little left, the function
        still gives cached replies, but raises `OverKeyBudget` in place of sending anything. Each request must also fit
        the `ceilings`. Raise `Forbidden` if the key has a budget and a member has no prices.
        """
        async with AsyncExitStack() as held:
            refusal = None
            if self.has_budget(key_name):
                hold = _hold_for(key_name, ensemble, calls, most_wait)
                try:
                    await held.enter_async_context(self.account(key_name).setting_aside(hold))
                except OverKeyBudget as error:
                    refusal = str(error)
            yield _Payer(self, models, key_name, ensemble, cache, ceilings, refusal)

    async def refuse_unaffordable(self, key_name: str, ensemble: str, calls: Sequence[ModelCall[Any]]) -> None:
        """Raise `OverKeyBudget` if what a key has spent leaves too little for a vote's calls. Keep nothing aside."""
        if self.has_budget(key_name):
            with suppress(BudgetInUse):
                async with self.account(key_name).setting_aside(_hold_for(key_name, ensemble, calls, most_wait=0)):
                    pass

    async def usage(self, key_name: str, month: str | None = None) -> KeySpending:
        """Return what a key has spent in a month, by default the present one, with all that this process has seen."""
        month = month or _this_month()
        if account := self._accounts.get(AccountName(key_name, month, self._process)):
            await account.save()
        lines = await self._database.read(store.read_month, key_name, month)
        return spending_reply(key_name, month, self._budgets.get(key_name) if month == _this_month() else None, lines)

    async def _read_gauges(self) -> list[Metric]:
        """Return the gauges of each budget, and of what has been spent of it this month."""
        spent = await self._database.read(store.read_spent, self._budgets.keys(), _this_month())
        return metrics.budget_gauges(self._budgets, spent)

    async def _close_accounts(self) -> None:
        """Save every account a last time."""
        await asyncio.gather(*(account.aclose() for account in self._accounts.values()))


@dataclass(frozen=True, slots=True)
class _Payer:
    """Makes one vote's calls for a key. It is also the `Budget` in which each of their requests must find room."""

    budgets: KeyBudgets
    models: ModelCaller
    key_name: str
    ensemble: str
    cache: bool
    ceilings: Sequence[Budget]
    refusal: str | None
    """The reason why the vote may send nothing, if the key's budget has too little left for all of it."""

    async def __call__(self, call: ModelCall[T], /) -> Reply[T]:
        """Return the member's reply to the call, and count it if it was cached.

        Raise `BudgetInUse` where the call ran out of time while the key's requests waited for room in its budget. As a
        failed seat, it would leave the vote to those that did fit.
        """
        account, began = self.budgets.account(self.key_name), time.monotonic()
        reply = await self.models(call, key_name=self.key_name, cache=self.cache, budgets=[*self.ceilings, self])
        if reply.failed in (DEADLINE, RATE_LIMITED) and account.last_deferral >= began:
            raise BudgetInUse(self.key_name)
        if reply.usage.cached:
            account.record(Payee(self.ensemble, call.member.name), Figures(cached=reply.usage.cached))
        return reply

    @asynccontextmanager
    async def reserve(self, charge: Charge) -> AsyncIterator[None]:
        """Set aside the most that a request could cost while the block sends it, and then charge it to the key."""
        if self.refusal:
            raise OverKeyBudget(self.refusal)
        account, payee = self.budgets.account(self.key_name), Payee(self.ensemble, charge.member.name)
        async with account.setting_aside(Claim("reserved", {payee: charge.most}, charge.deadline)):
            try:
                yield
            finally:
                account.record(payee, figures_of(charge))
                metrics.charged(self.key_name, self.ensemble, charge.amount)


def _hold_for(key_name: str, ensemble: str, calls: Sequence[ModelCall[Any]], most_wait: float | None) -> Claim:
    """Return the claim that holds the most that a vote's calls could cost. Raise `Forbidden` if any has no prices.

    The claim waits no longer than `most_wait`, nor than any of the members' `max_wait_seconds`.
    """
    if unpriced := sorted({call.member.name for call in calls if call.member.input_price is None}):
        raise Forbidden(
            f"The key {quote(key_name)} has a budget, so it cannot call a member that has no prices. "
            f"Give input_price and output_price, which may be 0, for {listed(unpriced)} in {quote(ensemble)}."
        )
    amounts = defaultdict[Payee, float](float)
    for call in calls:
        amounts[Payee(ensemble, call.member.name)] += estimate([(call.member, call.prompt)]).most
    waits = [call.member.max_wait_seconds for call in calls] + ([] if most_wait is None else [most_wait])
    return Claim("held", amounts, time.monotonic() + min(waits, default=0))


def _this_month() -> str:
    """Return the present calendar month in UTC, such as `2027-01`."""
    return f"{clock.now():%Y-%m}"
