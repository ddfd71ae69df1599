"""Joins a file and the command's flags into one request, and counts it."""

import secrets
from dataclasses import replace
from typing import Any

from jurybox.cli.reading import as_flags
from jurybox.core.errors import quote
from jurybox.core.formats import strict_json
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.profiles import Cells, ElectionFile, read_election
from jurybox.core.record.reading_summary import describe_election
from jurybox.core.voting import RULES, Fault, InvalidInput, Limits, Result, tally
from jurybox.infra.settings import Settings

_LOCAL_LIMITS = {"ballots": 10_000_000, "cells": 1_000_000_000}


def count_file(
    data: bytes, flags: dict[str, Any], settings: list[str], cells: str | None, read_options: ReadOptions
) -> tuple[str, Result]:
    """Return how a file was read, and the count of its ballots. A fault names the line or the flag that caused it.

    `flags` holds the request's fields that were given as flags, and `settings` the rule's options as NAME=VALUE. Both
    take the place of what the file says.
    """
    election = read_election(
        data, rule=flags.get("rule"), cells=_read_cells(cells), options=read_options, write_options=as_flags
    )
    result = _count(election, flags, dict(map(_read_setting, settings)))
    return describe_election(election.request["profile"]), result


def _count(election: ElectionFile, flags: dict[str, Any], options: dict[str, Any]) -> Result:
    """Lay the flags and the rule's options over the file's own request, count it, and return the result."""
    request = election.request | flags
    if "rule" not in request:
        raise InvalidInput.at((), f"Say how to count with --rule: {', '.join(RULES)}.")
    dropped = _options_of_another_rule(election.request, flags.get("rule"))
    if isinstance(inherited := request.get("options") or {}, dict):
        request["options"] = {name: value for name, value in inherited.items() if name not in dropped} | options
    try:
        result = tally(request, limits=_limits(), draw_seed=lambda: secrets.randbits(32))
    except InvalidInput as error:
        raise _faults_of_flags(error, flags, options) or election.locate(error) from None
    unused = [f"The file's option {quote(name)} does not apply to this rule." for name in dropped]
    result["conventions"][:0] = [*election.conventions, *unused]
    return result


def _limits() -> Limits:
    """Return the configured limits, with the defaults for ballots and cells raised.

    Those defaults protect a server from its callers, whereas here the caller's own machine does the work.
    """
    settings = Settings.load()
    raised = {name: most for name, most in _LOCAL_LIMITS.items() if f"max_{name}" not in settings.model_fields_set}
    return replace(settings.limits, **raised)


def _options_of_another_rule(request: dict[str, Any], rule: str | None) -> list[str]:
    """Return the names of the file's options that the rule given by `--rule` does not take, if it names another."""
    options = request.get("options")
    if rule not in RULES or request.get("rule", rule) == rule or not isinstance(options, dict):
        return []
    return [name for name in options if name not in RULES[rule].options.model_fields]


def _faults_of_flags(error: InvalidInput, flags: dict[str, Any], options: dict[str, Any]) -> InvalidInput | None:
    """Return an error with just the faults that a flag caused, each named by its flag, or None if there are none."""
    faults = []
    for loc, msg, _ in error.faults:
        match loc:
            case ("options", name, *_) if name in options or "is required" in msg:
                faults.append(Fault((f"--option {name}",), msg))
            case (str(name), *_) if name in flags:
                faults.append(Fault((f"--{name.replace('_', '-')}",), msg))
    return InvalidInput(faults) if faults else None


def _read_setting(setting: str) -> tuple[str, Any]:
    """Split NAME=VALUE into its name and its value. The value is read as JSON where it can be, and else as text."""
    name, equals, value = setting.partition("=")
    if not equals:
        raise InvalidInput.at(("--option",), f"Expected NAME=VALUE, not {quote(setting)}.")
    try:
        return name, strict_json.loads(value)
    except InvalidInput as error:
        if value.startswith(("{", "[")):
            raise error.under(f"--option {name}") from None
        return name, value


def _read_cells(cells: str | None) -> Cells | None:
    """Return what `--cells` says a table's cells hold, or None if the flag was not given."""
    try:
        return None if cells is None else Cells(cells)
    except ValueError:
        raise InvalidInput.at(("--cells",), f"Expected one of {', '.join(Cells)}, not {quote(cells)}.") from None
