"""The command `jurybox doctor`, which says what is wrong with a set-up and how to mend it."""

import asyncio
from typing import Annotated

import typer

app = typer.Typer()

_LABELS = {"ok": "ok", "warning": "WARNING", "fault": "FAULT"}


@app.command()
def doctor(
    call: Annotated[
        bool, typer.Option("--call", help="Also ask each model one short question. The cost is printed first.")
    ] = False,
) -> None:
    """Check the settings, the database, Redis, the API keys and the ensembles.

    The command says how to fix each fault that it finds, and then exits with 1.
    """
    from jurybox.cli.checkup import check_all
    from jurybox.infra import logs

    async def count_faults() -> int:
        faults = 0
        async for part, finding in check_all(call=call):
            faults += finding.level == "fault"
            print(f"{_LABELS[finding.level]:<8} {part:<10} {finding.text}", flush=True)
        return faults

    logs.silence()
    if faults := asyncio.run(count_faults()):
        print(f"Faults to fix: {faults}.")
        raise typer.Exit(1)
    print("No fault was found.")
