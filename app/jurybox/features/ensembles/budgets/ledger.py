"""The figures that are kept of a key's spending, and the rule for which claims on its budget may go ahead."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple

from jurybox.features.ensembles.spending import MONEY_DIGITS, Charge

Verdict = Literal["granted", "deferred", "refused"]


class Payee(NamedTuple):
    """The names of an ensemble and of one of its members, under which spending is counted."""

    ensemble: str
    member: str


class Figures(NamedTuple):
    """What some calls have used, and what is set aside for others. Money is in the unit of the prices."""

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    calls_of_unknown_cost: int = 0
    cost: float = 0.0
    """The cost of the calls whose cost is known."""
    assumed_cost: float = 0.0
    """The most that the calls of unknown cost could have cost."""
    reserved: float = 0.0
    """The most that the requests which have been allowed to leave, and have not ended, could cost."""
    held: float = 0.0
    """The most that all the seats of the votes under way could cost."""

    @property
    def spent(self) -> float:
        """Return what counts against a budget: the known cost and the assumed cost."""
        return round(self.cost + self.assumed_cost, MONEY_DIGITS)


def total(figures: Iterable[Figures]) -> Figures:
    """Return the sum of the figures, field by field."""
    return reduce(lambda one, other: Figures._make(map(operator.add, one, other)), figures, Figures())


def figures_of(charge: Charge) -> Figures:
    """Return the figures of one request to a member, once it has ended."""
    usage = charge.usage
    counts = Figures(calls=usage.calls, input_tokens=usage.input_tokens, output_tokens=usage.output_tokens)
    if usage.cost is None:
        return counts._replace(calls_of_unknown_cost=1, assumed_cost=charge.most)
    return counts._replace(cost=usage.cost)


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """A wish to set money aside: `held` for a whole vote, or `reserved` for one of its requests.

    Each kind is checked against what is spent and the other claims of its own kind. Reservations keep the spending
    within the budget. Holds keep a vote from starting, and paying for some seats, unless the rest can be paid for too.
    """

    kind: Literal["held", "reserved"]
    amounts: Mapping[Payee, float]
    deadline: float
    """The end of any waiting for room, on the monotonic clock."""

    @property
    def amount(self) -> float:
        """Return all that the claim sets aside."""
        return sum(self.amounts.values())


def with_claims(lines: Mapping[Payee, Figures], claims: Iterable[Claim]) -> dict[Payee, Figures]:
    """Return each payee's figures, with the claims' amounts added to those that are held and reserved."""
    added = dict(lines)
    for claim in claims:
        for payee, amount in claim.amounts.items():
            more = Figures(held=amount) if claim.kind == "held" else Figures(reserved=amount)
            added[payee] = total([added.get(payee, Figures()), more])
    return added


def decide_claims(claims: Sequence[Claim], so_far: Figures, budget: float) -> list[Verdict]:
    """Return the verdict on each claim, given the figures of all processes without these claims.

    A claim is refused if it does not fit beside what is spent. It is deferred if only other claims are in its way,
    since those may cost less than they set aside. It then defers the later claims of its kind, so that a stream of
    small claims cannot keep a large one waiting.
    """
    left = budget - so_far.spent
    free, blocked = {"held": left - so_far.held, "reserved": left - so_far.reserved}, set[str]()
    verdicts: list[Verdict] = []
    for claim in claims:
        if round(left - claim.amount, MONEY_DIGITS) < 0:
            verdicts.append("refused")
        elif claim.kind in blocked or round(free[claim.kind] - claim.amount, MONEY_DIGITS) < 0:
            blocked.add(claim.kind)
            verdicts.append("deferred")
        else:
            free[claim.kind] -= claim.amount
            verdicts.append("granted")
    return verdicts
