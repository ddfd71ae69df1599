"""Defines the command `jurybox report`, which says all that a file of recorded votes shows, with no server."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jurybox.cli import reading
from jurybox.core.errors import InvalidInput

if TYPE_CHECKING:
    from jurybox.view.elements import ReportView

app = typer.Typer()

_MOST_NAMED = 2


@app.command()
@reading.with_flags()
def report(
    context: typer.Context,
    files: Annotated[
        list[typer.FileBinaryRead],
        typer.Argument(
            metavar="FILE...",
            help="Files of votes (CSV, .xlsx, Parquet, JSON or JSON Lines), or logs of Inspect "
            "AI, promptfoo or lm-evaluation-harness. Give - to read standard input.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT", dir_okay=False, help="Also write the report to this file, as a self-contained web page."
        ),
    ] = None,
    versus: Annotated[
        str | None, typer.Option(metavar="SYSTEM", help="Say whether each other system beats this one.")
    ] = None,
    costs: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="Read each judge's price from this YAML or JSON file, and show accuracy against cost.",
        ),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace",
            help="Where an item has several rows, count the last row. Also let an unsigned row of --outcomes (one "
            "that names no labeller) replace the item's earlier outcome. Without this flag, a "
            "row that would replace an answer is refused.",
        ),
    ] = False,
    *,
    read_keywords: reading.KeywordReader,
) -> None:
    """Say how good the judges are, how good the systems that they judged are, and what to do next."""
    from jurybox.cli.report.analysis import analyse_files, read_price_file, steps_for_a_file
    from jurybox.cli.report.printing import print_reading, print_report
    from jurybox.core.formats.recorded import File, ReadOptions
    from jurybox.core.jury.summary import summarise
    from jurybox.library.jury import Jury
    from jurybox.view import build_view
    from jurybox.view.parts import ViewOptions, gather_parts

    keywords = read_keywords()
    names = [str(getattr(file, "name", "-")) for file in files]
    if html and html.resolve() in {Path(name).resolve() for name in names}:
        raise InvalidInput.at(("--html",), f"{html} is one of the files to read.")
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    title = ", ".join(Path(name).name for name in names[:_MOST_NAMED]) + more
    contents = [File(name, file.read()) for name, file in zip(names, files, strict=True)]
    options = ReadOptions.of(**keywords)
    how_read, found, findings, calibration, plan, worst_items = analyse_files(
        contents,
        options,
        versus,
        replaces=replace,
        knows_fit=not as_json,
        lists_items=html is not None,
        prices=read_price_file(costs) if costs else None,
    )
    summary = summarise(calibration) if calibration else None
    advised = found.copy()
    panel_read = reading.as_panel_read(names, context.params)
    advised["next_steps"] = [*found["next_steps"], *steps_for_a_file(found, calibration, panel_read)]
    parts = gather_parts(advised, findings, summary, ViewOptions(versus=versus))._replace(plan=plan, is_from_file=True)
    if as_json:
        document = {
            "reading": how_read,
            "report": found,
            "calibration": calibration and Jury(calibration).summary(),
            **findings.overview,
            **({"plan": plan} if plan else {}),
        }
        sys.stdout.write(json.dumps(document, allow_nan=False) + "\n")
    else:
        print_reading(how_read)
        print_report(build_view(title, parts))
    if html:
        _write_page(html, build_view(title, parts._replace(worst_items=worst_items)), how_read)


def _write_page(path: Path, view: "ReportView", how_read: str) -> None:
    """Write the report to `path` as one self-contained HTML page, and say so on standard error."""
    from jurybox.server.pages.report import standalone_page

    try:
        path.write_text(standalone_page(view, how_read), encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise InvalidInput.at(("--html",), f"{path} cannot be written: {error.strerror}.") from None
    print(f"Wrote {path}.", file=sys.stderr)
