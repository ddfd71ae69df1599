"""The CPU seconds of the costliest requests of under 1 MB that we could build, with the default limits.

    OPENBLAS_NUM_THREADS=1 python bench/costliest.py [NAME...]

Each runs through the function that the server gives to its pool of processes, which has one BLAS thread too.
"""

import json
import random
import re
import sys
import time
from collections.abc import Callable
from datetime import date
from itertools import accumulate
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.evidence.report import ReportLimits
from jurybox.core.formats.options import ReadOptions
from jurybox.core.voting.analysis import analyse
from jurybox.features.elections.entries import Submission, count_submission
from jurybox.features.panels.imports.batches import FileLimits, read_batches
from jurybox.features.panels.imports.schemas import Upload
from jurybox.features.panels.imports.service import ImportSettings
from jurybox.features.reviews.case import file_case
from jurybox.infra.settings import Settings

MOST_BYTES = 1_000_000
SETTINGS = Settings()
rng = random.Random(0)
Request = dict[str, Any]


def encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def filled(make: Callable[[], object], most: int) -> list[object]:
    """As many as fit."""
    made = [make() for _ in range(most)]
    sizes = accumulate(len(encoded(each)) + 1 for each in made)
    return [each for each, size in zip(made, sizes, strict=True) if size < MOST_BYTES - 200]


def ranked(rule: str, candidates: int, ballots: int, depth: int | None = None) -> Request:
    names = [f"{number:x}" for number in range(candidates)]
    rankings = [{"ranking": rng.sample(names, depth or candidates)} for _ in range(ballots)]
    return {"rule": rule, "profile": {"candidates": names, "ballots": [*rankings, {"failed": True}]}}


def tied_premises() -> Request:
    """Every premise is tied, and the conclusion is false however they fall, so all ways are tried."""
    names = [f"p{number}" for number in range(11)]
    conclusion = {"all": [*({"any": [name, {"not": name}]} for name in names), "q", {"not": "q"}]}
    ballots = [{"judgements": dict.fromkeys([*names, "q"], value)} for value in (True, False)]
    return {"rule": "premise_wise", "options": {"conclusion": conclusion}, "profile": {"ballots": ballots}}


def long_answer() -> Request:
    text = "".join(rng.choices(["Answer: 1. ", r"\boxed{2} ", r"\frac{1}{2}", "x^2 ", "**a** "], k=2000))
    return {"rule": "plurality", "profile": {"ballots": [{"answer": text}]}}


def dated_claim() -> Request:
    text = " ".join(f"{rng.randint(1, 12)}/{rng.randint(1, 12)}/{rng.randint(10, 28)}" for _ in range(2000))
    return {"id": rng.getrandbits(60), "verdict": "Supported", "text": text}


def sourced_claim() -> Request:
    def title() -> str:
        return " ".join("".join(rng.choices("abcdefgh", k=5)) for _ in range(3))

    sources = [
        {"id": number, "title": title(), "date": f"{number % 12 + 1} {number % 28 + 1} {rng.randint(10, 99)}"}
        for number in range(500)
    ]
    return {"id": rng.getrandbits(60), "verdict": "Supported", "text": "It rose.", "sources": sources}


def just_past_the_budget() -> tuple[bytes, Callable[[bytes], object]]:
    """The worst case for a forecast: the batch would fit but for one long search, which is counted last."""
    requests = [ranked("maximal_lottery", 300, 5) for _ in range(15)]
    requests.insert(8, ranked("schulze", 1000, 3))
    return batch(iter(requests).__next__, len(requests))


def batch(make: Callable[[], Request], most: int = 1000) -> tuple[bytes, Callable[[bytes], object]]:
    body = encoded({"elections": filled(make, most)})
    return body, lambda body: count_submission(Submission(body, is_batch=True), SETTINGS, {}, {})


def review(make: Callable[[], Request]) -> tuple[bytes, Callable[[bytes], object]]:
    body = encoded({"report": {"claims": filled(make, 80)}, "context": {"stakes": "high"}})
    return body, lambda body: file_case("review", body, date(2026, 1, 1), SETTINGS, ReportLimits())


def history(candidates: int) -> tuple[bytes, Callable[[bytes], object]]:
    """As many rows as fit, and any candidates in the query."""
    names = ["A", "B", *(f"{number:040}" for number in range(candidates - 2))] if candidates else None
    options = ReadOptions.of(voters=["x", "y"], candidates=names)
    most = FileLimits(ImportSettings().max_history_rows, SETTINGS.max_history_bytes)
    body = b"x,y\n" + b"A,B\n" * ((MOST_BYTES - 50 * candidates) // 4 - 1)
    return body, lambda body: read_batches(Upload("p", body, options), SETTINGS.limits, most)


REQUESTS: dict[str, Callable[[], tuple[bytes, Callable[[bytes], object]]]] = {
    "kemeny": lambda: batch(lambda: ranked("kemeny", 20, 3)),
    "kemeny-within": lambda: batch(lambda: ranked("kemeny", 20, 3), 60),
    "ranked_pairs": lambda: batch(lambda: ranked("ranked_pairs", 25, 4)),
    "stv": lambda: batch(lambda: ranked("stv", 25, 25, 6)),
    "schulze": lambda: batch(lambda: ranked("schulze", 1000, 3), 5),
    "copeland": lambda: batch(lambda: ranked("copeland", 1000, 1, 1), 12),
    "maximal_lottery": lambda: batch(lambda: ranked("maximal_lottery", 300, 5), 100),
    "lottery-within": lambda: batch(lambda: ranked("maximal_lottery", 300, 5), 19),
    "just-past": just_past_the_budget,
    "premise_wise": lambda: batch(tied_premises),
    "silent-seats": lambda: batch(
        lambda: {"rule": "jury", "profile": {"ballots": [{"choice": "a"}], "silent": 99_999}}, 95
    ),
    "answers": lambda: batch(long_answer, 80),
    "analysis": lambda: (encoded(ranked("kemeny", 18, 9_000)), lambda body: analyse(json.loads(body))),
    "review-dates": lambda: review(dated_claim),
    "review-sources": lambda: review(sourced_claim),
    "history": lambda: history(0),
    "history-candidates": lambda: history(1000),
}


def main() -> None:
    print("| Request | kB | CPU seconds | Result |\n|---|--:|--:|---|")
    for name in sys.argv[1:] or REQUESTS:
        rng.seed(0)
        body, serve = REQUESTS[name]()
        start = time.process_time()
        try:
            serve(body)
            result = "served"
        except InvalidInput as refusal:
            setting = re.search(r"JURYBOX_\w+", str(refusal))
            result = f"past {setting[0]}" if setting else f"refused: {refusal}"
        print(f"| {name} | {len(body) // 1000} | {time.process_time() - start:.1f} | {result} |", flush=True)


if __name__ == "__main__":
    main()
