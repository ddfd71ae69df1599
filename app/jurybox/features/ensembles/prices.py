"""Prices an ensemble's seats, from the members' prices for tokens and the tokens that their calls were seen to use."""

from dataclasses import dataclass
from math import isclose
from statistics import fmean

from jurybox.features.ensembles.call_plan import CallPlan, EnsembleRun, PlannedSeat
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.spending import estimate
from jurybox.infra.cache import LruCache

_KINDS_OF_QUESTION_KEPT = 1_024
_CALLS_REMEMBERED = 200
_STEADY_WITHIN = 0.05


@dataclass(slots=True)
class _MeanUsage:
    """The running means of what one member's seat has used, which follow about its latest 200 calls."""

    count: int = 0
    input_tokens: float = 0
    output_tokens: float = 0
    cost: float = 0

    def add(self, input_tokens: int, output_tokens: int, cost: float) -> None:
        """Move each mean towards what one more call used."""
        self.count = min(self.count + 1, _CALLS_REMEMBERED)
        self.input_tokens += (input_tokens - self.input_tokens) / self.count
        self.output_tokens += (output_tokens - self.output_tokens) / self.count
        self.cost += (cost - self.cost) / self.count


class PriceList:
    """Holds what each member costs on one kind of question."""

    def __init__(self) -> None:
        self._means: dict[tuple[str, str], _MeanUsage] = {}
        self._quoted: dict[str, float] = {}

    def measure(self, run: EnsembleRun) -> None:
        """Add what the run's paid calls used to their members' means."""
        members = {seat.voter: seat.member for seat in run.plan.seats}
        for response in run.responses:
            usage = response.usage
            if usage.cost is not None and (usage.cost or usage.input_tokens):
                mean = self._means.setdefault(_identity(members[response.ballot["voter"]]), _MeanUsage())
                mean.add(usage.input_tokens, usage.output_tokens, usage.cost)

    def quote(self, plan: CallPlan) -> dict[str, float] | None:
        """Return the mean cost of each seat, by voter, or None where any is unknown.

        The last quote stands until some price has moved by 5%, since stopping points are learned anew for new prices.
        """
        prices = {seat.voter: price for seat in plan.seats if (price := self._mean_cost(seat)) is not None}
        if len(prices) < len(plan.seats):
            return None
        if not all(isclose(prices[voter], self._quoted.get(voter, -1), rel_tol=_STEADY_WITHIN) for voter in prices):
            self._quoted = prices
        return {voter: self._quoted[voter] for voter in prices}

    def saving(self, seat: PlannedSeat, run: EnsembleRun) -> float | None:
        """Return what a seat that the run did not ask would have cost, or None where that is unknown.

        A run that was answered from the cache saves nothing, since its saving was counted when it was first made.
        """
        if not run.usage.calls:
            return 0.0
        read = [response.usage.input_tokens for response in run.responses if response.usage.input_tokens]
        mean = self._usage_of(seat.member)
        by_tokens = seat.member.price(fmean(read), mean.output_tokens) if read and mean else None
        return self._mean_cost(seat) if by_tokens is None else by_tokens

    def _mean_cost(self, seat: PlannedSeat) -> float | None:
        """Return a seat's measured cost, or else its price for the others' tokens, or else an estimate."""
        if own := self._means.get(_identity(seat.member)):
            return own.cost
        if others := self._usage_of(seat.member):
            return seat.member.price(others.input_tokens, others.output_tokens)
        guess = estimate((seat.member, planned.call.prompt) for planned in seat.calls)
        return None if guess.unpriced else guess.likely

    def _usage_of(self, member: Member) -> _MeanUsage | None:
        """Return a member's means or, until it has been called, those of the member that was called most."""
        counted = (mean for mean in self._means.values() if mean.input_tokens)
        return self._means.get(_identity(member)) or max(counted, key=lambda mean: mean.count, default=None)


class PriceLists:
    """Keeps this process's price list for each kind of question: each panel, route and criterion."""

    def __init__(self) -> None:
        self._lists: LruCache[tuple[object, ...], PriceList] = LruCache(_KINDS_OF_QUESTION_KEPT)

    def of(self, plan: CallPlan) -> PriceList:
        """Return the price list for the plan's kind of question."""
        kind = plan.election_fields["panel"], type(plan.request), plan.election_fields.get("criterion")
        return self._lists.get(kind) or self._lists.put(kind, PriceList())


def _identity(member: Member) -> tuple[str, str]:
    """Return the name and model of a member, which tell it from one of another ensemble on the same panel."""
    return member.name, member.model_id
