"""Rows of recorded votes as elections, and the scores of those elections against the rows' outcomes."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from statistics import fmean
from typing import Any

import jurybox
from bench.run import Row

CHOICES = "mmlu_pro_9", "mmlu_probs_9", "lsat_stated_11", "llmbar_6", "preferences_8", "crowd_rte"
VERDICTS = "hanna_pass_5", "khan_15", "mentalalign_pass_4", "nq301_3"
GRADES = "hanna_5", "mentalalign_4"

Result = Mapping[str, Any]


def json_lines(rows: Iterable[Row]) -> bytes:
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def labelled(rows: Iterable[Row]) -> list[Row]:
    """Return the rows that have an outcome."""
    return [row for row in rows if row.get("gold") is not None]


def halves(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Return the first half of the rows as a history to learn from, and the second half's labelled rows as a test."""
    return rows[: len(rows) // 2], labelled(rows[len(rows) // 2 :])


def request_for(row: Row, rule: str, **options: object) -> dict[str, Any]:
    """Return the request for an election on the row's votes. It leaves out the row's id and its outcome."""
    profile = {"candidates": row.get("candidates"), "ballots": [_ballot(row, judge) for judge in row["votes"]]}
    context = {name: row[name] for name in ("topic", "system", "group", "criterion", "scale") if name in row}
    return {"rule": rule, "options": options, "profile": profile, **context}


def decide(rows: Iterable[Row], jury: jurybox.Jury, **options: object) -> list[Result]:
    """Return the jury's result for each row."""
    return [jurybox.tally(request_for(row, "jury", **options), jury=jury) for row in rows]


def credit(result: Result, row: Row) -> float:
    """Return 1/k if the row's outcome is one of the result's k winners, and otherwise 0."""
    return 1 / len(result["winners"]) if row["gold"] in result["winners"] else 0.0


def accuracy(results: Sequence[Result], rows: Sequence[Row]) -> float:
    """Return the mean credit that the results earn on their rows."""
    return fmean(credit(result, row) for result, row in zip(results, rows, strict=True))


def errors_among_decided(rows: Sequence[Row], jury: jurybox.Jury, max_error: float) -> list[bool]:
    """Return, for each row that the jury decides under `max_error`, whether the decision is wrong."""
    results = decide(rows, jury, max_error=max_error)
    return [result["winner"] != row["gold"] for result, row in zip(results, rows, strict=True) if result["winner"]]


def decided_and_wrong(errors: list[bool], rows: int) -> tuple[str, str]:
    """Format the share of the rows that were decided, and the share of those decisions that were wrong."""
    return (f"{len(errors) / rows:.1%}", f"{fmean(errors):.1%}") if errors else ("None", "")


def calibration_error(results: Sequence[Result], rows: Sequence[Row]) -> float:
    """Return the expected calibration error: the mean gap between confidence and accuracy, in ten equal-count bins."""
    pairs = zip(results, rows, strict=True)
    stated = [(result["confidence"], credit(result, row)) for result, row in pairs if result["confidence"] is not None]
    stated.sort(key=lambda pair: pair[0])
    bins = (stated[part * len(stated) // 10 : (part + 1) * len(stated) // 10] for part in range(10))
    return sum(abs(sum(confidence - earned for confidence, earned in part)) for part in bins) / len(stated)


def _ballot(row: Row, judge: str) -> dict[str, Any]:
    """Return the judge's vote in the row as a ballot of the kind that the row implies."""
    vote = row["votes"][judge]
    if "swapped" in row:
        first, second = row["candidates"]
        sittings = (first, second, vote), (second, first, row["swapped"][judge])
        comparisons = [
            {"first": first, "second": second, "winner": None if winner == "tie" else winner}
            for first, second, winner in sittings
            if winner is not None
        ]
        return {"voter": judge} | ({"comparisons": comparisons} if comparisons else {"failed": True})
    if vote is None:
        return {"voter": judge, "failed": True}
    if isinstance(vote, dict):
        return {"voter": judge, "distribution": vote}
    return {"voter": judge, "estimate" if "scale" in row else "choice" if "candidates" in row else "answer": vote}


def repeated(rows: list[Row]) -> Iterator[Row]:
    """Yield the rows over and over without end, each time under new ids."""
    return (row | {"id": f"{row['id']}/{turn}"} for turn in count() for row in rows)
