"""Whether the jury keeps up with plurality and the best judge when it has few outcomes.

Each cell is the jury's mean margin over the better of the two, in points of accuracy, with its standard error over
random histories. The best judge is the one that was right most often in the history. The panels are simulated. With
--data they are the data sets instead, each whole and cut to four random judges.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev

import jurybox
from bench import simulated
from bench.rows import CHOICES, accuracy, credit, decide, labelled, request_for
from bench.run import Row, Run
from bench.simulated import Juror


def jurors(*accuracies: float, family: str | None = None) -> list[Juror]:
    """Return one simulated judge for each accuracy."""
    return [Juror(f"{family or 'judge'}-{number}", each, family) for number, each in enumerate(accuracies)]


def simulated_panels(size: int) -> Iterator[tuple[str, list[Row]]]:
    """Yield the name and the rows of each kind of simulated panel."""
    random = Random(0)

    def panel(members: Sequence[Juror], candidates: Sequence[str] = "AB", size: int = size) -> list[Row]:
        return simulated.choices(size, *members, candidates=candidates, correlation=0.3, seed=random.getrandbits(32))

    def five_at_a_time(rows: list[Row]) -> list[Row]:
        return [with_judges(row, random.sample(list(row["votes"]), 5)) for row in rows]

    def four_hedging(row: Row) -> Row:
        hedged = {"A": {"A": 0.65, "B": 0.35}, "B": {"A": 0.35, "B": 0.65}}
        return row | {"votes": row["votes"] | {judge: hedged[vote] for judge, vote in list(row["votes"].items())[:4]}}

    graded = jurors(0.8, 0.75, 0.7, 0.65, 0.6)
    yield "Three equals", panel(jurors(*[0.75] * 3))
    yield "Nine equals", panel(jurors(*[0.65] * 9))
    yield "Twenty-five equals", panel(jurors(*[0.65] * 25))
    yield "Five, graded", panel(graded)
    yield "One expert among six", panel(jurors(0.9, *[0.6] * 6))
    yield "One expert against four clones", panel(jurors(0.85) + jurors(*[0.65] * 4, family="clone"), "ABCD")
    yield "Four equals and an adversary", panel(jurors(*[0.75] * 4, 0.15))
    yield "An expert that fails half its seats", panel([Juror("expert", 0.92, failure_rate=0.5), *graded], "ABCD")
    yield "Five equals, four of whom hedge", list(map(four_hedging, panel(jurors(*[0.72] * 5))))
    yield "A crowd of 100 equals, five at a time", five_at_a_time(panel(jurors(*[0.72] * 100)))
    yield "A crowd of 100, a third guessing", five_at_a_time(panel(jurors(*[0.85] * 67, *[0.5] * 33)))
    slates = [[f"{count}/{at}" for at in range(count)] for count in (2, 3, 5, 10)]
    yield "Two to ten candidates, by turns", [row for slate in slates for row in panel(graded, slate, size // 4)]


def with_judges(row: Row, judges: Iterable[str]) -> Row:
    """Return the row with only these judges' votes."""
    kinds = row.keys() & {"votes", "swapped"}
    return row | {kind: {judge: row[kind][judge] for judge in judges if judge in row[kind]} for kind in kinds}


def plurality_credit(row: Row) -> float:
    """Return the credit that a plurality of the row's votes earns."""
    return credit(jurybox.tally(request_for(row, "plurality")), row)


def accuracies(rows: list[Row], outcomes: int, seats: int | None, random: Random) -> tuple[float, float, float]:
    """Return the accuracy on unseen rows of the jury, of plurality and of the best judge, for one random history.

    With `seats`, only so many random judges vote.
    """
    drawn = random.sample(rows, min(len(rows), outcomes + 2_000))
    if seats:
        judges = random.sample(sorted({judge for row in drawn for judge in row["votes"]}), seats)
        drawn = [row for row in (with_judges(row, judges) for row in drawn) if any(row["votes"].values())]
    history, unseen, credits = drawn[:outcomes], drawn[outcomes:], Counter()
    for row in history:
        credits.update({judge: plurality_credit(with_judges(row, [judge])) for judge in row["votes"]})
    ((best, _),) = credits.most_common(1)
    alone = sum(plurality_credit(with_judges(row, [best])) for row in unseen if best in row["votes"]) / len(unseen)
    return accuracy(decide(unseen, jurybox.Panel(history).fit()), unseen), fmean(map(plurality_credit, unseen)), alone


def margin(rows: list[Row], outcomes: int, seats: int | None, draws: int) -> str:
    """Format the jury's mean lead over the better of plurality and the best judge, with its standard error."""
    jury, *baselines = zip(*(accuracies(rows, outcomes, seats, Random(seed)) for seed in range(draws)), strict=True)
    gains = [100 * (ours - theirs) for ours, theirs in zip(jury, max(baselines, key=fmean), strict=True)]
    return f"{fmean(gains):+.1f} ± {stdev(gains) / sqrt(draws):.1f}"


def measure(run: Run) -> None:
    histories, draws = run.size(((30, 100, 300), 10), tiny=((30,), 2))
    panels = [] if run.data else [(*panel, None) for panel in simulated_panels(run.size(8_000, tiny=140))]
    for name, rows in run.data_sets(*CHOICES, simulate=simulated.choices).items() if run.data else ():
        panels.append((f"`{name}`", labelled(rows), None))
        # Four judges of a crowd would seldom meet.
        if len({judge for row in rows for judge in row["votes"]}) < 2 * len(rows[0]["votes"]):
            panels.append((f"`{name}`, four judges", labelled(rows), 4))
    run.table("Panel", *(f"{outcomes} outcomes" for outcomes in histories))
    for name, rows, seats in panels:
        run.row(name, *(margin(rows, size, seats, draws) if size < len(rows) - 100 else "" for size in histories))
