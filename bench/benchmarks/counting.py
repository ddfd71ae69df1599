"""The speed of `jurybox.tally`, against the faster of pref_voting and voting-mcp.

Each starts from plain lists of uniformly random rankings, and its validation is timed with its count. Rounds are
interleaved, and measured in CPU time. voting-mcp is left out until you run
`pip install --no-deps --ignore-requires-python voting-mcp`.
"""

import gc
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context

from bench.run import Run
from bench.usage import own_peak_mebibytes
from jurybox import tally

Rankings = list[list[int]]
Count = Callable[[], object]

# Voters, candidates, rules, and how many times the faster peer's speed is wanted.
TARGETS = [
    (9, 4, ("borda", "stv"), 1 / 3),
    (9, 4, ("copeland", "schulze"), 1 / 2),
    (1_000, 10, ("borda", "stv"), 1.5),
    (1_000, 10, ("copeland", "schulze"), 4),
    (100_000, 20, ("borda", "stv"), 2),
    (100_000, 20, ("copeland", "schulze"), 8),
    (9, 8, ("kemeny",), 50),
]
LARGE = 100_000
MOST_MIB = 1024


def random_rankings(voters: int, candidates: int, seed: int) -> Rankings:
    rng = random.Random(seed)
    return [rng.sample(range(candidates), candidates) for _ in range(voters)]


def profile_of(rankings: Rankings) -> dict[str, object]:
    """Return the rankings as the profile that both jurybox and voting-mcp read."""
    names = [f"c{index}" for index in range(len(rankings[0]))]
    ballots = [{"kind": "ranking", "ranking": [names[index] for index in ranking]} for ranking in rankings]
    return {"candidates": names, "ballots": ballots}


def ours(rule: str, rankings: Rankings) -> Count:
    """Return a function that counts the rankings with jurybox."""
    options = {"options": {"internal_ties": "lexicographic"}} if rule == "stv" else {}
    request = {"rule": rule, "profile": profile_of(rankings), **options}
    return lambda: tally(request)


def pref_voting(rule: str, rankings: Rankings) -> Count:
    """Return a function that counts the rankings with pref_voting."""
    from pref_voting import voting_methods
    from pref_voting.profiles import Profile

    name = {"stv": "instant_runoff_tb", "schulze": "beat_path", "kemeny": "kemeny_young"}.get(rule, rule)
    method = getattr(voting_methods, name)
    return lambda: method(Profile(rankings))


def voting_mcp(rule: str, rankings: Rankings) -> Count | None:
    """Return a function that counts the rankings with voting-mcp; None if it lacks the rule or is not installed."""
    if not find_spec("voting_mcp"):
        return None
    from voting_mcp import rules
    from voting_mcp.types import Profile

    if not hasattr(rules, rule):
        return None
    method, profile = getattr(getattr(rules, rule), rule), profile_of(rankings)
    return lambda: method(Profile.model_validate(profile))


def seconds_per_count(rule: str, voters: int, candidates: int) -> dict[str, float]:
    """Return the median CPU time of one count by jurybox (as `ours`), and by each peer that has the rule."""
    samples = 1 if voters == LARGE else 2 if rule == "kemeny" else 5 if voters > 100 else 200
    profiles = [random_rankings(voters, candidates, seed) for seed in range(samples)]
    contenders = {}
    for contender in (ours, pref_voting, voting_mcp):
        if warm_up := contender(rule, random_rankings(200, 4, seed=0)):
            warm_up()
            contenders[contender.__name__] = [contender(rule, profile) for profile in profiles]
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(3 if samples <= 2 else 7):
        for name, counts in contenders.items():
            gc.collect()
            start = time.process_time()
            for count in counts:
                count()
            times[name].append((time.process_time() - start) / samples)
    return {name: statistics.median(each) for name, each in times.items()}


def peak_mib(rule: str, voters: int, candidates: int) -> float:
    """Build a request and count it, then return the most memory that this process has held."""
    ours(rule, random_rankings(voters, candidates, seed=0))()
    return own_peak_mebibytes()


def measure(run: Run) -> None:
    targets = run.size(TARGETS, tiny=[(9, 4, ("borda",), 1 / 3)])
    trials = [(rule, voters, candidates, target) for voters, candidates, rules, target in targets for rule in rules]
    # Memory goes first, since a child's peak starts from its parent's size.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        peaks = {
            trial: pool.submit(peak_mib, *trial[:3]).result() for trial in trials if trial[1] == LARGE or run.is_tiny
        }
    run.table("Rule", "Voters × candidates", "jurybox, ms", "Faster peer, ms", "Speed ÷ peer's", "Target", "Peak, MiB")
    for trial in trials:
        rule, voters, candidates, target = trial
        times = seconds_per_count(rule, voters, candidates)
        own = times.pop("ours")
        peer = min(times, key=times.__getitem__)
        run.row(
            f"`{rule}`",
            f"{voters:,} × {candidates}",
            f"{own * 1e3:.3g}",
            f"{times[peer] * 1e3:.4g} ({peer})",
            f"{times[peer] / own:.2f}",
            f"{target:.2g}",
            f"{peaks[trial]:.0f}" if trial in peaks else "",
            is_met=times[peer] / own >= target and peaks.get(trial, 0) < MOST_MIB,
        )
