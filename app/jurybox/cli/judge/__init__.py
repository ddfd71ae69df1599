"""Defines `jurybox judge`, which has an ensemble judge a file of responses and writes the recorded votes."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from jurybox.cli import reading
from jurybox.infra.errors import Problem

app = typer.Typer()


@app.command()
def judge(
    file: Annotated[Path, typer.Argument(help="A table of responses: CSV, JSON Lines, JSON, .xlsx or Parquet.")],
    task: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The task file, which gives the judges their instructions, rubrics, and labels or scales.",
        ),
    ] = None,
    ensemble: Annotated[
        str, typer.Option(metavar="NAME", help="The ensemble to call, by its name in the file at JURYBOX_ENSEMBLES.")
    ] = "default",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write the votes here, not to standard output.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Call the models. Without it, only estimate the cost.")] = False,
    max_cost: Annotated[
        float | None,
        typer.Option(
            min=0, help="Stop before the run could spend more than this, in the currency of the members' prices."
        ),
    ] = None,
    system: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The system that produced the responses, for the rows that have no `system`."
        ),
    ] = None,
    panel: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Have the server at JURYBOX_URL do the judging, and store the votes in this panel."
        ),
    ] = None,
    columns: reading.Columns = None,
    ignore: reading.Ignore = None,
    encoding: reading.Encoding = None,
) -> None:
    """Have models judge each response in a file, and write their votes. Run the command again to resume."""
    from jurybox.cli.judge.judging import JudgeFlags, judge_file

    if task is None and panel is None:
        raise Problem("Give the task as --task, or a --panel that has one.")
    if panel is not None and max_cost is not None:
        raise Problem(
            "With --panel the server calls the models, so this command cannot enforce --max-cost. Leave it out."
        )
    if out and out.resolve() in (file.resolve(), task and task.resolve()):
        raise Problem(f"--out: {out} is one of the files to read. Choose another name.")
    keywords = reading.read_keywords(task=task, columns=columns, ignore=ignore, encoding=encoding)
    asyncio.run(judge_file(file, keywords, JudgeFlags(ensemble, out, yes, max_cost, system, panel)))
