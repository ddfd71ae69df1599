"""How long an analysis takes on small, large and hard profiles, and what it skips. Run: python bench/analysis.py"""

import random
import time
from collections.abc import Callable
from typing import Any

from jurybox.core.voting import tally
from jurybox.core.voting.analysis import analyse

Ballot = dict[str, Any]
rng = random.Random(0)


def ranking(names: list[str]) -> Ballot:
    return {"ranking": rng.sample(names, len(names))}


def top_five(names: list[str]) -> Ballot:
    return {"ranking": rng.sample(names, 5)}


def choice(names: list[str]) -> Ballot:
    return {"choice": rng.choice(names)}


def scores(names: list[str]) -> Ballot:
    return {"scores": {name: rng.randrange(11) for name in names}}


def distribution(names: list[str]) -> Ballot:
    odds = [rng.random() for _ in names]
    return {"distribution": {name: share / sum(odds) for name, share in zip(names, odds, strict=True)}}


def comparisons(names: list[str]) -> Ballot:
    pairs = (rng.sample(names, 2) for _ in range(10))
    return {"comparisons": [{"first": first, "second": second, "winner": first} for first, second in pairs]}


def extreme_weights(names: list[str]) -> Ballot:
    return ranking(names) | {"weight": rng.random() * 10.0 ** rng.randint(-300, 11)}


PROFILES: list[tuple[Callable[[list[str]], Ballot], int, int, str]] = [
    (ranking, 9, 4, "borda"),
    (ranking, 9, 6, "schulze"),
    (ranking, 9, 12, "ranked_pairs"),
    (ranking, 4, 19, "kemeny"),
    (ranking, 6, 60, "stv"),
    (ranking, 9, 300, "maximal_lottery"),
    (ranking, 9, 700, "bradley_terry"),
    (ranking, 1_000, 10, "borda"),
    (ranking, 1_000, 1_000, "borda"),
    (ranking, 100_000, 20, "borda"),
    (top_five, 10_000, 1_000, "borda"),
    (choice, 100_000, 100, "plurality"),
    (choice, 10_000, 1_000, "plurality"),
    (scores, 20_000, 10, "score_median"),
    (scores, 100_000, 20, "borda"),
    (distribution, 9, 4, "opinion_pool"),
    (distribution, 3_000, 10, "opinion_pool"),
    (comparisons, 30_000, 300, "bradley_terry"),
    (extreme_weights, 1_000, 100, "copeland"),
]


def main() -> None:
    analyse({"profile": {"ballots": [{"ranking": list(order)} for order in ("ABC", "BCA", "CAB")]}})  # Loads SciPy.
    print(f"{'ballots':<16}{'n × m':>16}  {'rule':<16}{'one count, s':>13}{'analysis, s':>13}  skipped")
    for make_ballot, ballots, candidates, rule in PROFILES:
        names = [f"c{number}" for number in range(candidates)]
        request = {"rule": rule, "profile": {"ballots": [make_ballot(names) for _ in range(ballots)]}}
        start = time.process_time()
        tally(request)
        counted = time.process_time()
        skipped = analyse(request)["skipped"]
        seconds = f"{counted - start:13.3f}{time.process_time() - counted:13.3f}"
        print(f"{make_ballot.__name__:<16}{f'{ballots:,} × {candidates:,}':>16}  {rule:<16}{seconds} ", *skipped)


if __name__ == "__main__":
    main()
