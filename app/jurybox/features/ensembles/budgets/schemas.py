"""The reply of `GET /v1/usage`."""

from collections.abc import Mapping
from itertools import groupby

from typing_extensions import TypedDict

from jurybox.features.ensembles.budgets.ledger import Figures, Payee, total
from jurybox.features.ensembles.spending import MONEY_DIGITS


class MemberSpending(TypedDict):
    """What a key's calls to one member used. `calls` were sent, retries included, and `cached` replies were free.

    `cost` is that of the calls whose cost is known, and is null where none is. `assumed_cost` is the most that the
    others could have cost at the member's prices. It includes any that a killed server had under way, which are in
    none of the counts.
    """

    member: str
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    calls_of_unknown_cost: int
    assumed_cost: float


class EnsembleSpending(TypedDict):
    """What a key spent on one ensemble. `spent` is the sum of its members' `cost` and `assumed_cost`."""

    ensemble: str
    spent: float
    members: list[MemberSpending]


class KeySpending(TypedDict):
    """What an API key spent on models in a calendar month (UTC), in the currency of the members' prices.

    `reserved` is the most that its requests to members under way could cost. `remaining` is the `budget` less what is
    `spent`, and never below 0. Those two are null for a key with no budget, and for any month but the present one.
    """

    key: str
    month: str
    budget: float | None
    spent: float
    remaining: float | None
    reserved: float
    ensembles: list[EnsembleSpending]


def spending_reply(key_name: str, month: str, budget: float | None, lines: Mapping[Payee, Figures]) -> KeySpending:
    """Return the reply for a key's figures in a month, with its ensembles and their members in order of name."""
    ensembles = []
    paid = sorted(payee for payee, figures in lines.items() if figures.calls or figures.cached or figures.spent)
    for ensemble, group in groupby(paid, key=lambda payee: payee.ensemble):
        members = {payee.member: lines[payee] for payee in group}
        replies = [_member_reply(member, figures) for member, figures in members.items()]
        ensembles.append(EnsembleSpending(ensemble=ensemble, spent=total(members.values()).spent, members=replies))
    whole = total(lines.values())
    return KeySpending(
        key=key_name,
        month=month,
        budget=budget,
        spent=whole.spent,
        remaining=None if budget is None else max(0.0, round(budget - whole.spent, MONEY_DIGITS)),
        reserved=round(whole.reserved, MONEY_DIGITS),
        ensembles=ensembles,
    )


def _member_reply(member: str, figures: Figures) -> MemberSpending:
    """Return one member's entry in the reply."""
    return MemberSpending(
        member=member,
        calls=figures.calls,
        cached=figures.cached,
        input_tokens=figures.input_tokens,
        output_tokens=figures.output_tokens,
        cost=None if 0 < figures.calls == figures.calls_of_unknown_cost else round(figures.cost, MONEY_DIGITS),
        calls_of_unknown_cost=figures.calls_of_unknown_cost,
        assumed_cost=round(figures.assumed_cost, MONEY_DIGITS),
    )
