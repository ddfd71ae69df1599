"""The entry point of the `jurybox` command, and the one place where its errors become messages."""

import sys
from typing import Annotated, NoReturn

import typer

from jurybox import __version__
from jurybox.cli import audit, bench, compare, demo, doctor, judge, mcp, report, review, serve, tally, worker
from jurybox.cli.reading import as_flags
from jurybox.cli.root_group import RootGroup
from jurybox.core.errors import InvalidInput
from jurybox.infra.errors import Misconfigured, Problem

_USAGE_ERROR = 2

app = typer.Typer(
    cls=RootGroup,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
)
for commands in (serve, worker, doctor, demo, judge, report, compare, tally, review, mcp, bench, audit):
    app.add_typer(commands.app)


def _show_version(wanted: bool) -> None:
    """Print the version and exit, if `--version` was given."""
    if wanted:
        print(f"jurybox {__version__}")
        raise typer.Exit


@app.callback()
def jurybox(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Count the votes of models, learn how far to trust each one, and keep an audit log.

    To evaluate responses in a file, start with `judge`, `report` and `compare`. To make decisions from your own code,
    start with `serve`. Run `jurybox COMMAND --help` for a command's options.
    """


def main() -> None:
    """Run the command. Bad input or a faulty set-up becomes a plain message, and exit status 2."""
    try:
        app(prog_name="jurybox")
    except InvalidInput as error:
        _fail(*(fault.describe(as_flags) for fault in error.faults))
    except (Misconfigured, Problem) as error:
        _fail(error)


def _fail(*causes: object) -> NoReturn:
    """Print each cause on standard error, and exit with the status of a usage error."""
    for cause in causes:
        print(f"jurybox: {cause}", file=sys.stderr)
    sys.exit(_USAGE_ERROR)
