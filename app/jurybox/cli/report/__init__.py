"""`jurybox report`: all that recorded votes show, with no server."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from jurybox.cli import reading

app = typer.Typer()

_MOST_NAMED = 2


@app.command()
def report(
    files: Annotated[
        list[typer.FileBinaryRead],
        typer.Argument(
            metavar="FILE...",
            help="Recorded votes as JSON Lines or CSV, or an evaluation's logs; - for standard input.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", dir_okay=False, help="Also write one self-contained page.")
    ] = None,
    versus: Annotated[
        str | None, typer.Option(metavar="SYSTEM", help="Add each system's difference from this one.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Of rows with one id, count the last.")] = False,
    columns: reading.Columns = None,
    voters: reading.Voters = None,
    ignore: reading.Ignore = None,
    candidates: reading.Candidates = None,
    scale: reading.Scale = None,
    encoding: reading.Encoding = None,
    judges: reading.Judges = None,
) -> None:
    """Say how good the judges are, how good the systems that they judged are, and what to do next."""
    from jurybox.cli.report.findings import examine, write_page
    from jurybox.cli.report.printing import print_findings
    from jurybox.core.errors import InvalidInput
    from jurybox.core.formats.recorded import File, ReadOptions

    keywords = reading.read_keywords(
        columns=columns,
        voters=voters,
        ignore=ignore,
        candidates=candidates,
        scale=scale,
        encoding=encoding,
        judges=judges,
    )
    names = [str(getattr(file, "name", "-")) for file in files]
    if html and html.resolve() in {Path(name).resolve() for name in names}:
        raise InvalidInput.at(("--html",), f"{html} is one of the files to read.")
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    title = ", ".join(Path(name).name for name in names[:_MOST_NAMED]) + more
    contents = [File(name, file.read()) for name, file in zip(names, files, strict=True)]
    findings = examine(contents, ReadOptions.of(**keywords), versus, replaces=replace, knows_fit=not as_json)
    if as_json:
        sys.stdout.write(json.dumps(findings.document, allow_nan=False) + "\n")
    else:
        print_findings(title, findings, versus)
    if html:
        write_page(html, title, findings)
