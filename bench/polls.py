"""A replay of recorded votes through polls that close early, beside elections in which everyone votes."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean
from typing import Any

import jurybox
from bench.rows import Result, accuracy, calibration_error
from bench.run import Row, Run


def compare_closes(run: Run, client: jurybox.Client, requests: list[dict[str, Any]], rows: list[Row]) -> None:
    """Print the calls made and the accuracy reached by each way of closing. Each request is its row's election."""
    with ThreadPoolExecutor(4) as threads:
        everyone = list(threads.map(lambda request: client.create_election(**request), requests))
        by_close = {"Everyone asked": everyone}
        for close in ("when_likely", "when_settled"):
            held = threads.map(partial(hold_as_poll, client, close=close, audit_share=0), requests)
            by_close[f"`{close}`"] = [result for result, _ in held]
    run.table("Close", "Calls", "Accuracy", "Same winners as the whole panel", "Calibration error")
    for name, results in by_close.items():
        calls = fmean(each["turnout"]["seats"] - each["turnout"]["unheard"] for each in results)
        same = sum(each["winners"] == other["winners"] for each, other in zip(results, everyone, strict=True))
        error = f"{calibration_error(results, rows):.3f}" if requests[0]["rule"] == "jury" else ""
        run.row(name, f"{calls:.2f}", f"{accuracy(results, rows):.2%}", f"{same:,} of {len(rows):,}", error)


def hold_as_poll(client: jurybox.Client, request: dict[str, Any], **terms: object) -> tuple[Result, list[str]]:
    """Cast an election's ballots in a poll, in the order that it asks for them. Return its result and the voters."""
    settings = dict(request)
    profile = settings.pop("profile")
    ballots = {ballot["voter"]: {k: v for k, v in ballot.items() if k != "voter"} for ballot in profile["ballots"]}
    poll, asked = client.open_poll(**settings, candidates=profile["candidates"], electorate=list(ballots), **terms), []
    while poll["ask_next"]:
        asked.append(poll["ask_next"][0])
        poll = client.cast_ballot(poll["id"], asked[-1], **ballots[asked[-1]])
    return poll["election"], asked
