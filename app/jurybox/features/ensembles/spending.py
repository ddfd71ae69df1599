"""Counts what calls used, estimates what they could cost, and caps the spending. Money is in the unit of the prices."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import ConfigDict, with_config

from jurybox.core.errors import InvalidInput
from jurybox.core.voting.names import counted, listed
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.prompts import Query

MONEY_DIGITS = 12
"""The decimals to which sums of money are rounded, which removes the noise of floats."""

_BYTES_PER_TOKEN = 4
_TYPICAL_REPLY_TOKENS = 150
_TEMPLATE_TOKENS = 50
_LONGEST_REPLY_TOKENS = 10**9  # A chat's caller may give any integer as its limit.


@with_config(ConfigDict(json_schema_serialization_defaults_required=True))
@dataclass(frozen=True, slots=True)
class Usage:
    """What some model calls used.

    `calls` were sent to an endpoint, retries included, and `cached` replies were not. `cost` is null where any is
    unknown. `saved` estimates what the seats that were not asked would have cost, and is null where that is unknown.
    """

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    saved: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.cached + other.cached,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            _add_money(self.cost, other.cost),
            _add_money(self.saved, other.saved),
        )


def _add_money(one: float | None, other: float | None) -> float | None:
    """Return the sum of two amounts without the noise of floats, or None where either is unknown."""
    return None if one is None or other is None else round(one + other, MONEY_DIGITS)


@dataclass(frozen=True, slots=True)
class CostEstimate:
    """What calls would cost with an empty cache: `likely`, and `most`. Both leave out the `unpriced` members."""

    calls: int
    likely: float
    most: float
    unpriced: tuple[str, ...]

    def __str__(self) -> str:
        calls = counted(self.calls, "call")
        if self.unpriced and not self.most:
            return f"{calls}. The cost is unknown, because these members have no prices: {listed(self.unpriced)}."
        unknown = f" The cost omits members that have no prices: {listed(self.unpriced)}." if self.unpriced else ""
        cost = (
            f"The estimated cost is {self.likely:.4f} and the maximum is {self.most:.4f}, in the currency of the prices"
        )
        return f"{calls}. {cost}.{unknown}"


def usage_of(member: Member, completion: Completion) -> Usage:
    """Return a completion's tokens and cost. What the endpoint says that it charged outranks the member's prices."""
    read, written, cost = completion.input_tokens, completion.output_tokens, completion.cost
    by_prices = None if read is None or written is None else member.price(read, written)
    if completion.is_billed_upstream:
        upstream = by_prices if completion.upstream_cost is None else completion.upstream_cost
        cost = None if upstream is None else upstream + (cost or 0)
    elif cost is None:
        cost = by_prices
    return Usage(input_tokens=read or 0, output_tokens=written or 0, cost=cost)


def estimate(calls: Iterable[tuple[Member, Query]]) -> CostEstimate:
    """Return the likely and the greatest cost of sending each prompt to its member, with an empty cache."""
    count, likely, most, unpriced = 0, 0.0, 0.0, set[str]()
    for member, prompt in calls:
        size, longest = prompt.size(member), min(prompt.max_tokens(member) or member.max_tokens, _LONGEST_REPLY_TOKENS)
        typical = member.price(size // _BYTES_PER_TOKEN + _TEMPLATE_TOKENS, min(_TYPICAL_REPLY_TOKENS, longest))
        count += 1
        if typical is None:
            unpriced.add(member.name)
        likely += typical or 0
        most += member.price(size + _TEMPLATE_TOKENS, longest) or 0  # no token is shorter than a byte
    return CostEstimate(count, likely, most, tuple(sorted(unpriced)))


def refuse_unpriced(unpriced: Sequence[str]) -> None:
    """Raise InvalidInput at `max_cost` where some members have no prices, since no ceiling could then be kept."""
    if unpriced:
        message = f"A cost limit needs prices. Give input_price and output_price for {listed(unpriced)}."
        raise InvalidInput.at(["max_cost"], message)


class OverBudget(Exception):
    """The next request to a member could take the spending past a budget, so it was not sent."""

    usage = Usage()
    """What the same call's earlier requests used, where the request that was refused is a retry."""


@dataclass(slots=True, eq=False)
class Charge:
    """The cost of one request to a member: the `most` that it could be, and what the request then used."""

    member: Member
    most: float
    deadline: float
    """The end of any waiting for a turn, on the monotonic clock."""
    usage: Usage = field(default_factory=Usage)
    """What the request used, which is nothing unless it was sent."""

    @property
    def amount(self) -> float:
        """Return what the request takes from a budget: its cost or, where that is unknown, the most it could be."""
        return self.most if self.usage.cost is None else self.usage.cost


class Budget(Protocol):
    """The interface of a limit on spending, such as a run's `max_cost` or an API key's monthly budget."""

    def reserve(self, charge: Charge) -> AbstractAsyncContextManager[None]:
        """Set aside the charge's `most` while the block sends one request, and then spend its `amount` instead.

        Wait while requests under way may yet leave enough. Raise `OverBudget` if what is spent leaves too little.
        """


class CostBudget:
    """A run's `max_cost`, which its concurrent calls share."""

    def __init__(self, max_cost: float, spent: float = 0.0) -> None:
        self.max_cost = max_cost
        self.spent = spent
        self._charges: set[Charge] = set()
        self._settled = asyncio.Event()

    @property
    def reserved(self) -> float:
        """Return the most that the requests under way could cost."""
        return sum(charge.most for charge in self._charges)

    @asynccontextmanager
    async def reserve(self, charge: Charge) -> AsyncIterator[None]:
        """Set aside the most that a request could cost while the block sends it, as `Budget.reserve` describes."""
        while self.spent + self.reserved + charge.most > self.max_cost:
            if self.spent + charge.most > self.max_cost:
                raise OverBudget(
                    f"the next call could cost {charge.most:.6g}, which would take the total past the max_cost of "
                    f"{self.max_cost:.6g}"
                )
            self._settled.clear()
            await self._settled.wait()
        self._charges.add(charge)
        try:
            yield
        finally:
            self._charges.remove(charge)
            self.spent += charge.amount
            self._settled.set()
