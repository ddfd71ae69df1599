"""Run one of the benchmarks behind the manual's figures, or convert a public data set for them."""

import ast
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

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


def add_benchmark(name: str, file: Path) -> None:
    """Add a command that calls the file's `measure`. The file's docstring is the help, so listing imports nothing."""

    @app.command(name, help=ast.get_docstring(ast.parse(file.read_bytes())), rich_help_panel="Benchmarks")
    def command(tiny: Tiny = False, data: Data = None) -> None:
        run = Run(is_tiny=tiny, data=data)
        import_module(f"bench.benchmarks.{file.stem}").measure(run)
        raise typer.Exit(int(run.has_missed_a_target))


for name, file in BENCHMARKS.items():
    add_benchmark(name, file)

if __name__ == "__main__":
    app(prog_name="python -m bench")
