"""Joins a file and the command's flags into one request, and counts it."""

import secrets
from dataclasses import replace
from typing import Any

from jurybox.core.errors import quote
from jurybox.core.formats import strict_json
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.profiles import Cells, ElectionFile, read_election
from jurybox.core.voting import RULES, Fault, InvalidInput, Limits, Result, tally
from jurybox.infra.settings import Settings

_LOCAL_LIMITS = {"ballots": 10_000_000, "cells": 1_000_000_000}


def count_file(data: bytes, terms: dict[str, Any], settings: list[str], cells: str | None, how: ReadOptions) -> Result:
    """Count a file under `terms` and NAME=VALUE `settings`. Each fault of an error names its line or its flag."""
    election = read_election(data, rule=terms.get("rule"), cells=_read_cells(cells), options=how)
    return _count(election, terms, dict(map(_read_setting, settings)))


def _count(election: ElectionFile, terms: dict[str, Any], options: dict[str, Any]) -> Result:
    request = election.request | terms
    if "rule" not in request:
        raise InvalidInput.at((), f"Say how to count with --rule: {', '.join(RULES)}.")
    dropped = _options_of_another_rule(election.request, terms.get("rule"))
    if isinstance(inherited := request.get("options") or {}, dict):
        request["options"] = {name: value for name, value in inherited.items() if name not in dropped} | options
    try:
        result = tally(request, limits=_limits(), draw_seed=lambda: secrets.randbits(32))
    except InvalidInput as error:
        raise _about_flags(error, terms, options) or election.locate(error) from None
    unused = [f"The file's option {quote(name)} does not apply to this rule." for name in dropped]
    result["conventions"][:0] = [*election.conventions, *unused]
    return result


def _limits() -> Limits:
    """The service's defaults protect it from its callers. Here the caller's own machine does the work."""
    settings = Settings.load()
    raised = {name: most for name, most in _LOCAL_LIMITS.items() if f"max_{name}" not in settings.model_fields_set}
    return replace(settings.limits, **raised)


def _options_of_another_rule(request: dict[str, Any], rule: str | None) -> list[str]:
    options = request.get("options")
    if rule not in RULES or request.get("rule", rule) == rule or not isinstance(options, dict):
        return []
    return [name for name in options if name not in RULES[rule].options.model_fields]


def _about_flags(error: InvalidInput, terms: dict[str, Any], options: dict[str, Any]) -> InvalidInput | None:
    faults = []
    for loc, msg, _ in error.faults:
        match loc:
            case ("options", name, *_) if name in options or "is required" in msg:
                faults.append(Fault((f"--option {name}",), msg))
            case (str(name), *_) if name in terms:
                faults.append(Fault((f"--{name.replace('_', '-')}",), msg))
    return InvalidInput(faults) if faults else None


def _read_setting(setting: str) -> tuple[str, Any]:
    """The value is JSON where it can be, and text otherwise."""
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
    try:
        return None if cells is None else Cells(cells)
    except ValueError:
        raise InvalidInput.at(("--cells",), f"Expected one of {', '.join(Cells)}, not {quote(cells)}.") from None
