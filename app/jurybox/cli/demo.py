"""The command `jurybox demo`, which stores a simulated panel to look at."""

import asyncio
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from jurybox.features.panels.schemas import PanelReport

app = typer.Typer()


@app.command()
def demo() -> None:
    """Store simulated votes in the panel `simulated-demo`, so that the pages have something to show.

    The votes go into the database that `serve` uses, and stay in its audit log like any others. Running the command
    again adds no more.
    """
    report = asyncio.run(_store_demo_panel())
    print(f"\nThe panel {report['panel']} has {report['elections']:,} simulated elections. No real judge voted.\n")
    for judge in report["judges"]:
        if judge["accuracy"] is not None:
            print(f"  {judge['voter']:<12} is right {judge['accuracy']:.0%} of the time")
    if (size := report["effective_size"]) is not None:
        print(f"\nThese {len(report['judges'])} judges err together, and are worth {size:.1f} independent ones.")
    print(f"With `jurybox serve` running, see http://127.0.0.1:8000/ui/panels/{report['panel']}")


async def _store_demo_panel() -> "PanelReport":
    """Migrate the database, store the simulated panel's elections in it, and return that panel's report."""
    from jurybox.features.benchmarks.demo import PANEL, fill_demo
    from jurybox.features.panels.computations import Selection
    from jurybox.features.panels.service import Panels
    from jurybox.features.registry import build_runtime
    from jurybox.infra.settings import Settings
    from jurybox.infra.storage.schema import migrate

    async with build_runtime(Settings.load()) as runtime:
        await migrate(runtime.database)
        await fill_demo(runtime, print)
        return await runtime.service(Panels).report(Selection(PANEL))
