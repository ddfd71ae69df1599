"""Whether `jury` keeps up with the better of plurality and the best judge: the figures of docs/accuracy.md.

python -m bench.jury_quality simulated          simulated panels of many kinds
python -m bench.jury_quality resampled FILE...  random short histories of recorded votes, and of four of their judges

Each cell is the mean margin over random histories, in points of accuracy, with its standard error. The best judge is
the one that was right most often in the history.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import typer

from jurybox.core.jury.simulation import Juror
from jurybox.core.record.observation import Observation
from tests.core.jury.panels import accuracy, fit, plurality_accuracy, recorded, share_of, simulated

app = typer.Typer(help=__doc__)

HISTORIES = (30, 100, 300)
UNSEEN = 2_000
POPULATION = 8_000


def jurors(*accuracies: float, family: str | None = None) -> list[Juror]:
    return [Juror(f"{family or 'judge'}-{number}", each, family) for number, each in enumerate(accuracies)]


def kinds() -> Iterator[tuple[str, list[Observation]]]:
    random = Random(0)

    def panel(members: Sequence[Juror], candidates: Sequence[str] = "AB", size: int = POPULATION) -> list[Observation]:
        return simulated(size, members, candidates=candidates, correlation=0.3, seed=random.getrandbits(32))

    def sparse(records: list[Observation], seats: int) -> list[Observation]:
        return [replace(record, votes=tuple(random.sample(record.votes, seats))) for record in records]

    def hedged(record: Observation, voters: int) -> Observation:
        """The first voters give their choice, of two, a probability of 0.65."""
        stated = [v._replace(distribution=(0.35, 0.65) if share_of(v, 1) else (0.65, 0.35)) for v in record.votes]
        return replace(record, votes=(*stated[:voters], *record.votes[voters:]))

    graded = jurors(0.8, 0.75, 0.7, 0.65, 0.6)
    yield "Three equals", panel(jurors(*[0.75] * 3))
    yield "Nine equals", panel(jurors(*[0.65] * 9))
    yield "Twenty-five equals", panel(jurors(*[0.65] * 25))
    yield "Five, graded", panel(graded)
    yield "One expert among six", panel(jurors(0.9, *[0.6] * 6))
    yield "One expert against four clones", panel(jurors(0.85) + jurors(*[0.65] * 4, family="clone"), "ABCD")
    yield "Four equals and an adversary", panel(jurors(*[0.75] * 4, 0.15))
    yield "An expert that fails half its seats", panel([Juror("expert", 0.92, failure_rate=0.5), *graded], "ABCD")
    yield "Five equals, four of whom hedge", [hedged(record, 4) for record in panel(jurors(*[0.72] * 5))]
    yield "A crowd of 100 equals, five at a time", sparse(panel(jurors(*[0.72] * 100)), 5)
    yield "A crowd of 100, a third guessing", sparse(panel(jurors(*[0.85] * 67, *[0.5] * 33)), 5)
    yield (
        "Two to ten candidates, by turns",
        [record for size in (2, 3, 5, 10) for record in panel(graded, [f"{size}/{at}" for at in range(size)], 2_000)],
    )


def print_margins(panels: Iterable[tuple[str, list[Observation], int | None]], draws: int) -> None:
    print(f"| Panel | {' | '.join(f'{outcomes} outcomes' for outcomes in HISTORIES)} |\n|---|---|---|---|")
    for name, records, seats in panels:
        cells = [margin(records, size, seats, draws) if size < len(records) - 100 else "" for size in HISTORIES]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def margin(records: list[Observation], outcomes: int, seats: int | None, draws: int) -> str:
    jury, *baselines = zip(*(trial(records, outcomes, seats, Random(seed)) for seed in range(draws)), strict=True)
    gains = [100 * (ours - theirs) for ours, theirs in zip(jury, max(baselines, key=fmean), strict=True)]
    return f"{fmean(gains):+.1f} ± {stdev(gains) / sqrt(draws):.1f}"


def trial(records: list[Observation], outcomes: int, seats: int | None, random: Random) -> tuple[float, float, float]:
    """The accuracy of the jury, of plurality and of the best judge."""
    drawn = random.sample(records, min(len(records), outcomes + UNSEEN))
    if seats:
        panel = random.sample(sorted(right_answers(drawn)), seats)
        drawn = labelled(replace(each, votes=tuple(v for v in each.votes if v.voter in panel)) for each in drawn)
    history, unseen = drawn[:outcomes], drawn[outcomes:]
    ((best, _),) = right_answers(history).most_common(1)
    plurality = plurality_accuracy(unseen)
    return accuracy(fit(history), unseen), plurality, right_answers(unseen)[best] / len(unseen)


def labelled(records: Iterable[Observation]) -> list[Observation]:
    return [each for each in records if each.truth is not None and any(vote.shares for vote in each.votes)]


def right_answers(records: Iterable[Observation]) -> Counter[str]:
    right: Counter[str] = Counter()
    for record in records:
        for vote in record.votes:
            right[vote.voter] += share_of(vote, record.truth)
    return right


@app.command("simulated")
def simulated_panels(draws: int = 10) -> None:
    print_margins(((name, records, None) for name, records in kinds()), draws)


@app.command()
def resampled(files: list[Path], draws: int = 10) -> None:
    def panels() -> Iterator[tuple[str, list[Observation], int | None]]:
        for path in files:
            records = labelled(recorded(path))
            yield f"`{path.stem}`", records, None
            if len(right_answers(records)) < 2 * len(records[0].votes):  # Four of a crowd would seldom meet.
                yield f"`{path.stem}`, four judges", records, 4

    print_margins(panels(), draws)


if __name__ == "__main__":
    app()
