"""Builds the section on what accuracy each budget buys, beside each single judge."""

from collections.abc import Iterator, Sequence

from jurybox.core.jury.plan import Plan
from jurybox.core.jury.pricing.frontier import FrontierPoint, PricedAccuracy
from jurybox.core.jury.pricing.search import FEWEST_REPLAYS, MOST_JUDGES
from jurybox.core.voting.names import listed
from jurybox.view.elements import DECIMAL, PERCENT, Block, Column, Section, Sentences, Table, Text, Unit, names, numbers
from jurybox.view.parts import ReportParts
from jurybox.view.scatter import Point, Scatter

_HEADING = "Accuracy against cost"
_COST = Unit(",.4g")
_MOST_JUDGES_LISTED = 50
_NO_FRONTIER = (
    "Asking by price could not be measured. It needs votes that are choices, at most "
    f"{MOST_JUDGES} regular judges, and more than {FEWEST_REPLAYS} fair outcomes of elections "
    "that asked all of those judges."
)


def accuracy_against_cost(parts: ReportParts) -> Iterator[Section]:
    """Yield the chart and tables of a plan. With no plan the section is empty, so that a page can ask for prices."""
    if not (plan := parts.plan):
        yield Section("costs", _HEADING)
        return
    judges = plan["judges"][:_MOST_JUDGES_LISTED]
    blocks: list[Block] = [Sentences(list(_findings(plan)))]
    if whole := plan["whole_jury"]:
        curve = [_point(f"A budget of {point['budget']:g}", point) for point in plan["frontier"]]
        singles = [_point(judge["voter"], judge) for judge in judges]
        titles = "Mean cost of a decision", "Accuracy", "Asking by price"
        blocks[:0] = [Scatter(*titles, curve, "One judge alone", singles, _point("Everyone", whole))]
        blocks.append(_budgets(plan["frontier"]))
    if judges:
        columns = [
            Column("Price", numbers(judges, "cost", _COST)),
            Column("Accuracy", numbers(judges, "accuracy", PERCENT)),
        ]
        blocks.append(
            Section("", "Each judge alone", [Table(names("Judge", (each["voter"] for each in judges)), columns)])
        )
    caption = (
        "jurybox can ask the judges one by one, and stop once the answer is clear. Each cost is for one decision, at "
        "your prices. The costs leave out audits, which are occasional decisions that ask every judge as a check. "
        "Audits use up to a tenth of a budget. Accuracy is measured on items that jurybox did not learn from."
    )
    yield Section("costs", _HEADING, blocks, caption)


def _findings(plan: Plan) -> Iterator[str]:
    """Yield sentences that set asking by price beside everyone and the best judge, and name the recommended subset."""
    if whole := plan["whole_jury"]:
        best, point = plan["judges"][0], plan["frontier"][-1]
        yield f"Asking everyone is right {_for_its_cost(whole)}."
        yield f"The best single judge, {best['voter']}, is right {_for_its_cost(best)}."
        yield f"Asking by price with `close: when_likely` and no `budget` is right about {_for_its_cost(point)}."
    else:
        yield _NO_FRONTIER
    subset = plan["recommended"]
    advice = f"If you prefer a fixed set of judges, use {listed(subset['voters'])}. " if subset else ""
    yield advice + plan["note"]


def _budgets(points: Sequence[FrontierPoint]) -> Table:
    """Return the table with a row for each budget."""
    columns = [
        Column("Accuracy", numbers(points, "accuracy", PERCENT)),
        Column("Mean cost", numbers(points, "cost", _COST)),
        Column("Calls", numbers(points, "calls", DECIMAL), is_minor=True),
        Column("Asked first", [Text(point["order"][0]) for point in points], is_minor=True),
    ]
    return Table(names("Budget", (f"{point['budget']:g}" for point in points)), columns)


def _point(name: str, measured: PricedAccuracy) -> Point:
    """Return a named point for the chart of accuracy against cost, with the accuracy's interval."""
    return Point(name, measured["cost"], measured["accuracy"], measured["accuracy_interval"])


def _for_its_cost(measured: PricedAccuracy) -> str:
    """Write an accuracy with its cost, such as "92.0% of the time, at a cost of 0.88"."""
    return f"{PERCENT.write(measured['accuracy'])} of the time, at a cost of {_COST.write(measured['cost'])}"
