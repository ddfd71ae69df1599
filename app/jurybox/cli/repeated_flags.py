"""Typer keeps the last of a repeated flag's values, and drops the others without a word."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperGroup


class RefusingRepeats(TyperGroup):
    """As the root of the commands, it checks whichever of them is run."""

    # Typer keeps the classes of its parser private, hence `Any`.
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeats(typer.Context(command, parent=ctx, info_name=name), rest)
        return name, command, rest


def _refuse_repeats(context: Any, arguments: list[str]) -> None:
    command = context.command
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple and (option.secondary_opts or not option.is_flag):
            raise typer.BadParameter(f"It was given {times} times, and takes one value.", context, option)
    if isinstance(command, TyperGroup) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_repeats(typer.Context(inner, parent=context, info_name=rest[0]), rest[1:])
