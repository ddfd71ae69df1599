"""The group at the root of the commands, which mends two of Typer's habits for all of them."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperArgument, TyperGroup


class RootGroup(TyperGroup):
    """Refuses a repeated flag, and keeps Python's types out of `--help`, for whichever command is run."""

    # Typer keeps the classes of its parser private, hence `Any`.
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Tidy every command's help, and then parse the arguments as Typer does."""
        _hide_python_types(self, ctx)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """Find the command to run as Typer does, and refuse any option of one value that it is given twice."""
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeats(typer.Context(command, parent=ctx, info_name=name), rest)
        return name, command, rest


def _hide_python_types(command: Any, context: Any) -> None:
    """Stop the help of a command and its subcommands from showing a type such as `<bool>` after a flag or argument."""
    for parameter in command.get_params(context):
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    for inner in getattr(command, "commands", {}).values():
        _hide_python_types(inner, context)


def _refuse_repeats(context: Any, arguments: list[str]) -> None:
    """Refuse an option of one value that is given twice. Typer would keep the last value, and say nothing."""
    command = context.command
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple and (option.secondary_opts or not option.is_flag):
            raise typer.BadParameter(f"It was given {times} times, and takes one value.", context, option)
    if isinstance(command, TyperGroup) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_repeats(typer.Context(inner, parent=context, info_name=rest[0]), rest[1:])
