"""How long an analysis takes on small, large and hard profiles, and which of its parts it skips."""

import random
import time
from collections.abc import Callable
from typing import Any

from bench.run import Run
from bench.usage import seconds
from jurybox import tally
from jurybox.core.voting.analysis import analyse

Ballot = dict[str, Any]
rng = random.Random(0)


# Each of these returns one random ballot on the candidates that it is given.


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


# The kind of ballot, the number of ballots and of candidates, and the rule.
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


def measure(run: Run) -> None:
    analyse({"profile": {"ballots": [{"ranking": list(order)} for order in ("ABC", "BCA", "CAB")]}})  # Loads SciPy.
    run.table("Ballots", "Voters × candidates", "Rule", "One count, s", "Analysis, s", "Skipped")
    for make_ballot, most_voters, most_candidates, rule in PROFILES:
        voters, candidates = run.size((most_voters, most_candidates), tiny=(5, 5))
        names = [f"c{number}" for number in range(candidates)]
        request = {"rule": rule, "profile": {"ballots": [make_ballot(names) for _ in range(voters)]}}
        counting, began = seconds(tally, request, clock=time.process_time), time.process_time()
        skipped = ", ".join(analyse(request)["skipped"])
        times = f"{counting:.3f}", f"{time.process_time() - began:.3f}"
        run.row(make_ballot.__name__, f"{voters:,} × {candidates:,}", f"`{rule}`", *times, skipped)
