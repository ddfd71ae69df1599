"""The command `jurybox tally`, which counts the ballots in a file with no server."""

import sys
from typing import Annotated

import typer

from jurybox.cli import reading
from jurybox.core.errors import InvalidInput

app = typer.Typer()


@app.command()
def tally(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="A JSON, CSV, .xlsx, Parquet or PrefLib file; - for standard input.")
    ],
    rule: Annotated[str | None, typer.Option(help="How to count, such as plurality, borda, stv or schulze.")] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="An option of the rule, such as min_share=2/3. It can be repeated."),
    ] = None,
    tie_break: Annotated[str | None, typer.Option(help="none (the default), lexicographic or random.")] = None,
    seed: Annotated[int | None, typer.Option(help="For a random tie-break. By default one is drawn and shown.")] = None,
    quorum: Annotated[int | None, typer.Option(help="The fewest counted ballots that may decide.")] = None,
    cells: Annotated[
        str | None,
        typer.Option(
            help="What a CSV file with a column for each candidate holds: "
            "ranks, scores, probabilities, approvals, choices or judgements."
        ),
    ] = None,
    top: Annotated[int | None, typer.Option(help="Also pick a short list of so many.")] = None,
    veto: Annotated[
        list[str] | None,
        typer.Option(metavar="VOTER", help="A voter whose consent the candidate --against needs. It can be repeated."),
    ] = None,
    against: Annotated[str | None, typer.Option(metavar="NAME", help="The candidate that --veto guards.")] = None,
    ignore: reading.Ignore = None,
    candidates: Annotated[list[str] | None, reading.flag("NAME,…", "The columns that are candidates.")] = None,
    encoding: reading.Encoding = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")] = False,
) -> None:
    """Count the ballots in a JSON, CSV or PrefLib file. Flags take the place of what a JSON request says."""
    from jurybox.cli.tally.counting import count_file
    from jurybox.cli.tally.result_table import print_result
    from jurybox.core.formats import strict_json
    from jurybox.core.formats.options import ReadOptions

    if bool(veto) != (against is not None):
        raise InvalidInput.at((), "--veto and --against go together: who may object, and to which candidate.")
    flags = {"rule": rule, "tie_break": tie_break, "seed": seed, "quorum": quorum, "top": top}
    given = {name: value for name, value in flags.items() if value is not None}
    vetoes = {"veto": {"voters": veto, "against": against}} if veto else {}
    read_options = ReadOptions.of(**reading.read_keywords(ignore=ignore, candidates=candidates, encoding=encoding))
    how_read, result = count_file(file.read(), given | vetoes, option or [], cells, read_options)
    if as_json:
        sys.stdout.buffer.write(strict_json.dumps({"reading": how_read, **result}) + b"\n")
    else:
        print_result(how_read, result)
