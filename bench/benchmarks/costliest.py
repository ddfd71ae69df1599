"""The server's CPU time for the costliest requests of under 1 MB that we could build. Needs Linux.

The limits are the defaults. Imports are dry runs, so they are read and counted but not stored.
"""

import json
import random
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

from bench.run import Run
from bench.serving import AUTHORIZATION, NO_MONITORING, serving
from bench.usage import cpu_seconds_of

rng = random.Random(0)
Request = dict[str, Any]


class Post(NamedTuple):
    """An HTTP request to send."""

    path: str
    body: bytes
    media_type: str = "application/json"


def compact_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def as_many_as_fit(make: Callable[[], object], most: int, most_bytes: int) -> list[object]:
    """Return up to `most` values from `make`, as many as a JSON body of `most_bytes` can hold."""
    made = [make() for _ in range(min(most, most_bytes // 1000))]
    sizes = accumulate(len(compact_json(each)) + 1 for each in made)
    return [each for each, size in zip(made, sizes, strict=True) if size < most_bytes - 200] or made[:1]


def ranked(rule: str, candidates: int, ballots: int, depth: int | None = None) -> Request:
    """Return an election on random rankings of `depth` candidates, with one failed seat to allow for."""
    names = [f"{number:x}" for number in range(candidates)]
    rankings = [{"ranking": rng.sample(names, depth or candidates)} for _ in range(ballots)]
    return {"rule": rule, "profile": {"candidates": names, "ballots": [*rankings, {"failed": True}]}}


def tied_premises() -> Request:
    """Return an election whose premises all tie, and whose conclusion is false in each of the ways to settle them."""
    names = [f"p{number}" for number in range(11)]
    conclusion = {"all": [*({"any": [name, {"not": name}]} for name in names), "q", {"not": "q"}]}
    ballots = [{"judgements": dict.fromkeys([*names, "q"], value)} for value in (True, False)]
    return {"rule": "premise_wise", "options": {"conclusion": conclusion}, "profile": {"ballots": ballots}}


def long_answer() -> Request:
    """Return an election on one long free-text answer that is full of marked answers and LaTeX."""
    text = "".join(rng.choices(["Answer: 1. ", r"\boxed{2} ", r"\frac{1}{2}", "x^2 ", "**a** "], k=2000))
    return {"rule": "plurality", "profile": {"ballots": [{"answer": text}]}}


def dated_claim() -> Request:
    """Return a claim whose text is 2,000 ambiguous dates."""
    text = " ".join(f"{rng.randint(1, 12)}/{rng.randint(1, 12)}/{rng.randint(10, 28)}" for _ in range(2000))
    return {"id": rng.getrandbits(60), "verdict": "Supported", "text": text}


def sourced_claim() -> Request:
    """Return a claim with 500 sources, whose titles are alike and whose dates are ambiguous."""

    def title() -> str:
        return " ".join("".join(rng.choices("abcdefgh", k=5)) for _ in range(3))

    sources = [
        {"id": number, "title": title(), "date": f"{number % 12 + 1} {number % 28 + 1} {rng.randint(10, 99)}"}
        for number in range(500)
    ]
    return {"id": rng.getrandbits(60), "verdict": "Supported", "text": "It rose.", "sources": sources}


def just_past_the_budget() -> list[Request]:
    """Return elections that would fit the budget of work but for one long search, which is counted last."""
    requests = [ranked("maximal_lottery", 300, 5) for _ in range(15)]
    requests.insert(8, ranked("schulze", 1000, 3))
    return requests


def costly_posts(most_bytes: int) -> dict[str, Callable[[], Post]]:
    """Return, by name, a function that builds each costly request within about so many bytes."""

    def batch(make: Callable[[], Request], most: int = 1000) -> Post:
        return Post("/v1/elections/batch", compact_json({"elections": as_many_as_fit(make, most, most_bytes)}))

    def review(make: Callable[[], Request]) -> Post:
        report = {"claims": as_many_as_fit(make, 80, most_bytes)}
        return Post("/v1/reviews", compact_json({"report": report, "context": {"stakes": "high"}}))

    def history(candidates: int) -> Post:
        names = ",".join(["A", "B", *(f"{number:040}" for number in range(candidates - 2))])
        path = "/v1/panels/costly/history?dry_run=true&voters=x,y" + (f"&candidates={names}" if candidates else "")
        return Post(path, b"x,y\n" + b"A,B\n" * ((most_bytes - 50 * candidates) // 4 - 1), "text/csv")

    silent_seats = {"rule": "jury", "profile": {"ballots": [{"choice": "a"}], "silent": 99_999}}
    return {
        "kemeny": lambda: batch(lambda: ranked("kemeny", 20, 3)),
        "kemeny-within": lambda: batch(lambda: ranked("kemeny", 20, 3), 60),
        "ranked_pairs": lambda: batch(lambda: ranked("ranked_pairs", 25, 4)),
        "stv": lambda: batch(lambda: ranked("stv", 25, 25, 6)),
        "schulze": lambda: batch(lambda: ranked("schulze", 1000, 3), 5),
        "copeland": lambda: batch(lambda: ranked("copeland", 1000, 1, 1), 12),
        "maximal_lottery": lambda: batch(lambda: ranked("maximal_lottery", 300, 5), 100),
        "lottery-within": lambda: batch(lambda: ranked("maximal_lottery", 300, 5), 19),
        "just-past": lambda: batch(iter(just_past_the_budget()).__next__, 16),
        "premise_wise": lambda: batch(tied_premises),
        "silent-seats": lambda: batch(lambda: silent_seats, 95),
        "answers": lambda: batch(long_answer, 80),
        "analysis": lambda: Post("/v1/analysis", compact_json(ranked("kemeny", 18, most_bytes * 9 // 1000))),
        "review-dates": lambda: review(dated_claim),
        "review-sources": lambda: review(sourced_claim),
        "history": lambda: history(0),
        "history-candidates": lambda: history(most_bytes // 1000),
    }


def measure(run: Run) -> None:
    run.table("Request", "kB", "CPU seconds", "Result")
    with serving(**NO_MONITORING) as (server, _, _), server.client(headers=AUTHORIZATION) as http:
        http.post("/v1/analysis", json=ranked("borda", 10, 2_000)).raise_for_status()  # Starts the pool of processes.
        for name, build in costly_posts(run.size(1_000_000, tiny=2_000)).items():
            rng.seed(0)
            post, before = build(), cpu_seconds_of(server.process.pid)
            reply = http.post(post.path, content=post.body, headers={"Content-Type": post.media_type}, timeout=None)
            used = cpu_seconds_of(server.process.pid) - before
            if run.is_tiny:
                reply.raise_for_status()  # No limit is near, so an error means that the request is malformed.
            limit = re.search(r"JURYBOX_\w+", reply.text)
            result = "served" if reply.is_success else f"past {limit[0]}" if limit else f"status {reply.status_code}"
            run.row(name, len(post.body) // 1000, f"{used:.1f}", result)
