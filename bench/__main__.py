"""Run one of the benchmarks behind the manual's figures, or convert a public data set for them."""

import ast
import sys
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from bench.data import SOURCE_OF, convert
from bench.rows import json_lines
from bench.run import Run

BENCHMARKS = {file.stem.replace("_", "-"): file for file in sorted(Path(__file__).parent.glob("benchmarks/[!_]*.py"))}

app = typer.Typer(help=__doc__, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Tiny = Annotated[
    bool, typer.Option("--tiny", help="Only check that it runs: small sizes, simulated data and no targets.")
]
Data = Annotated[
    Path | None,
    typer.Option(exists=True, help="The folder of converted data sets, or one file of recorded votes to use instead."),
]


DataSet = StrEnum("DataSet", {name: name for name in SOURCE_OF})


@app.command("data", rich_help_panel="Data")
def convert_data_set(
    name: DataSet,
    clone: Annotated[Path | None, typer.Option("--from", help="A clone of the publisher's repository.")] = None,
    out: Annotated[Path, typer.Option(help="The folder in which to write NAME.jsonl.")] = Path("data-sets"),
) -> None:
    """Convert a public data set to recorded votes. Without --from, say how to clone its repository."""
    source = SOURCE_OF[name]
    folder = source.repository.partition("/")[2]
    how = f"git clone https://github.com/{source.repository} && git -C {folder} checkout {source.commit}"
    if clone is None:
        print(f"{how}\npython -m bench data {name} --from {folder} --out {out}")
        return
    try:
        rows = convert(name, clone)
    except FileNotFoundError as error:
        print(f"{error.filename} is missing. To get the source of {name}:\n{how}", file=sys.stderr)
        raise typer.Exit(1) from None
    out.mkdir(parents=True, exist_ok=True)
    (out / f"{name}.jsonl").write_bytes(json_lines(rows))
    print(f"Wrote {len(rows):,} rows to {out / name}.jsonl, from {source.repository} ({source.credit}).")


def add_benchmark(name: str, file: Path) -> None:
    """Add a command that calls the file's `measure`. The file's docstring is the help, read without importing it."""

    description = ast.get_docstring(ast.parse(file.read_bytes()))
    can_narrow = "--only" in description
    narrowing = typer.Option(metavar="WORD", help="Measure only this part. May be repeated.", hidden=not can_narrow)
    is_priced = "--prices" in description
    pricing = typer.Option(
        exists=True, dir_okay=False, help="A YAML or JSON file of prices, by data set and judge.", hidden=not is_priced
    )

    @app.command(name, help=description, rich_help_panel="Benchmarks")
    def command(
        tiny: Tiny = False,
        data: Data = None,
        only: Annotated[list[str] | None, narrowing] = None,
        prices: Annotated[Path | None, pricing] = None,
    ) -> None:
        if only and not can_narrow:
            raise typer.BadParameter(f"{name} can only be run whole.", param_hint="--only")
        if prices and not is_priced:
            raise typer.BadParameter(f"{name} uses no prices.", param_hint="--prices")
        run = Run(is_tiny=tiny, data=data, only=tuple(only or ()), prices=prices)
        import_module(f"bench.benchmarks.{file.stem}").measure(run)
        raise typer.Exit(int(run.has_missed_a_target))


for name, file in BENCHMARKS.items():
    add_benchmark(name, file)

if __name__ == "__main__":
    app(prog_name="python -m bench")
