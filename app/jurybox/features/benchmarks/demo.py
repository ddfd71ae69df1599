"""A simulated panel, so that the report, the pages and the dashboard have something to show."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

from jurybox.core.formats.recorded import RecordedRow, read_recorded
from jurybox.core.formats.strict_json import dumps
from jurybox.core.jury.simulation import simulate
from jurybox.features.elections.outcomes import Outcomes
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.panels.service import Panels
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.idempotency import Caller

PANEL = "simulated-demo"
"""The demo panel's name. A metric carries nothing of a panel but its name, so the name says that it is simulated."""

_CALLER = Caller("demo")
_QUESTIONS, _PAIRS, _RECENT = 1_800, 200, 120
_FAVOURS_THE_FIRST_SLOT = "sim-guesser"
_GUARDED_JURY: dict[str, Any] = {"rule": "jury", "options": {"max_error": 0.1}}
_RECENT_SETTINGS = (_GUARDED_JURY, {"rule": "majority"}, _GUARDED_JURY, {"rule": "jury"}, {"rule": "plurality"})


async def fill_demo(runtime: Runtime, announce: Callable[[str], object]) -> None:
    """Fill the demo panel: import simulated elections, fit a calibration, and hold some more elections.

    Each step does only what is missing, so a second run adds no election, and completes one that was cut short.
    """
    panels = runtime.service(Panels)
    announce(f"Importing {_QUESTIONS + _PAIRS:,} simulated elections with their outcomes.")
    await panels.imports.add(PANEL, _as_simulated_file([*simulate(_QUESTIONS, seed=0), *_pairwise_rows()]), _CALLER)
    if await panels.calibrations.active_version(PANEL) is None:
        announce("Fitting a calibration.")
        await panels.calibrations.fit(PANEL, _CALLER)
    announce(f"Holding {_RECENT} more under jury, majority and plurality.")
    for row, settings in zip(read_recorded(_as_simulated_file([*simulate(_RECENT, seed=2)])), cycle(_RECENT_SETTINGS)):
        await _hold_once(runtime, row, settings)


def _pairwise_rows() -> list[dict[str, Any]]:
    """Simulate pairs that are judged in both orders, with one judge that always picks the first, for the bias audit."""
    return [
        {
            **row,
            "topic": "pairs",
            "votes": row["votes"] | {_FAVOURS_THE_FIRST_SLOT: "A"},
            "swapped": row["votes"] | {_FAVOURS_THE_FIRST_SLOT: "B"},
        }
        for row in simulate(_PAIRS, candidates=("A", "B"), seed=1)
    ]


def _as_simulated_file(rows: list[Any]) -> bytes:
    """Write rows as a recorded-votes file, with each marked as simulated."""
    return b"\n".join(dumps(row | {"simulated": True}) for row in rows)


async def _hold_once(runtime: Runtime, row: RecordedRow, settings: dict[str, Any]) -> None:
    """Hold a row's election under these settings and record its outcome, skipping whichever was done before."""
    elections, outcomes = runtime.service(Elections), runtime.service(Outcomes)
    held = (await elections.newest(Filters(panel=PANEL, item=row.item.item), limit=1)).records
    election = held[0] if held else await elections.create(dumps(row.request() | settings | {"panel": PANEL}), _CALLER)
    if not await outcomes.latest([election]):
        await outcomes.record(election.subject, row.gold, _CALLER)
