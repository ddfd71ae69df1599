"""Keeps each key's spending in the database.

Every process has rows of its own, which it overwrites with its running totals. So a write that failed, or whose commit
is in doubt, is mended by the next one, and nothing is ever counted twice.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Double,
    Table,
    Text,
    bindparam,
    case,
    cast,
    delete,
    func,
    insert,
    select,
)

from jurybox.features.ensembles import limits
from jurybox.features.ensembles.budgets.ledger import Claim, Figures, Payee, Verdict, decide_claims, total, with_claims
from jurybox.features.panels.locks import lock_spending
from jurybox.infra import clock
from jurybox.infra.storage.tables import Moment, metadata

_COUNTS = ("calls", "cached", "input_tokens", "output_tokens", "calls_of_unknown_cost")

spending = Table(
    "spending",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("key_name", "month", "process", "ensemble", "member")),
    *(Column(name, BigInteger, nullable=False) for name in _COUNTS),
    *(Column(name, Double, nullable=False) for name in ("cost", "assumed_cost", "reserved", "held")),
    Column("expires_at", Moment, nullable=False),
)
"""One process's `Figures` for a key, month and payee. The process is taken for dead after `expires_at`."""

_row = spending.c
_OF_MONTH = (_row.key_name == bindparam("key_name")) & (_row.month == bindparam("month"))
_IS_ALIVE = _row.expires_at > bindparam("now")
# A dead process's requests may have been billed, so what it reserved is spent. Its votes will ask nobody else.
_SUMS = (
    select(
        _row.ensemble,
        _row.member,
        *(cast(func.sum(_row[name]), BigInteger) for name in _COUNTS),
        func.sum(_row.cost),
        func.sum(_row.assumed_cost + case((_IS_ALIVE, 0.0), else_=_row.reserved)),
        func.sum(case((_IS_ALIVE, _row.reserved), else_=0.0)),
        func.sum(case((_IS_ALIVE, _row.held), else_=0.0)),
    )
    .where(_OF_MONTH, _row.process != bindparam("process"))
    .group_by(_row.ensemble, _row.member)
)
_FORGET = delete(spending).where(_OF_MONTH, _row.process == bindparam("process"))
_KEEP = insert(spending)


class AccountName(NamedTuple):
    """What identifies one process's rows: an API key's name, a month such as `2027-01`, and the process's own id."""

    key_name: str
    month: str
    process: str


class Decision(NamedTuple):
    """The verdict on each of some claims, and what the key had spent when they were decided."""

    verdicts: list[Verdict]
    spent: float


def read_month(connection: Connection, key_name: str, month: str, except_process: str = "") -> dict[Payee, Figures]:
    """Return a key's figures in a month for each payee, summed over all processes, or over all but one."""
    values = AccountName(key_name, month, except_process)._asdict() | {"now": clock.now()}
    rows = connection.execute(_SUMS, values)
    return {Payee(ensemble, member): Figures._make(figures) for ensemble, member, *figures in rows}


def read_spent(connection: Connection, key_names: Collection[str], month: str) -> dict[str, float]:
    """Return what each of these keys has spent in a month."""
    return {name: total(read_month(connection, name, month).values()).spent for name in key_names}


def save_and_decide(
    connection: Connection, account: AccountName, own: Mapping[Payee, Figures], claims: Sequence[Claim], budget: float
) -> Decision:
    """Decide a process's new claims on a key's budget, and store its `own` figures with the granted claims added.

    Processes take turns at this for each key, so no two can be granted the same money.
    """
    lock_spending(connection, account.key_name)
    others = read_month(connection, *account) if claims else {}
    so_far = total([*others.values(), *own.values()])
    verdicts = decide_claims(claims, so_far, budget)
    granted = (claim for claim, verdict in zip(claims, verdicts, strict=True) if verdict == "granted")
    fields = account._asdict() | {"expires_at": clock.now() + timedelta(seconds=limits.LEASE_SECONDS)}
    connection.execute(_FORGET, account._asdict())
    if rows := [fields | payee._asdict() | figures._asdict() for payee, figures in with_claims(own, granted).items()]:
        connection.execute(_KEEP, rows)
    return Decision(verdicts, so_far.spent)
