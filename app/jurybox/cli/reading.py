"""Defines the flags of every command that reads recorded votes. Their values go to `ReadOptions.of`."""

import inspect
import json
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jurybox.core.errors import InvalidInput

if TYPE_CHECKING:
    from jurybox.core.tasks import Task


def as_flags(options: Mapping[str, str]) -> str:
    """Write suggested options as flags that can be pasted into a shell: `--ignore='my notes'`."""
    flags = (f"--{name.replace('_', '-')}={shlex.quote(value)}" for name, value in options.items())
    return " ".join("--replace" if flag == "--replace=true" else flag for flag in flags)  # That flag takes no value.


def flag(metavar: str, text: str) -> Any:
    """Return a Typer option that `--help` lists under "Reading the file", with `text` as its help."""
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Reading the file", show_default=False)


Columns = Annotated[
    list[str] | None, flag("ROLE:NAME,…", "Give columns or keys their roles, as in item:id,vote:label.")
]
Voters = Annotated[
    list[str] | None, flag("NAME,…", "The columns that hold judges' votes, in a table with a column for each judge.")
]
Annotators = Annotated[
    list[str] | None,
    flag("NAME,…", "The columns or voters that are people and not judges, in the order in which they were asked."),
]
Criteria = Annotated[
    list[str] | None,
    flag("NAME,…", "The columns that each hold one criterion's votes, in a file from a single judge."),
]
Ignore = Annotated[
    list[str] | None,
    flag("NAME,…", "Columns to keep only as metadata, so that they are not read as judges or outcomes."),
]
Candidates = Annotated[list[str] | None, flag("NAME,…", "The labels that every row allows, such as pass,fail.")]
Scale = Annotated[str | None, flag("LOW,HIGH", "Read every row's votes as grades on this scale.")]
Encoding = Annotated[str | None, flag("NAME", "The text's encoding, such as cp1250.")]
Missing = Annotated[list[str] | None, flag("WORD,…", "More words that mean no vote or no outcome: ERROR,-1.")]
ChosenBy = Annotated[
    str | None,
    flag(
        "random|outcome",
        "How the labelled rows were chosen: `random` for a random sample, or `outcome` for a set such as fifty good "
        "and fifty bad examples.",
    ),
]
TaskFile = Annotated[
    Path | None, flag("FILE", "A task file, as YAML or JSON, which gives the labels or the scale of each criterion.")
]
OutcomesFile = Annotated[
    list[Path] | None,
    flag(
        "FILE",
        "A file of people's labels to join to the votes, with the columns `item` and `gold`. Repeat the flag for "
        "each file.",
    ),
]
Judges = Annotated[
    str | None,
    flag("scorers|models", "In an evaluation's log, treat its scorers or its evaluated models as the judges."),
]

_FLAGS = {
    "task": TaskFile,
    "outcomes": OutcomesFile,
    "chosen_by": ChosenBy,
    "columns": Columns,
    "voters": Voters,
    "annotators": Annotators,
    "criteria": Criteria,
    "ignore": Ignore,
    "candidates": Candidates,
    "scale": Scale,
    "missing": Missing,
    "encoding": Encoding,
    "judges": Judges,
}

Command = Callable[..., None]
KeywordReader = Callable[[], dict[str, Any]]
"""A function that calls `read_keywords` with the flags that a command was given."""


def with_flags(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Return a decorator that replaces a command's parameter `read_keywords` by the flags for reading votes."""
    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _FLAGS.items()
        if name not in without
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            given = {each.name: arguments.pop(each.name) for each in flags}
            command(**arguments, read_keywords=partial(read_keywords, **given))

        own = inspect.signature(command).parameters.values()
        parameters = [
            each for parameter in own for each in (flags if parameter.name == "read_keywords" else [parameter])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def as_panel_read(paths: Sequence[str], given: Mapping[str, Any]) -> str:
    """Write the Python call that reads files as a command did: `jurybox.Panel.read("a.csv", chosen_by="random")`.

    `given` holds the command's parameters by name. Standard input, which has no path, is written as FILE.
    """
    write = partial(json.dumps, ensure_ascii=False, default=str)
    arguments = ["FILE" if path in ("-", "<stdin>") else write(path) for path in paths]
    for name in _FLAGS:
        if value := given.get(name):
            is_repeated = isinstance(value, list | tuple) and name != "outcomes"
            arguments.append(f"{name}={write(','.join(value) if is_repeated else value)}")
    if given.get("replace"):
        arguments.append("replace=True")
    return f"jurybox.Panel.read({', '.join(arguments)})"


def read_task_file(path: Path) -> "Task | None":
    """Read the task that `--task` names. A fault in it is located under the file's name."""
    from jurybox.library.tasks import load_task

    try:
        return load_task(path)
    except OSError as error:
        raise InvalidInput.at(("--task",), f"{path} cannot be read: {error.strerror}.") from None


def read_keywords(
    task: Path | None = None, outcomes: list[Path] | None = None, **flags: list[str] | str | None
) -> dict[str, Any]:
    """Return the flags as keywords of `ReadOptions.of` and `Panel.read`. A repeated flag adds to its list."""
    from jurybox.core.formats.lines import File
    from jurybox.core.formats.options import ReadOptions

    keywords: dict[str, Any] = {
        name: ",".join(given) if isinstance(given, list) else given for name, given in flags.items()
    }
    if task:
        keywords["task"] = read_task_file(task)
    for path in outcomes or ():
        try:
            keywords.setdefault("outcomes", []).append(File(str(path), path.read_bytes()))
        except OSError as error:
            raise InvalidInput.at(("--outcomes",), f"{path} cannot be read: {error.strerror}.") from None
    try:
        ReadOptions.of(**keywords)
    except InvalidInput as error:
        raise error.relocated(lambda loc: (f"--{loc[0]}",)) from None
    return keywords
