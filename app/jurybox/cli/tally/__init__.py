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
        typer.FileBinaryRead,
        typer.Argument(help="The ballots, as a JSON, CSV, .xlsx, Parquet or PrefLib file. Use - for standard input."),
    ],
    rule: Annotated[str | None, typer.Option(help="The voting rule, such as plurality, borda, stv or schulze.")] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="An option of the rule, such as min_share=2/3. It can be repeated."),
    ] = None,
    tie_break: Annotated[
        str | None, typer.Option(help="How to pick a winner from a tie: none (the default), lexicographic or random.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The seed for a random tie-break. By default, a seed is drawn and printed.")
    ] = None,
    quorum: Annotated[
        int | None, typer.Option(help="Declare no winner unless at least this many ballots are counted.")
    ] = None,
    cells: Annotated[
        str | None,
        typer.Option(
            help="For a table with a column for each candidate, say what the cells hold: ranks, scores, "
            "probabilities, approvals, choices or judgements."
        ),
    ] = None,
    top: Annotated[int | None, typer.Option(help="Also print a short list of this many best candidates.")] = None,
    veto: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VOTER", help="Give this voter a veto over the candidate named by --against. It can be repeated."
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The candidate that can win only if every --veto voter votes for it."),
    ] = None,
    ignore: reading.Ignore = None,
    candidates: Annotated[list[str] | None, reading.flag("NAME,…", "The columns that are candidates.")] = None,
    encoding: reading.Encoding = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")] = False,
) -> None:
    """Count the ballots in a file, with no server. If the file is a JSON request, options override its settings."""
    from jurybox.cli.tally.counting import count_file
    from jurybox.cli.tally.result_table import print_result
    from jurybox.core.formats import strict_json
    from jurybox.core.formats.options import ReadOptions

    if bool(veto) != (against is not None):
        raise InvalidInput.at(
            (),
            "Give both --veto and --against. --veto names a voter, and --against names the candidate that "
            "the voter can block.",
        )
    flags = {"rule": rule, "tie_break": tie_break, "seed": seed, "quorum": quorum, "top": top}
    given = {name: value for name, value in flags.items() if value is not None}
    vetoes = {"veto": {"voters": veto, "against": against}} if veto else {}
    read_options = ReadOptions.of(**reading.read_keywords(ignore=ignore, candidates=candidates, encoding=encoding))
    how_read, result = count_file(file.read(), given | vetoes, option or [], cells, read_options)
    if as_json:
        sys.stdout.buffer.write(strict_json.dumps({"reading": how_read, **result}) + b"\n")
    else:
        print_result(how_read, result)
