"""Defines `jurybox compare`, which says whether a new system is worse than a base, with an exit status for CI."""

import json
import sys
from functools import partial
from typing import Annotated

import typer

from jurybox.cli import reading
from jurybox.cli.terminal import printable
from jurybox.core.errors import InvalidInput
from jurybox.infra.errors import Problem

app = typer.Typer()

_WORSE = 1


@app.command()
@reading.with_flags()
def compare(
    files: Annotated[
        list[typer.FileBinaryRead],
        typer.Argument(
            metavar="BASE [NEW]",
            help="The base system's file of votes and then the new system's, or one file that holds "
            "both systems. Evaluation logs work too.",
        ),
    ],
    base: Annotated[
        str | None,
        typer.Option(metavar="SYSTEM", help="The name of the base system, where a file holds several systems."),
    ] = None,
    new: Annotated[
        str | None,
        typer.Option(metavar="SYSTEM", help="The name of the new system, where a file holds several systems."),
    ] = None,
    margin: Annotated[
        float,
        typer.Option(
            help="How much worse the new system may be without failing. For labels, give a share: "
            "0.02 is two percentage points. For grades, give points of the scale."
        ),
    ] = 0,
    label: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The good label, whose share is compared. The default is the task's first label, or else `pass`.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Where an item has several rows, count the last row.")
    ] = False,
    *,
    read_keywords: reading.KeywordReader,
) -> None:
    """Say whether a new system is worse than a base. Exit with 1 if it clearly is, and with 2 for bad input."""
    from jurybox.cli.compare.markdown import as_markdown
    from jurybox.cli.compare.worse_items import worse_items
    from jurybox.cli.report.printing import print_reading, print_section
    from jurybox.core.comparison import ComparisonOptions, compare_systems
    from jurybox.core.formats.recorded import File, Notes, ReadOptions
    from jurybox.library.history import history_of
    from jurybox.library.sides import SystemSource, rows_of_sides, system_names
    from jurybox.view.comparison import as_view

    if len(files) > 2 or (len(files) == 1 and not (base and new and base.casefold() != new.casefold())):
        raise Problem("Give two files, or one file and two of its systems as --base and --new.")
    if as_json and markdown:
        raise Problem("Give --json or --markdown, not both.")
    keywords = read_keywords()
    options, notes = ReadOptions.of(**keywords), Notes()
    contents = [File(str(getattr(file, "name", "-")), file.read()) for file in files]
    sources = SystemSource("base", contents[0], base), SystemSource("new", contents[-1], new)
    names = system_names(*sources, options)
    rows = partial(rows_of_sides, sources, names, options)
    history = history_of(rows, options, notes, replaces=replace)
    # The JSON and the Markdown are for other programs, so with those the reading is a message.
    for warning in [*[notes.reading] * (as_json or markdown), *notes.describe_warnings(reading.as_flags)]:
        print(f"jurybox: {printable(warning)}", file=sys.stderr)
    try:
        asked = ComparisonOptions(margin, label, options.task)
        found = compare_systems(history.record, *names, asked, history.items.__getitem__)
    except InvalidInput as error:
        raise error.relocated(lambda loc: (f"--{loc[0]}",) if loc else loc) from None
    titles = sources[0].title, sources[1].title
    if as_json:
        print(json.dumps(found, allow_nan=False))
    elif markdown:
        text = as_markdown(found, *titles, margin, worse_items(found, history, rows(None), names[0]))
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    else:
        print_reading(notes.reading)
        print_section(as_view(found, *titles, margin))
    if found["verdict"] == "worse":
        raise typer.Exit(_WORSE)
