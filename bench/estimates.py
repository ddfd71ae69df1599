"""How often intervals hold, and how wide they are: the figures of docs/estimates.md.

python -m bench.estimates shares DATA    draws of outcomes from each file in DATA/verdicts and DATA/grades
python -m bench.estimates ratings DATA   DATA/pairs/arena_3.jsonl, and a simulation with several battles on a prompt
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from jurybox.core.estimates import Quantity, leaderboard
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.estimates.quantities import Values, values_of
from jurybox.core.formats.recorded import File, ReadOptions
from jurybox.core.record.arrays import Flags
from jurybox.core.record.building import record_of
from jurybox.core.record.observation import Observation, Vote
from jurybox.core.record.panel_record import NO_OUTCOME, NONE, PanelRecord
from jurybox.core.stats.intervals import student, wilson
from jurybox.library.history import read_history

app = typer.Typer(help=__doc__)

SIZES = (50, 100, 300)


class Trial(NamedTuple):
    """Every election of the record is an item with an outcome."""

    name: str
    record: PanelRecord
    quantity: Quantity
    values: Values


def read(path: Path) -> PanelRecord:
    return read_history([File(path.name, path.read_bytes())], ReadOptions()).record


def trial(name: str, record: PanelRecord, quantity: Quantity) -> Trial:
    record = record.take(values_of(record, quantity).is_item & record.has_outcome)
    return Trial(name, record, quantity, values_of(record, quantity))


def trials(data: Path) -> Iterator[tuple[Trial, bool]]:
    """Each with whether it is its file's first."""
    for path in sorted((data / "verdicts").glob("*.jsonl")):
        yield trial(path.stem, read(path), Quantity("pass")), True
    for path in sorted((data / "grades").glob("*.jsonl")):
        record = read(path)
        for at, criterion in enumerate(record.names.criteria):
            yield trial(f"{path.stem} {criterion}", record, Quantity(criterion=criterion)), at == 0
        first = record.names.criteria[0]
        yield trial(f"{path.stem} {first} ≥ 4", record, Quantity(criterion=first, at_least=4)), False


def with_noise(base: Trial, random: np.random.Generator) -> Trial:
    return base._replace(
        name="  judges shuffled", values=base.values._replace(vote=random.permutation(base.values.vote))
    )


def made_rare(base: Trial, random: np.random.Generator) -> Trial:
    """Passes are dropped until they are 2% of the items."""
    passes = base.values.outcome == 1
    kept = random.permutation(np.flatnonzero(passes))[: round((~passes).sum() / 49)]
    return trial("  at a rate of 2%", base.record.take(np.union1d(kept, np.flatnonzero(~passes))), base.quantity)


def keeping_outcomes(record: PanelRecord, drawn: Flags) -> PanelRecord:
    truth = np.where(drawn, record.elections.truth, NO_OUTCOME)
    true_grade = np.where(drawn, record.elections.true_grade, np.nan)
    return replace(record, elections=record.elections._replace(truth=truth, true_grade=true_grade))


def own_width(outcomes: np.ndarray, values: Values) -> float:
    """Of the textbook interval on these outcomes alone, which takes no account of groups."""
    if values.bounds.step == values.bounds.high - values.bounds.low:
        return float(np.ptp(wilson(outcomes.sum(), len(outcomes)) or ()))
    return float(2 * student(len(outcomes) - 1) * outcomes.std(ddof=1) / np.sqrt(len(outcomes)))


def overall(each: Trial, size: int, draws: int, random: np.random.Generator) -> tuple[float, float]:
    """How often the interval holds the whole file's value, and its mean width over the outcomes' own."""
    count, outcome = len(each.record), each.values.outcome
    record = replace(each.record, elections=each.record.elections._replace(system=np.full(count, NONE)))
    held = width = own = 0.0
    for _ in range(draws):
        drawn = random.permutation(count) < size
        found = Estimator(keeping_outcomes(record, drawn), each.quantity, each.values).estimate()
        low, high = found["overall"]["interval"] or (np.nan, np.nan)
        held += low <= outcome.mean() <= high
        width, own = width + high - low, own + own_width(outcome[drawn], each.values)
    return held / draws, width / own


def difference(each: Trial, size: int, draws: int, random: np.random.Generator) -> float:
    """The same for the first two systems' difference, where the outcomes are drawn from both."""
    each = trial(each.name, each.record.take(np.isin(each.record.elections.system, (0, 1))), each.quantity)
    system, outcome, held = each.record.elections.system, each.values.outcome, []
    whole = outcome[system == 1].mean() - outcome[system == 0].mean()
    for _ in range(draws):
        record = keeping_outcomes(each.record, random.permutation(len(system)) < size)
        found = Estimator(record, each.quantity, each.values).estimate(record.names.systems[0])
        if interval := found["systems"][1]["difference_interval"]:
            held.append(interval[0] <= whole <= interval[1])
    return float(np.mean(held))


@app.command()
def shares(data: Path, draws: int = 500) -> None:
    random = np.random.default_rng(0)
    print(f"{'':34}held with {SIZES}; width at 100")
    for base, is_first in trials(data):
        variants = [base, with_noise(base, random)] if is_first else [base]
        for each in variants + ([made_rare(base, random)] if base.quantity.label else []):
            found = [overall(each, size, draws, random) for size in SIZES]
            print(f"{each.name:34}", *(f"{held:.1%}" for held, _ in found), f"{found[1][1]:.2f}", sep="  ")
        if is_first and base.record.names.systems:
            print(f"{'  difference':34}", *(f"{difference(base, size, draws, random):.1%}" for size in SIZES), sep="  ")


def simulated_battles(ratings: np.ndarray, prompts: int, repeats: int, random: np.random.Generator) -> PanelRecord:
    """A prompt's battles are between one pair, and most repeat the result of its first."""
    battles = []
    for prompt in range(prompts):
        a, b = random.choice(len(ratings), 2, replace=False)
        losses = random.random(repeats) > 1 / (1 + 10 ** ((ratings[b] - ratings[a]) / 400))
        for lost in np.where(random.random(repeats) < 0.8, losses[0], losses):
            votes = (Vote("judge", shares=((int(lost), 1.0),)),)
            battles.append(Observation(("A", "B"), votes, authors=(str(a), str(b)), group=str(prompt)))
    return record_of(battles)


@app.command()
def ratings(data: Path, runs: int = 300) -> None:
    board = leaderboard(read(data / "pairs" / "arena_3.jsonl"))["systems"]
    by_outcomes = {row["system"]: row["by_outcomes"]["rating"] for row in board if row["by_outcomes"]}
    print("arena_3 by outcomes:", {name: round(by_outcomes[name]) for name in ("gpt-4", "claude-v1", "llama-13b")})
    random, truth = np.random.default_rng(0), np.linspace(1150, 850, 6)
    for prompts in (60, 200):
        rows = [
            row for _ in range(runs) for row in leaderboard(simulated_battles(truth, prompts, 5, random))["systems"]
        ]
        held = np.mean([row["interval"][0] <= truth[int(row["system"])] <= row["interval"][1] for row in rows])
        ranks = np.mean([row["rank_interval"][0] <= int(row["system"]) + 1 <= row["rank_interval"][1] for row in rows])
        print(f"{prompts} prompts of 5 battles: ratings held {held:.1%}, and ranks {ranks:.1%}")


if __name__ == "__main__":
    app()
