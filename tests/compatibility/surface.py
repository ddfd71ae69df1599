"""Every name that a program may rely on, beyond the OpenAPI schema, as lines that a later release must still have."""

import inspect

from typer.main import get_command

import jurybox
from jurybox.cli.main import app
from jurybox.features.registry import FEATURES
from jurybox.infra.settings import EnvironmentSettings

_BY_POSITION = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def surface():
    """The names, and apart from them the arguments that a caller must give: these may go, but never come."""
    lines = {*_commands(get_command(app), "jurybox"), *_settings(), *_python()}
    required = {line for line in lines if line.endswith(" required")}
    return {"names": sorted(lines - required), "required": sorted(required)}


def _commands(command, name):
    yield name
    for parameter in command.params:
        yield from (f"{name}: {flag}" for flag in parameter.opts)
        if parameter.required:
            yield f"{name}: {parameter.opts[0]} required"
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _settings():
    assert FEATURES, "Importing the features is what declares their settings."
    return (f"JURYBOX_{name.upper()}" for group in EnvironmentSettings.__subclasses__() for name in group.model_fields)


def _python():
    for name in jurybox.__all__:
        exported = getattr(jurybox, name)
        yield from _signature(f"jurybox.{name}", exported.__init__ if inspect.isclass(exported) else exported)
        if inspect.isclass(exported):
            for member, value in inspect.getmembers(exported, inspect.isfunction):
                if not member.startswith("_"):
                    yield from _signature(f"jurybox.{name}.{member}", value)


def _signature(name, function):
    yield name
    if inspect.isfunction(function):
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            yield f"{name}: {parameter.name}"
            if parameter.kind in _BY_POSITION:
                yield f"{name}: {parameter.name} at {place}"
            if parameter.default is parameter.empty and "VAR" not in parameter.kind.name:
                yield f"{name}: {parameter.name} required"
