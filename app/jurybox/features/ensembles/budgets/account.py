"""One process's share of one key's spending in one month, which it keeps in step with the database."""

import asyncio
import contextvars
import logging
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from jurybox.core.errors import quote
from jurybox.features.ensembles.budgets import store
from jurybox.features.ensembles.budgets.ledger import Claim, Figures, Payee, total, with_claims
from jurybox.features.ensembles.budgets.store import AccountName, Decision
from jurybox.features.ensembles.spending import OverBudget
from jurybox.infra.deadline import within
from jurybox.infra.errors import Problem, RateLimited, Unavailable
from jurybox.infra.storage.database import Database

_SAVE_SECONDS = 1.0
"""The time between saves that nobody waits for. Each also shows that the process is alive."""
_POLL_SECONDS = 0.1
"""The time between tries of a deferred claim, for which another process may have made room."""
_CLOSE_SECONDS = 5.0

logger = logging.getLogger(__name__)

_LOWER_THE_LIMIT = (
    "That cost assumes the longest replies that are allowed, so a lower `max_tokens` may make it fit. A chat can send "
    "its own (`max_output_tokens` in the Responses API), and other requests use each member's. "
)


class OverKeyBudget(OverBudget, Problem):
    """An API key has too little of its monthly budget left for a request."""

    status = 402


class BudgetInUse(RateLimited):
    """What is left of an API key's budget is set aside for other calls, and a request can wait for them no longer."""

    def __init__(self, key_name: str) -> None:
        super().__init__(
            f"The rest of the monthly budget of the key {quote(key_name)} is set aside for its calls under way, "
            "and this request cannot wait for them any longer. Try again when they have ended."
        )


class Account:
    """Holds what this process has spent for a key in a month, and its claims on the key's budget.

    One task saves the figures and has the new claims decided, so all that arrive during a transaction share the next.
    With no `budget`, every claim is granted at once and nothing waits for the database.
    """

    def __init__(self, database: Database, name: AccountName, budget: float | None) -> None:
        self._database, self._name, self._budget = database, name, budget
        self.last_deferral = -math.inf
        """When a request to a member was last made to wait for room in the budget, on the monotonic clock."""
        self._used: dict[Payee, Figures] = {}
        self._waiting: dict[Claim, asyncio.Future[None]] = {}
        self._granted: set[Claim] = set()
        self._is_changed = self._is_closed = False
        self._is_urgent, self._turn = asyncio.Event(), asyncio.Lock()
        self._saver: asyncio.Task[None] | None = None

    def record(self, payee: Payee, figures: Figures) -> None:
        """Add what some calls used to the payee's figures, which will be saved soon."""
        self._used[payee] = total([self._used.get(payee, Figures()), figures])
        self._save_soon()

    @asynccontextmanager
    async def setting_aside(self, claim: Claim) -> AsyncIterator[None]:
        """Wait until the claim is granted and stored, and keep its money set aside for the block.

        Raises:
            OverKeyBudget: What is spent leaves too little for the claim.
            BudgetInUse: Other claims were still in its way at its deadline.
        """
        try:
            self._save_soon()
            if self._budget is None:
                self._granted.add(claim)
            else:
                granting = self._waiting[claim] = asyncio.get_running_loop().create_future()
                await granting
            yield
        finally:
            self._waiting.pop(claim, None)
            self._granted.discard(claim)
            self._save_soon()

    async def save(self) -> None:
        """Store the figures and have the waiting claims decided, unless nothing has changed and nothing is claimed."""
        async with self._turn:
            if not self._needs_saving:
                return
            self._is_changed = False
            own, claims = with_claims(self._used, self._granted), list(self._waiting)
            try:
                decision = await self._database.write(store.save_and_decide, self._name, own, claims, self._budget or 0)
            except BaseException as error:
                self._is_changed = True
                for claim in claims if isinstance(error, Exception) else ():
                    self._end_wait(claim, error)
                raise
            self._apply(claims, decision)

    async def aclose(self) -> None:
        """Save the figures a last time, if the database answers soon, and stop the task that saves them."""
        try:
            await within(_CLOSE_SECONDS, self.save())
        except (Unavailable, TimeoutError):
            logger.warning("The latest spending of the key %s could not be stored.", self._name.key_name)
        self._is_closed = True
        if self._saver:
            self._saver.cancel()

    @property
    def _needs_saving(self) -> bool:
        """Return whether there is a change to store, a claim to decide, or a claim whose rows must not expire."""
        return not self._is_closed and (self._is_changed or bool(self._waiting or self._granted))

    def _save_soon(self) -> None:
        """Note a change, and have it saved: at once for a key with a budget, since others may wait for the money."""
        self._is_changed = True
        if self._budget is not None:
            self._is_urgent.set()
        if self._saver is None or self._saver.done():
            # A fresh context, since it serves every request and must not log as this one.
            self._saver = asyncio.create_task(self._keep_saving(), context=contextvars.Context())

    async def _keep_saving(self) -> None:
        """Save after each urgent change, and otherwise at intervals, until there is nothing left to save."""
        while self._needs_saving:
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS if self._waiting else _SAVE_SECONDS):
                    await self._is_urgent.wait()
            self._is_urgent.clear()
            try:
                await self.save()
            except Unavailable:
                pass  # The database has logged the cause, and the next save mends the rows.
            except Exception:
                logger.exception("A key's spending was not stored, and will be tried again.")

    def _apply(self, claims: list[Claim], decision: Decision) -> None:
        """Let the granted claims go ahead, and fail those that were refused, or deferred past their deadlines."""
        now = time.monotonic()
        for claim, verdict in zip(claims, decision.verdicts, strict=True):
            if verdict == "granted":
                self._end_wait(claim)
            elif verdict == "refused":
                self._end_wait(claim, self._refusal(claim, decision.spent))
            else:
                self.last_deferral = now if claim.kind == "reserved" else self.last_deferral
                if now >= claim.deadline:
                    self._end_wait(claim, BudgetInUse(self._name.key_name))

    def _end_wait(self, claim: Claim, error: BaseException | None = None) -> None:
        """Wake whoever still waits for the claim, with the error or else with the claim granted."""
        granting = self._waiting.pop(claim, None)
        if granting is None or granting.cancelled():
            return
        if error:
            granting.set_exception(error)
        else:
            self._granted.add(claim)
            granting.set_result(None)

    def _refusal(self, claim: Claim, spent: float) -> OverKeyBudget:
        """Return the error for a claim that does not fit in what is left of the budget."""
        subject = "this request" if claim.kind == "held" else "the next call for this request"
        remedy = _LOWER_THE_LIMIT if spent < (self._budget or 0) else ""
        return OverKeyBudget(
            f"The key {quote(self._name.key_name)} has spent {spent:.9g} of its budget of {self._budget:.9g} for "
            f"{self._name.month}, and {subject} could cost {claim.amount:.6g}. {remedy}The budget starts again on the "
            "first of the month (UTC), and the server's JURYBOX_KEY_BUDGETS sets it."
        )
