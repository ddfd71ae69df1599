"""How the CPU time to audit a fact-checker's report grows with its claims and sources.

In brackets is the time for each source, as a multiple of that in the first row.
"""

import random
import time
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from bench.run import Run
from jurybox.core.evidence.report import FactCheck
from jurybox.core.evidence.source_check import audit_report
from jurybox.core.voting.validation import validate

SIZES = [(50, 50), (200, 50), (50, 200), (200, 200)]
DATE_FORMS = ["%Y-%m-%d", "%d %B %Y", "%m/%d/%Y", "%b %Y"]
rng = random.Random(0)
WORDS = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(2000)]


def distinct_source(number: int) -> dict[str, Any]:
    """Return a source whose title, outlet and site are new, so that no cache helps to read it."""
    day = date(2025, 1, 1) + timedelta(days=rng.randrange(365))
    outlet = " ".join(rng.sample(WORDS, 2))
    return {
        "id": f"S{number}",
        "title": " ".join(rng.sample(WORDS, 9)),
        "outlet": outlet,
        "date": day.strftime(rng.choice(DATE_FORMS)),
        "url": f"https://www.{outlet.replace(' ', '')}.co.uk/{number}",
    }


def syndicated_source(number: int) -> dict[str, Any]:
    """Return a copy of one article in a new outlet, so that every pair of sources matches."""
    source = distinct_source(number)
    return source | {"title": f"Container volumes set a record - {source['outlet']}", "date": "2025-01-20"}


def seconds_to_audit(make_source: Callable[[int], dict[str, Any]], claims: int, sources: int) -> float:
    """Return the CPU time to audit a report of so many claims, each with so many sources."""
    claim = {"text": "The port handled 4.1 million containers in 2024.", "verdict": "Supported"}
    report = {"claims": [claim | {"id": n, "sources": list(map(make_source, range(sources)))} for n in range(claims)]}
    start = time.process_time()
    audit_report(validate(FactCheck, report), date(2026, 1, 1))
    return time.process_time() - start


def measure(run: Run) -> None:
    seconds_to_audit(distinct_source, 5, 200)  # Loads the month names and the suffix list.
    run.table("Claims × sources each", "Every title, outlet and site distinct", "One article, syndicated")
    first: dict[object, float] = {}
    for claims, sources in run.size(SIZES, tiny=[(5, 5)]):
        cells = []
        for make_source in (distinct_source, syndicated_source):
            took = seconds_to_audit(make_source, claims, sources)
            each = took / (claims * sources)
            cells.append(f"{took:.1f} s ({each / first.setdefault(make_source, each):.2f})")
        run.row(f"{claims} × {sources}", *cells)
