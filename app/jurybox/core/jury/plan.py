"""Plans how to make a panel cheaper, by its best fixed subsets and by the frontier of asking by price.

Subsets are chosen and weighted on half of the outcomes, and judged on the other half, whatever the rows' order.
"""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Annotated, NamedTuple, NotRequired, TypeVar

import numpy as np
from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from jurybox.core.errors import Fault, InvalidInput, quote, suggest
from jurybox.core.jury.fitting.grade_regression import graded
from jurybox.core.jury.fitting.labels import commonest_label, fixed_labels, with_labels_declared
from jurybox.core.jury.fitting.splitting import fair_part, split
from jurybox.core.jury.fitting.subset_trials import ChoiceTrials, GradeTrials, SubsetTrials
from jurybox.core.jury.fitting.subsets import Subset
from jurybox.core.jury.pricing.frontier import FrontierPoint, PricedAccuracy, frontier, priced_accuracy
from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.content_order import in_content_order
from jurybox.core.stats.credit import seat_credits
from jurybox.core.stats.gains import rmse_of
from jurybox.core.stats.intervals import Z_ONE_SIDED, Z_TWO_SIDED, Gain
from jurybox.core.stats.sampling import Design
from jurybox.core.voting.names import counted, listed
from jurybox.core.voting.validation import validate

MARGIN = 0.01
"""A subset loses nothing if, at 95% confidence, it is within this of the whole panel's accuracy, or of the scale."""

_MOST_FAULTS = 20
_FEWEST_FOR_ADVICE = 21  # held-out outcomes
_HIGHEST_PRICE = 1e12
_FEWEST_OUTCOMES = 2 * ceil(Z_ONE_SIDED**2 / MARGIN)  # what a subset that never once disagreed would need

_Trials = TypeVar("_Trials", bound=SubsetTrials)


class PlannedSubset(TypedDict):
    """Some voters, their accuracy under rule `jury` on held-out elections, and the price of asking each once."""

    size: int
    voters: list[str]
    accuracy: float
    accuracy_interval: tuple[float, float] | None
    cost: float


class PlannedGraders(TypedDict):
    """The same for grades, with the root mean squared error of the learned value."""

    size: int
    voters: list[str]
    rmse: float
    rmse_interval: tuple[float, float] | None
    cost: float


class GradePlan(TypedDict):
    """A plan for the panel's grades."""

    subsets: list[PlannedGraders]
    recommended: PlannedGraders | None
    outcomes_needed: int | None
    note: str


class PricedJudge(PricedAccuracy):
    """One judge alone, on the fair outcomes of the elections in which it had a seat. A failure counts as wrong."""

    voter: str


class SubsetPlan(TypedDict):
    """The best subset of each size, the one to use, and the fair outcomes that it would take to be sure of that."""

    subsets: list[PlannedSubset]
    recommended: PlannedSubset | None
    outcomes_needed: int | None
    note: str
    grades: NotRequired[
        Annotated[
            GradePlan,
            Field(description="The plan for grades, if any have outcomes. The other fields are about choices."),
        ]
    ]


class Plan(SubsetPlan):
    """The best subset of each size, and what asking by price achieves on each budget.

    A subset that is recommended beside `outcomes_needed` looks best so far, and is not yet shown to lose nothing.
    """

    frontier: Annotated[
        list[FrontierPoint],
        Field(description="What each budget buys, cheapest first. It is empty with too few outcomes."),
    ]
    whole_jury: Annotated[
        PricedAccuracy | None,
        Field(description="The cost and accuracy of asking every judge, on the frontier's outcomes."),
    ]
    judges: Annotated[
        list[PricedJudge], Field(description="The price and accuracy of each judge alone, the most accurate first.")
    ]


class _Recommendation(NamedTuple):
    """The subset to use, if any, how many more outcomes it takes to be sure, and a note."""

    cheapest: Subset | None
    outcomes_needed: int | None
    note: str


def plan(history: PanelRecord, costs: Mapping[str, float] | None = None) -> Plan:
    """Find a panel's best subsets, what each budget buys by asking by price, and how each judge does alone.

    Without `costs` every voter costs 1. With them, every voter that has outcomes needs a price.
    """
    subsets, choices = plan_subsets(history, costs), with_labels_declared(history.labelled())
    prices = {voter: costs[voter] if costs else 1.0 for voter in _voters_in(choices, choices.is_choice)}
    points, whole_jury = frontier(history, prices)
    subsets["note"] += _note_on_free_answer(fair_part(choices), points)
    if conflicts := int(history.elections.is_conflict.sum()):
        subsets["note"] += (
            f" These accuracies are of the settled items, and leave out {counted(conflicts, 'conflict')}."
        )
    return Plan(**subsets, frontier=points, whole_jury=whole_jury, judges=_single_judges(fair_part(choices), prices))


def plan_subsets(history: PanelRecord, costs: Mapping[str, float] | None = None) -> SubsetPlan:
    """Find the best subset of the judges at each size, and the cheapest subset that loses nothing."""
    choices, grades = in_content_order(with_labels_declared(history.labelled())), in_content_order(graded(history))
    choosers, graders = _voters_in(choices, choices.is_choice), _voters_in(grades, grades.grades.seat)
    voters = sorted({*choosers, *graders})
    if costs is not None:
        _check_prices(costs, voters, known=set(_voters_in(history, np.ones_like(history.is_choice))))
    prices = costs or dict.fromkeys(voters, 1.0)
    found = _plan_choices(choices, choosers, prices)
    if len(grades):
        found["grades"] = _plan_grades(grades, graders, prices)
        if not len(choices):
            found["outcomes_needed"], found["note"] = (
                None,
                "Only this panel's grades have outcomes, so its plan is under `grades`.",
            )
    return found


def read_prices(data: object) -> dict[str, float]:
    """Return each voter's price from a mapping whose numbers may be written as text, or raise InvalidInput."""
    return validate(TypeAdapter(dict[str, float]), data)


def _note_on_free_answer(record: PanelRecord, points: Sequence[FrontierPoint]) -> str:
    """Return a sentence on the budgets that are no more accurate than always giving the commonest label, if any."""
    if not points or not (labels := fixed_labels(record)):
        return ""
    label, credits = commonest_label(record, labels)
    accuracy = Design.of(record).mean(credits) or 0.0
    if not (budgets := [f"{point['budget']:g}" for point in points if point["accuracy"] <= accuracy]):
        return ""
    which = "any budget" if len(budgets) == len(points) else f"a budget of {' or '.join(budgets)}"
    return (
        f" Always giving {quote(label)} costs nothing and is right {accuracy:.1%} of the time, which is at least as "
        f"often as asking by price on {which}."
    )


def _single_judges(record: PanelRecord, prices: Mapping[str, float]) -> list[PricedJudge]:
    """Return the price and accuracy of each judge that made a choice in a record, the most accurate first."""
    design, credits, voters = Design.of(record), seat_credits(record), record.seats.voter
    seats_of = np.split(
        np.argsort(voters, kind="stable"), np.bincount(voters, minlength=len(record.names.voters)).cumsum()
    )
    judges = [
        PricedJudge(voter=voter, **priced_accuracy(prices[voter], design[record.seat_election[seats]], credits[seats]))
        for voter, seats in zip(record.names.voters, seats_of, strict=False)
        if record.is_choice[seats].any()
    ]
    return sorted(judges, key=lambda judge: (-judge["accuracy"], judge["cost"]))


def _plan_choices(record: PanelRecord, whole: Subset, costs: Mapping[str, float]) -> SubsetPlan:
    """Plan the panel for its labelled choices, by accuracy. `whole` is all of its voters."""
    trials = _start_trials(ChoiceTrials, record, whole, costs)
    cheapest, needed, note = _recommend(trials, record, "one point of the whole panel's accuracy")
    if trials is None:
        return SubsetPlan(subsets=[], recommended=None, outcomes_needed=needed, note=note)
    if cheapest not in (None, whole) and (label := trials.unbeaten_label()) is not None:
        note += (
            f" But even the whole panel adds no clear accuracy to always giving {quote(label)}. The "
            "judges' value is that they show which decisions are safe, and with fewer judges, "
            "`max_error` may decide fewer elections."
        )

    def describe(subset: Subset) -> PlannedSubset:
        """Return a subset's held-out accuracy and its cost."""
        accuracy, interval = trials.design.rate(trials.scores(subset))
        return PlannedSubset(
            size=len(subset),
            voters=list(subset),
            accuracy=accuracy or 0.0,
            accuracy_interval=interval,
            cost=trials.cost(subset),
        )

    subsets, recommended = list(map(describe, trials.best_by_size())), describe(cheapest) if cheapest else None
    return SubsetPlan(subsets=subsets, recommended=recommended, outcomes_needed=needed, note=note)


def _plan_grades(record: PanelRecord, whole: Subset, costs: Mapping[str, float]) -> GradePlan:
    """Plan the panel for its labelled grades, by root mean squared error. `whole` is all of its voters."""
    trials = _start_trials(GradeTrials, record, whole, costs)
    cheapest, needed, note = _recommend(trials, record, "1% of the scale in root mean squared error")
    if trials is None:
        return GradePlan(subsets=[], recommended=None, outcomes_needed=needed, note=note)

    def describe(subset: Subset) -> PlannedGraders:
        """Return a subset's held-out error and its cost."""
        rmse, interval = rmse_of(trials.design, trials.scores(subset))
        cost = trials.cost(subset)
        return PlannedGraders(size=len(subset), voters=list(subset), rmse=rmse, rmse_interval=interval, cost=cost)

    subsets, recommended = list(map(describe, trials.best_by_size())), describe(cheapest) if cheapest else None
    return GradePlan(subsets=subsets, recommended=recommended, outcomes_needed=needed, note=note)


def _start_trials(
    kind: Callable[[PanelRecord, PanelRecord, Subset, Mapping[str, float]], _Trials],
    record: PanelRecord,
    whole: Subset,
    costs: Mapping[str, float],
) -> _Trials | None:
    """Split a record in half, and return trials that fit on one half and score on the other's fair outcomes.

    It is None where that half has no fair outcome.
    """
    (first, second), spare = split(record, 2)
    judging = fair_part(record.take(second))
    return kind(record.take(np.concatenate([first, spare])), judging, whole, costs) if len(judging) else None


def _recommend(trials: SubsetTrials | None, record: PanelRecord, margin: str) -> _Recommendation:
    """Test ever cheaper subsets until one may lose more than the margin, and recommend the last that passed.

    Where none passed, the cheapest subset that did as well as the whole panel is recommended, as unproved.
    """
    fair = int(record.elections.fair.sum())
    if trials is None:
        return _too_few_outcomes(max(_FEWEST_OUTCOMES - fair, 1))
    cheapest, loss = trials.whole, None
    for subset in trials.bargains():
        loss = trials.loss(subset)
        if loss.mean + Z_ONE_SIDED * loss.standard_error > MARGIN:
            break
        cheapest = subset
    if cheapest != trials.whole:
        return _Recommendation(cheapest, None, f"At 95% confidence, the recommended voters lose at most {margin}.")
    rivals = (subset for subset in trials.best_by_size() if trials.cost(subset) < trials.cost(trials.whole))
    level = [subset for subset in rivals if trials.loss(subset).mean <= 0]
    if level and len(trials.design) >= _FEWEST_FOR_ADVICE:
        return _unproved(trials, min(level, key=trials.cost), fair, margin)
    if loss is None or loss.is_clear:
        return _Recommendation(cheapest, None, "No cheaper subset does as well as the whole panel.")
    return _too_few_outcomes(_outcomes_to_tell(loss, fair))


def _unproved(trials: SubsetTrials, subset: Subset, outcomes: int, margin: str) -> _Recommendation:
    """Recommend a subset that did as well as the whole panel on the held-out outcomes, and say what is unsure."""
    loss = trials.loss(subset)
    worst, missing = loss.mean + Z_ONE_SIDED * loss.standard_error, _outcomes_to_tell(loss, outcomes)
    how = "better than" if loss.mean else "as well as"
    note = (
        f"In a test on half of the outcomes ({len(trials.design):,}), {listed(subset)} did {how} the whole panel. The "
        f"cost of a decision was {trials.cost(subset):g}, against {trials.cost(trials.whole):g} for the whole panel. "
        "This subset may have been lucky, as it is the best of many. It could really be less accurate than the whole "
        f"panel, by up to {100 * max(worst, MARGIN):.1f} percentage points. "
        f"You would need about {missing:,} more outcomes to show that it loses at most {margin}."
    )
    return _Recommendation(subset, missing, note)


def _voters_in(record: PanelRecord, seats: Flags | Indices) -> Subset:
    """Return the names of the voters of these seats, sorted."""
    return tuple(record.names.voters[voter] for voter in np.unique(record.seats.voter[seats]))


def _outcomes_to_tell(loss: Gain, outcomes: int) -> int:
    """Estimate how many more outcomes would show a loss of this size to be either within the margin or real."""
    distance = max(MARGIN - loss.mean, loss.mean)
    # The part of the error that stands for a run's shortness fades faster than the part that was observed.
    observed = max(loss.standard_error**2 - (2 * Z_ONE_SIDED / outcomes) ** 2, 0)
    needed = _FEWEST_OUTCOMES + outcomes * observed * (Z_TWO_SIDED / distance) ** 2
    return max(ceil(needed) - outcomes, 1)


def _too_few_outcomes(missing: int) -> _Recommendation:
    """Return a recommendation of no subset, which says how many more outcomes are needed."""
    note = (
        "There are too few outcomes to tell whether any judge can be removed from the panel. "
        f"Label about {counted(missing, 'more item')}."
    )
    return _Recommendation(None, missing, note)


def _check_prices(costs: Mapping[str, float], voters: Sequence[str], known: set[str]) -> None:
    """Raise InvalidInput for a voter with no price, a price out of range, or a price for one who never sat on the
    panel.
    """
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
