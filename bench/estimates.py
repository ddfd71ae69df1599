"""How often intervals hold, and how wide they are: the figures of docs/accuracy.md.

python -m bench.estimates shares DATA    draws of outcomes from each file in DATA/verdicts and DATA/grades
python -m bench.estimates ratings DATA   DATA/pairs/arena_3.jsonl, and a simulation with several battles on a prompt
python -m bench.estimates speed VOTES    `jurybox report` against `jurybox bench run` of release 0.1.0. Needs git.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import typer

from bench.release import released_source
from jurybox.core.estimates import Quantity, leaderboard
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.estimates.quantities import Bounds, ItemValues, values_of
from jurybox.core.formats.recorded import File, ReadOptions
from jurybox.core.record.arrays import Flags, Floats
from jurybox.core.record.building import record_of
from jurybox.core.record.observation import Observation, Vote
from jurybox.core.record.panel_record import NO_OUTCOME, NONE, PanelRecord
from jurybox.core.stats.intervals import student, wilson
from jurybox.library.history import read_history
from tests.support.needs import ROOT

app = typer.Typer(help=__doc__)

SIZES = (50, 100, 300)


class Trial(NamedTuple):
    """Every election of the record is an item with an outcome."""

    name: str
    record: PanelRecord
    quantity: Quantity
    values: ItemValues

    def narrowed(self, kept: Flags) -> Self:
        values = self.values._replace(**{name: getattr(self.values, name)[kept] for name in ItemValues._fields[:-1]})
        return self._replace(record=self.record.take(kept), values=values)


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
        name=f"{base.name}, judges shuffled", values=base.values._replace(vote=random.permutation(base.values.vote))
    )


def made_rare(base: Trial, random: np.random.Generator) -> Trial:
    """Passes are dropped until they are 2% of the items."""
    passes = base.values.outcome == 1
    kept = random.permutation(np.flatnonzero(passes))[: round((~passes).sum() / 49)]
    return trial(f"{base.name} at 2%", base.record.take(np.union1d(kept, np.flatnonzero(~passes))), base.quantity)


def keeping_outcomes(record: PanelRecord, drawn: Flags) -> PanelRecord:
    truth = np.where(drawn, record.elections.truth, NO_OUTCOME)
    true_grade = np.where(drawn, record.elections.true_grade, np.nan)
    return replace(record, elections=record.elections._replace(truth=truth, true_grade=true_grade))


def own_width(outcomes: Floats, bounds: Bounds) -> float:
    """Of the textbook interval on these outcomes alone. It takes no account of groups, which ours must."""
    if bounds.is_share:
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
        width, own = width + high - low, own + own_width(outcome[drawn], each.values.bounds)
    return held / draws, width / own


def difference(each: Trial, size: int, draws: int, random: np.random.Generator) -> float:
    """The same for two systems' difference: each draw is from another pair, with half of the outcomes for each."""
    pairs = list(combinations(np.unique(each.record.elections.system), 2))
    of_pair = cache(lambda at: each.narrowed(np.isin(each.record.elections.system, pairs[at])))
    held = 0
    for at in random.integers(len(pairs), size=draws):
        pair = of_pair(at)
        base, other = (np.flatnonzero(pair.record.elections.system == system) for system in pairs[at])
        chosen = np.concatenate([random.permutation(items)[: size // 2] for items in (base, other)])
        record = keeping_outcomes(pair.record, np.isin(np.arange(len(pair.record)), chosen))
        versus = record.names.systems[pairs[at][0]]
        rows = Estimator(record, pair.quantity, pair.values).estimate(versus)["systems"]
        low, high = next(row["difference_interval"] for row in rows if row["system"] != versus) or (np.nan, np.nan)
        held += low <= pair.values.outcome[other].mean() - pair.values.outcome[base].mean() <= high
    return held / draws


@app.command()
def shares(data: Path, draws: int = 500, seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    least, widest = 1.0, 0.0
    print(f"| Outcomes drawn from | {' | '.join(f'Held with {size}' for size in SIZES)} | Width at 100 |")
    print("|---" + "|--:" * (len(SIZES) + 1) + "|")
    for base, is_first in trials(data):
        variants = [base, *([made_rare(base, random)] if base.quantity.label else [])]
        for each in variants + [with_noise(each, random) for each in variants if is_first]:
            held, widths = zip(*(overall(each, size, draws, random) for size in SIZES), strict=True)
            least, widest = min(least, *held), max(widest, widths[1])
            print(f"| {each.name} |", *(f"{rate:.1%} |" for rate in held), f"{widths[1]:.3f} |", flush=True)
        for each in (base, with_noise(base, random)) if is_first and base.record.names.systems else ():
            held = tuple(difference(each, size, draws, random) for size in SIZES)
            least = min(least, *held)
            print(f"| {each.name}, differences |", *(f"{rate:.1%} |" for rate in held), "|", flush=True)
    print(f"\nEvery interval held at least {least:.1%} of the time. The widest was {widest:.3f} of the outcomes' own.")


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


@app.command()
def speed(votes: Path, rounds: int = 3) -> None:
    with released_source() as release:
        commands = {"0.1.0's `bench run`": (release, "bench", "run"), "`report`": (ROOT, "report")}
        taken = [[run_jurybox(*command, str(votes)) for command in commands.values()] for _ in range(rounds)]
    print("| Command | Seconds | Of CPU |\n|---|--:|--:|")
    for name, (wall, cpu) in zip(commands, np.median(taken, axis=0), strict=True):
        print(f"| {name} | {wall:.1f} | {cpu:.1f} |")


def run_jurybox(source: Path, *arguments: str) -> tuple[float, float]:
    """Its seconds, and its seconds of CPU."""
    command = ["env", f"PYTHONPATH={source / 'app'}", sys.executable, "-m", "jurybox", *arguments]
    before = os.times()
    subprocess.run(command, check=True, capture_output=True)
    spent = os.times_result(np.subtract(os.times(), before))
    return spent.elapsed, spent.children_user + spent.children_system


if __name__ == "__main__":
    app()
