"""What early closing saves and costs, on recorded votes through a real server: the figures of docs/accuracy.md.

python -m bench.polls jury FILE      recorded votes: calibrate on the first half, and poll the second
python -m bench.polls samples FILE   rows of {"gold", "samples"}: plurality polls
python -m bench.polls seats          the time that a ballot takes, as polls grow
"""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean, median
from urllib.parse import quote

import httpx
import typer

from bench.harness.services import Postgres, Server

app = typer.Typer(help=__doc__)

NO_MONITORING = {"max_metric_panels": 0, "refit_outcomes": 0}
"""Panels' gauges and automatic refits would compete with what is measured."""


@app.command()
def jury(file: Path) -> None:
    lines = file.read_text().splitlines()
    history, rows = lines[: len(lines) // 2], [json.loads(line) for line in lines[len(lines) // 2 :]]
    with serving() as http:
        upload = {"content": "\n".join(history), "headers": {"Content-Type": "application/x-ndjson"}}
        http.post("/v1/panels/bench/history", **upload, timeout=None).raise_for_status()
        http.post("/v1/panels/bench/calibrations", json={}, timeout=None).raise_for_status()
        questions = [
            (
                {"rule": "jury", "panel": "bench", "topic": row.get("topic"), "candidates": row["candidates"]},
                {voter: {"distribution" if isinstance(v, dict) else "choice": v} for voter, v in row["votes"].items()},
            )
            for row in rows
        ]
        compare(http, questions, [row["gold"] for row in rows])


@app.command()
def samples(file: Path) -> None:
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    questions = [
        ({"rule": "plurality"}, {f"sample-{number}": {"answer": text} for number, text in enumerate(row["samples"])})
        for row in rows
    ]
    with serving() as http:
        compare(http, questions, [row["gold"] for row in rows])


@app.command()
def seats() -> None:
    polls = {
        "declared, `when_full`": {"candidates": ["A", "B"]},
        "declared, `when_settled`": {"candidates": ["A", "B"], "close": "when_settled"},
        "undeclared, `when_full`": {},
    }
    print("| Candidates and close | At 10 of 20 seats | At 1,000 of 2,000 | At 3,000 of 100,000 |\n|---|---|---|---|")
    with serving() as http:
        for name, terms in polls.items():
            urls = [half_full(http, terms, *size) for size in ((20, 5), (2_000, 1_000), (100_000, 3_000))]
            rounds = [[time_to_cast(http, url, 10_000 + turn) for url in urls] for turn in range(11)]
            small, *larger = (median(times) for times in zip(*rounds, strict=True))
            print(
                f"| {name} | {1000 * small:.1f} ms | " + " | ".join(f"× {each / small:.1f}" for each in larger) + " |"
            )


def half_full(http: httpx.Client, terms: dict, seats: int, ballots: int) -> str:
    request = {"rule": "plurality", "seats": seats, "audit_share": 0, "deadline_seconds": 3600} | terms
    url = http.post("/v1/polls", json=request).raise_for_status().headers["location"]
    for number in range(ballots):
        time_to_cast(http, url, number)
    return url


def time_to_cast(http: httpx.Client, url: str, number: int) -> float:
    start = time.perf_counter()
    http.put(f"{url}/ballots/{number}", json={"choice": "AB"[number % 2]}).raise_for_status()
    return time.perf_counter() - start


@contextmanager
def serving() -> Iterator[httpx.Client]:
    with (
        Postgres() as postgres,
        Server(database_url=postgres.url, log_level="error", **NO_MONITORING) as server,
        server.client() as http,
    ):
        yield http


def compare(http: httpx.Client, questions: list[tuple[dict, dict]], truths: list[str]) -> None:
    print("| Close | Calls | Accuracy | Same winners as the whole panel | Calibration error |\n|---|---|---|---|---|")
    with ThreadPoolExecutor(4) as threads:
        whole = list(threads.map(partial(elect, http), questions))
        describe("everyone asked", whole, whole, truths)
        for close in ("when_likely", "when_settled"):
            describe(f"`{close}`", list(threads.map(partial(poll, http, close), questions)), whole, truths)


def elect(http: httpx.Client, question: tuple[dict, dict]) -> dict:
    terms, ballots = dict(question[0]), [{"voter": voter} | ballot for voter, ballot in question[1].items()]
    profile = {"candidates": terms.pop("candidates", None), "ballots": ballots}
    return http.post("/v1/elections", json=terms | {"profile": profile}).raise_for_status().json()


def poll(http: httpx.Client, close: str, question: tuple[dict, dict]) -> dict:
    terms, ballots = question
    request = terms | {"electorate": list(ballots), "close": close, "audit_share": 0}
    state = http.post("/v1/polls", json=request).raise_for_status().json()
    while state["ask_next"]:
        voter = state["ask_next"][0]
        url = f"/v1/polls/{state['id']}/ballots/{quote(voter, safe='')}"
        state = http.put(url, json=ballots[voter]).raise_for_status().json()
    return state["election"]


def describe(name: str, elections: list[dict], whole: list[dict], truths: list[str]) -> None:
    calls = fmean(each["turnout"]["seats"] - each["turnout"]["unheard"] for each in elections)
    credits = [credit(each["winners"], truth) for each, truth in zip(elections, truths, strict=True)]
    same = sum(each["winners"] == other["winners"] for each, other in zip(elections, whole, strict=True))
    stated = [
        (each["confidence"], right) for each, right in zip(elections, credits, strict=True) if each.get("confidence")
    ]
    error = f"{calibration_error(stated):.3f}" if stated else ""
    print(f"| {name} | {calls:.2f} | {fmean(credits):.2%} | {same:,} of {len(whole):,} | {error} |", flush=True)


def credit(winners: list[str], truth: str) -> float:
    return 1 / len(winners) if truth in winners else 0.0


def calibration_error(stated: list[tuple[float, float]]) -> float:
    """The mean gap between confidence and accuracy, in ten bins of equal count."""
    ordered = sorted(stated, key=lambda pair: pair[0])
    bins = (ordered[part * len(ordered) // 10 : (part + 1) * len(ordered) // 10] for part in range(10))
    return sum(abs(sum(confidence - right for confidence, right in part)) for part in bins) / len(ordered)


if __name__ == "__main__":
    app()
