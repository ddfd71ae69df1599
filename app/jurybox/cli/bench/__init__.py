"""The commands of `jurybox bench`, which compare voting rules with no server and fetch public data to do so on."""

import os
from pathlib import Path
from typing import Annotated

import typer

from jurybox.cli import reading
from jurybox.core.errors import quote, suggest
from jurybox.infra.errors import Problem

app = typer.Typer(
    name="bench", help="Measure which rule is best, or fetch data to measure it on.", no_args_is_help=True
)

_LIVE = "For a file of questions"


@app.command()
@reading.with_flags(without=["chosen_by"])
def run(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="Recorded votes, or questions for an ensemble; - for standard input."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write report.json, report.md and plot.png here.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON, in place of Markdown.")] = False,
    seed: Annotated[
        int, typer.Option(min=0, max=2**63 - 1, help="The seed of the split into cross-validation folds.")
    ] = 0,
    *,
    read_keywords: reading.KeywordReader,
    ensemble: Annotated[
        str | None,
        typer.Option(
            help="The ensemble to ask, by its name in the file of JURYBOX_ENSEMBLES.",
            show_default="default",
            rich_help_panel=_LIVE,
        ),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Ask at most this many questions, from the top of the file.",
            show_default="200",
            rich_help_panel=_LIVE,
        ),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Call the models. Without it, only estimate the cost.", rich_help_panel=_LIVE)
    ] = False,
    max_cost: Annotated[
        float | None, typer.Option(min=0, help="Stop before this much could be spent.", rich_help_panel=_LIVE)
    ] = None,
    mock: Annotated[
        bool, typer.Option("--mock", help="Make a free dry run, with random votes.", rich_help_panel=_LIVE)
    ] = False,
) -> None:
    """Score every rule against plurality, with intervals, on questions whose answers are known."""
    # Before NumPy loads. On matrices this small, its threads only spin and take the time of those that work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from jurybox.cli.bench import output
    from jurybox.core.formats.options import ReadOptions
    from jurybox.core.formats.questions import holds_questions

    keywords = read_keywords()
    path = getattr(file, "name", "<stdin>")
    data, source = file.read(), "standard input" if path == "<stdin>" else Path(path).name
    if out:
        output.make_folder(out)
    notes: list[str] = []
    if not any(keywords.values()) and holds_questions(data):
        from jurybox.cli.bench.asking import AskingOptions, ask

        asking = AskingOptions(ensemble or "default", limit or 200, yes, max_cost, mock)
        data, _, notes = ask(data, asking)
        source = f"{asking.ensemble} on {source}"
        if out:
            output.save(out / ("mock-votes.jsonl" if mock else "votes.jsonl"), data)
    elif mock or (ensemble, limit, max_cost) != (None, None, None):
        _refuse_as_questions(data)
    report = output.score(data, source, seed, ReadOptions.of(**keywords))
    report["notes"] += notes
    output.publish(report, out, as_json=as_json)


@app.command()
def fetch(
    name: Annotated[str, typer.Argument(help="mmlu_pro_9 (recorded votes), or mmlu_pro or arc_challenge (questions).")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write NAME.jsonl here.")] = Path(),
    base_url: Annotated[
        str | None, typer.Option(help="Download from this mirror, and not from the publisher's server.")
    ] = None,
) -> None:
    """Download a public data set, and convert it for `jurybox bench run`."""
    from jurybox.cli.bench import output
    from jurybox.cli.bench.progress import showing_progress
    from jurybox.features.benchmarks.fetch import DATA_SETS, fetch

    name = name.lower().replace("-", "_")
    if name not in DATA_SETS:
        raise Problem(f"{quote(name)} is not one of {', '.join(DATA_SETS)}.{suggest(name, DATA_SETS)}")
    data_set, path = DATA_SETS[name], out / f"{name}.jsonl"
    output.make_folder(out)
    if path.exists():
        raise Problem(f"{path} exists already. Remove it, or choose another folder with --out.")
    with showing_progress("Fetching") as progress:
        data = fetch(data_set._replace(base_url=base_url or data_set.base_url), progress)
    output.save(path, data)
    print(f"Wrote {len(data.splitlines()):,} rows to {path}. {data_set.credit}")


def _refuse_as_questions(data: bytes) -> None:
    """Raise the error for a file that is not one of questions, but was given flags that only questions take.

    If the file does not read as votes either, questions were probably meant, so the error says what is wrong with them.
    """
    from jurybox.core.errors import InvalidInput
    from jurybox.core.formats.questions import read_questions
    from jurybox.core.formats.recorded import read_recorded

    try:
        next(read_recorded(data))
    except InvalidInput:
        next(read_questions(data), None)
    raise Problem("--ensemble, --limit, --max-cost and --mock are for a file of questions, and this is not one.")
