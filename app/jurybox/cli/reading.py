"""The flags of every command that reads recorded votes. Their values go to `ReadOptions.of`."""

import re
from typing import Annotated, Any

import typer

from jurybox.core.errors import Fault, InvalidInput

_SUGGESTED_OPTION = re.compile(r"(?:(?<=ay )|(?<=as in )|(?<=, )|(?<= or ))(?=(?:columns|voters|ignore|judges|scale)=)")


def as_flags(message: str) -> str:
    """A reader suggests `ignore=notes`, as the route and Python take it. A command takes `--ignore=notes`."""
    return _SUGGESTED_OPTION.sub("--", message)


def flag(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Reading the file", show_default=False)


Columns = Annotated[list[str] | None, flag("ROLE:NAME,…", "Which column or key plays which role: item:id,vote:label.")]
Voters = Annotated[list[str] | None, flag("NAME,…", "The columns of a wide file that hold its judges' votes.")]
Ignore = Annotated[list[str] | None, flag("NAME,…", "Columns that play no role.")]
Candidates = Annotated[list[str] | None, flag("NAME,…", "The candidates of every row.")]
Scale = Annotated[str | None, flag("LOW,HIGH", "Read every row's votes as grades on this scale.")]
Encoding = Annotated[str | None, flag("NAME", "The text's encoding, such as cp1250.")]
Judges = Annotated[str | None, flag("scorers|models", "Who the voters are in an evaluation's log.")]


def read_keywords(**flags: list[str] | str | None) -> dict[str, Any]:
    """The flags as keywords of `ReadOptions.of` and `Panel.read`. A repeated flag adds to its list."""
    from jurybox.core.formats.options import ReadOptions

    keywords: dict[str, Any] = {
        name: ",".join(given) if isinstance(given, list) else given for name, given in flags.items()
    }
    try:
        ReadOptions.of(**keywords)
    except InvalidInput as error:
        raise InvalidInput(Fault((f"--{loc[0]}",), msg) for loc, msg in error.faults) from None
    return keywords
