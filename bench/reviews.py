"""How the evidence audit's time grows with the size of a report. Run: python bench/reviews.py"""

import random
import time
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from jurybox.core.evidence.report import FactCheck
from jurybox.core.evidence.source_check import audit_report
from jurybox.core.voting.validation import validate

SIZES = [(50, 50), (200, 50), (50, 200), (200, 200)]
DATE_FORMS = ["%Y-%m-%d", "%d %B %Y", "%m/%d/%Y", "%b %Y"]
rng = random.Random(0)
WORDS = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(2000)]


def distinct(number: int) -> dict[str, Any]:
    """Nothing repeats, so nothing that was read before helps."""
    day = date(2025, 1, 1) + timedelta(days=rng.randrange(365))
    outlet = " ".join(rng.sample(WORDS, 2))
    return {
        "id": f"S{number}",
        "title": " ".join(rng.sample(WORDS, 9)),
        "outlet": outlet,
        "date": day.strftime(rng.choice(DATE_FORMS)),
        "url": f"https://www.{outlet.replace(' ', '')}.co.uk/{number}",
    }


def syndicated(number: int) -> dict[str, Any]:
    """Every pair of sources matches."""
    source = distinct(number)
    return source | {"title": f"Container volumes set a record - {source['outlet']}", "date": "2025-01-20"}


def seconds(make_source: Callable[[int], dict[str, Any]], claims: int, sources: int) -> float:
    claim = {"text": "The port handled 4.1 million containers in 2024.", "verdict": "Supported"}
    report = {"claims": [claim | {"id": n, "sources": list(map(make_source, range(sources)))} for n in range(claims)]}
    start = time.process_time()
    audit_report(validate(FactCheck, report), date(2026, 1, 1))
    return time.process_time() - start


def main() -> None:
    seconds(distinct, 5, 200)  # Loads the month names and the suffix list.
    print("| Claims × sources each | Every title, outlet and site distinct | One article, syndicated |")
    print("|---|---|---|")
    first: dict[object, float] = {}
    for claims, sources in SIZES:
        cells = []
        for make_source in (distinct, syndicated):
            took = seconds(make_source, claims, sources)
            each = took / (claims * sources)
            cells.append(f"{took:.1f} s ({each / first.setdefault(make_source, each):.2f})")
        print(f"| {claims} × {sources} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
