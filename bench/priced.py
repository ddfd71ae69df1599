"""Recorded votes replayed through polls that ask by price."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import typer
import yaml

import jurybox
from bench.polls import hold_as_poll
from bench.rows import Result, request_for
from bench.run import Row, Run

ASSUMED_PRICES = Path(__file__).with_name("assumed_prices.yaml")


class Replayed(NamedTuple):
    """Each row's election, and the mean price of the voters that were asked."""

    results: list[Result]
    cost: float


def prices_for(run: Run, name: str, rows: list[Row]) -> dict[str, float]:
    """Return each judge's price for a data set, from the file of `--prices` or else from the assumed prices.

    A data set that has no assumed prices, such as a simulated one, gets seeded random prices from 0.1 to 10.
    """
    judges = sorted({judge for row in rows for judge in row["votes"]})
    file = run.prices or ASSUMED_PRICES
    listed = yaml.safe_load(file.read_bytes())
    if name not in listed and not run.prices:
        random = Random(0)
        return {judge: round(10 ** random.uniform(-1, 1), 2) for judge in judges}
    if unpriced := ", ".join(judge for judge in judges if judge not in listed.get(name, {})):
        raise typer.BadParameter(f"{file} has no price under {name} for {unpriced}.", param_hint="--prices")
    return {judge: listed[name][judge] for judge in judges}


def replay(
    client: jurybox.Client,
    panel: str,
    rows: list[Row],
    prices: Mapping[str, float],
    options: Mapping[str, object] | None = None,
    **terms: object,
) -> Replayed:
    """Hold a poll with these prices and terms for each row.

    With `audit_share` 0 a poll depends only on its question and the votes that it hears. A row that agrees with an
    earlier one in those takes that one's result, which saves most of the requests.
    """
    orders: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    held: dict[str, tuple[Result, list[str]]] = {}
    found = []
    for row in rows:
        question = repr([row.get(field) for field in ("topic", "system", "criterion", "candidates")])
        keys = (_what_is_heard(question, row, asked) for asked in orders[question])
        if not (poll := next((held[key] for key in keys if key in held), None)):
            request = request_for(row, "jury", **(options or {})) | {"panel": panel}
            poll = hold_as_poll(client, request, **{"close": "when_likely", "costs": prices} | terms)
            if terms.get("audit_share") == 0:
                orders[question].add(tuple(poll[1]))
                held[_what_is_heard(question, row, tuple(poll[1]))] = poll
        found.append(poll)
    return Replayed([result for result, _ in found], fmean(sum(map(prices.get, asked)) for _, asked in found))


def _what_is_heard(question: str, row: Row, asked: tuple[str, ...]) -> str:
    """Return a text that is the same for two rows where a poll that asks these voters cannot tell them apart."""
    return repr((question, [(voter, row["votes"][voter], row.get("swapped", {}).get(voter)) for voter in asked]))
