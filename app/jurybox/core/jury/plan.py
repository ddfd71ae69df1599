"""How few judges will do: subsets are chosen and weighted on half of the outcomes, and judged on the other half."""

from collections.abc import Mapping, Sequence
from math import ceil, fsum

import numpy as np
from typing_extensions import TypedDict

from jurybox.core.errors import Fault, InvalidInput, quote, suggest
from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.fitting.design_matrix import DesignMatrix, fold_of
from jurybox.core.jury.fitting.joint import MOST_JUDGES, joint
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.subsets import Merits, Subset
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.record.arrays import Flags, Floats
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import deal
from jurybox.core.stats.intervals import Z_ONE_SIDED, Z_TWO_SIDED, Gain, Rate

MARGIN = 0.01
"""A subset loses nothing if, at 95% confidence, it is within this of the whole panel's accuracy."""

_EVERY_SIZE_UP_TO = 16
_MOST_TRIALS = 16
_MOST_FAULTS = 20
_HIGHEST_PRICE = 1e12
_FEWEST_OUTCOMES = 2 * ceil(Z_ONE_SIDED**2 / MARGIN)  # what a subset that never once disagreed would need


class PlannedSubset(TypedDict):
    """Some voters, their accuracy under rule `jury` on held-out elections, and the price of asking each once."""

    size: int
    voters: list[str]
    accuracy: float
    accuracy_interval: tuple[float, float] | None
    cost: float


class Plan(TypedDict):
    """The best subset of each size, and the cheapest that loses nothing or else the outcomes missing."""

    subsets: list[PlannedSubset]
    recommended: PlannedSubset | None
    outcomes_needed: int | None
    note: str


def plan(history: PanelRecord, costs: Mapping[str, float] | None = None) -> Plan:
    """Plan a panel. Without `costs` every voter costs 1; with them, every voter that has outcomes needs a price."""
    record = with_labels_declared(history.labelled())
    voters = _voters(record, record.is_choice)
    if costs:
        _check(costs, voters, known=set(_voters(history, np.ones_like(history.is_choice))))
    choosing, judging = map(record.take, deal(record, 2))
    if not len(judging):
        return _undecided([], max(_FEWEST_OUTCOMES - len(record), 1))
    bench = _Bench(fold_of(choosing), judging, costs or dict.fromkeys(voters, 1.0))
    whole = tuple(voters)
    subsets = [bench.describe(subset) for subset in bench.best_by_size(whole)]

    cheapest, loss = whole, None
    for subset in bench.bargains(whole):
        loss = Gain.of(bench.credits(whole), over=bench.credits(subset))
        if loss.mean + Z_ONE_SIDED * loss.standard_error > MARGIN:
            break
        cheapest = subset
    if cheapest != whole:
        note = "At 95% confidence, the recommended voters lose at most one point of the whole panel's accuracy."
    elif loss is None or loss.is_clear:
        note = "No cheaper subset does as well as the whole panel."
    else:
        return _undecided(subsets, _outcomes_to_tell(loss, len(record)))
    return Plan(subsets=subsets, recommended=bench.describe(cheapest), outcomes_needed=None, note=note)


class _Bench:
    """Proposes subsets from one half of a history, and scores them on the other."""

    def __init__(self, choosing: Sequence[DesignMatrix], judging: PanelRecord, costs: Mapping[str, float]) -> None:
        self._choosing, self._judging, self._costs = choosing, judging, costs
        self._credits: dict[Subset, Floats] = {}
        merits = Merits(choosing, TrackRecords(choosing).busiest(MOST_JUDGES))
        self._ranked = sorted(merits.search(costs), key=lambda subset: (-merits.of(subset), len(subset)))

    def cost(self, subset: Subset) -> float:
        return fsum(self._costs[voter] for voter in subset)

    def best_by_size(self, whole: Subset) -> list[Subset]:
        """The best subset of each small size, then of sizes that double, and the whole panel."""
        best = {len(subset): subset for subset in reversed(self._ranked)} | {len(whole): whole}
        return [
            best[size]
            for size in sorted(best)
            if size <= _EVERY_SIZE_UP_TO or size.bit_count() == 1 or size == len(whole)
        ]

    def bargains(self, whole: Subset) -> list[Subset]:
        """Ever cheaper subsets, each the best at its price. Testing them in this fixed order needs no correction."""
        frontier, price = [], self.cost(whole)
        for subset in self._ranked:
            if self.cost(subset) < price:
                frontier.append(subset)
                price = self.cost(subset)
        if len(frontier) <= _MOST_TRIALS:
            return frontier
        return [frontier[trial * (len(frontier) - 1) // (_MOST_TRIALS - 1)] for trial in range(_MOST_TRIALS)]

    def credits(self, subset: Subset) -> Floats:
        """What these voters alone earn on each held-out election; nothing where none of them voted."""
        if subset not in self._credits:
            members = set(subset)
            weights = joint(self._choosing, members)
            is_member = np.array([voter in members for voter in self._judging.names.voters])
            seated = self._judging.with_seats(is_member[self._judging.seats.voter])
            self._credits[subset] = jury_credits(weights, seated)
        return self._credits[subset]

    def describe(self, subset: Subset) -> PlannedSubset:
        credits = self.credits(subset)
        return PlannedSubset(
            size=len(subset),
            voters=list(subset),
            accuracy=float(credits.mean()),
            accuracy_interval=Rate.of(credits).interval,
            cost=self.cost(subset),
        )


def _voters(record: PanelRecord, seats: Flags) -> list[str]:
    return [record.names.voters[voter] for voter in np.flatnonzero(record.per_voter(seats))]


def _outcomes_to_tell(loss: Gain, outcomes: int) -> int:
    """How many more outcomes would show a loss of this size to be either within the margin or real."""
    distance = max(MARGIN - max(loss.mean, 0), loss.mean)
    # The part of the error that stands for a run's shortness fades faster than the part that was observed.
    observed = max(loss.standard_error**2 - (2 * Z_ONE_SIDED / outcomes) ** 2, 0)
    needed = _FEWEST_OUTCOMES + outcomes * observed * (Z_TWO_SIDED / distance) ** 2
    return max(ceil(needed) - outcomes, 1)


def _undecided(subsets: list[PlannedSubset], missing: int) -> Plan:
    note = (
        f"There are too few outcomes to tell whether a cheaper subset loses anything: it needs about {missing:,} more."
    )
    return Plan(subsets=subsets, recommended=None, outcomes_needed=missing, note=note)


def _check(costs: Mapping[str, float], voters: Sequence[str], known: set[str]) -> None:
    faults = [Fault(("costs",), f"Voter {quote(voter)} has no price.") for voter in voters if voter not in costs]
    for voter, price in costs.items():
        if voter not in known:
            faults.append(Fault(("costs", voter), f"{quote(voter)} never sat on this panel.{suggest(voter, voters)}"))
        elif not 0 <= price <= _HIGHEST_PRICE:
            faults.append(Fault(("costs", voter), f"A price must be from 0 to 1e12; got {quote(price)}."))
        if len(faults) >= _MOST_FAULTS:
            break
    if faults:
        raise InvalidInput(faults[:_MOST_FAULTS])
