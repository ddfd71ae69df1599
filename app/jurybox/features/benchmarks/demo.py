"""A simulated panel, so that the report, the pages and the dashboard have something to show."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

from jurybox.core.formats.recorded import RecordedRow, read_recorded
from jurybox.core.formats.strict_json import dumps
from jurybox.core.jury.simulation import simulate
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.panels.service import Panels
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.idempotency import Caller

PANEL = "simulated-demo"
"""A metric carries nothing of a panel but its name, so the name says what it is."""

_CALLER = Caller("demo")
_QUESTIONS, _PAIRS, _RECENT = 1_800, 200, 120
_FAVOURS_THE_FIRST_SLOT = "sim-guesser"
_GUARDED_JURY: dict[str, Any] = {"rule": "jury", "options": {"max_error": 0.1}}
_RECENT_TERMS = (_GUARDED_JURY, {"rule": "majority"}, _GUARDED_JURY, {"rule": "jury"}, {"rule": "plurality"})


async def fill_demo(runtime: Runtime, announce: Callable[[str], object]) -> None:
    """Each step does only what is missing, so a second run adds no election, and completes one that was cut short."""
    panels = runtime.service(Panels)
    announce(f"Importing {_QUESTIONS + _PAIRS:,} simulated elections with their outcomes.")
    await panels.imports.add(PANEL, _file([*simulate(_QUESTIONS, seed=0), *_pairs()]), _CALLER)
    if await panels.calibrations.active_version(PANEL) is None:
        announce("Fitting a calibration.")
        await panels.calibrations.fit(PANEL, _CALLER)
    announce(f"Holding {_RECENT} more under jury, majority and plurality.")
    for row, terms in zip(read_recorded(_file([*simulate(_RECENT, seed=2)])), cycle(_RECENT_TERMS)):
        await _hold(runtime.service(Elections), row, terms)


def _pairs() -> list[dict[str, Any]]:
    """Pairs that are judged in both orders, for the bias audit."""
    return [
        {
            **row,
            "topic": "pairs",
            "votes": row["votes"] | {_FAVOURS_THE_FIRST_SLOT: "A"},
            "swapped": row["votes"] | {_FAVOURS_THE_FIRST_SLOT: "B"},
        }
        for row in simulate(_PAIRS, candidates=("A", "B"), seed=1)
    ]


def _file(rows: list[Any]) -> bytes:
    return b"\n".join(dumps(row | {"simulated": True}) for row in rows)


async def _hold(elections: Elections, row: RecordedRow, terms: dict[str, Any]) -> None:
    held = (await elections.newest(Filters(panel=PANEL, item=row.item.item), limit=1)).records
    election = held[0] if held else await elections.create(dumps(row.request() | terms | {"panel": PANEL}), _CALLER)
    _, outcome = await elections.get(election.subject)
    if outcome is None:
        await elections.record_outcome(election.subject, row.gold, _CALLER)
