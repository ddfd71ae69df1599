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
            by_close[f"`{close}`"] = list(threads.map(partial(_hold_as_poll, client, close), requests))
    run.table("Close", "Calls", "Accuracy", "Same winners as the whole panel", "Calibration error")
    for name, results in by_close.items():
        calls = fmean(each["turnout"]["seats"] - each["turnout"]["unheard"] for each in results)
        same = sum(each["winners"] == other["winners"] for each, other in zip(results, everyone, strict=True))
        error = f"{calibration_error(results, rows):.3f}" if requests[0]["rule"] == "jury" else ""
        run.row(name, f"{calls:.2f}", f"{accuracy(results, rows):.2%}", f"{same:,} of {len(rows):,}", error)


def _hold_as_poll(client: jurybox.Client, close: str, request: dict[str, Any]) -> Result:
    """Cast an election's ballots in a poll, in the order that the poll asks for them, until it closes."""
    settings = dict(request)
    profile = settings.pop("profile")
    ballots = {ballot["voter"]: {k: v for k, v in ballot.items() if k != "voter"} for ballot in profile["ballots"]}
    poll = client.open_poll(
        **settings, candidates=profile["candidates"], electorate=list(ballots), close=close, audit_share=0
    )
    while poll["ask_next"]:
        voter = poll["ask_next"][0]
        poll = client.cast_ballot(poll["id"], voter, **ballots[voter])
    return poll["election"]
