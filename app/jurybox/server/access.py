"""Keeps each key that is limited to panels within its reach. Admission passes every request of such a key through here.

A request is refused before its endpoint runs, so the reply is the same whether or not the other team's data exists.
A route that does not say what it `touches`, by its path or its declaration, is closed.
"""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.strict_json import loads
from jurybox.features.ensembles import names
from jurybox.features.ensembles.service import Ensembles
from jurybox.infra.auth import check_default_panels
from jurybox.infra.errors import NO_SUCH_ROUTE, NotFound
from jurybox.infra.reach import Reach
from jurybox.infra.runtime import Runtime
from jurybox.infra.web.call import Call
from jurybox.infra.web.routes import Operation
from jurybox.infra.web.sessions import Sessions
from jurybox.server.pages.web import form_fields
from jurybox.server.subjects import PANEL_FINDERS, is_readable

_NAMED_IN_PATH = re.compile(
    rf"/(?:({'|'.join(PANEL_FINDERS)})s/\{{(id)\}}|(panel)s/\{{(panel)\}}|(ensemble|model)s/\{{(name)\}})"
)
_NAMED_IN_FIELD = {kind: kind for kind in ("panel", "ensemble", *PANEL_FINDERS)} | {"item": "election"}
"""The kind of thing that each query parameter or form field names, on a route that is no list.

The queues' pages call an election's id `item`. A list's filter is not refused, and just finds nothing.
"""
_ENSEMBLE_FIELDS = ("ensemble", "model")
_ENSEMBLES_KEPT_SECONDS = 5


class Access:
    """The check that a limited key's request stays within the key's reach."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._ensembles = runtime.service(Ensembles)
        self._limited_keys = [key for key in runtime.service(Sessions).keyring.keys if key.reach.is_limited]
        self._all_ensembles: frozenset[str] = frozenset()
        self._stale_at = 0.0
        check_default_panels(self._limited_keys, self._ensembles.names)

    async def remember_ensembles(self) -> None:
        """Store the names of this server's ensembles, if it has a limited key. Call this before serving."""
        if self._limited_keys:
            await self._runtime.database.write(names.remember, self._ensembles.names)

    async def admit(self, call: Call) -> None:
        """Complete the reach of the call's limited key, and refuse the call if it names anything out of that reach."""
        operation = call.operation
        if _is_closed(operation):
            raise NotFound(NO_SUCH_ROUTE)
        reach = replace(call.key.reach, ensembles=await self._ensemble_names())
        call.key = replace(call.key, reach=reach)
        for kind, parameter in _named_in_path(operation):
            await self._require(reach, kind, call.path_params[parameter])
        query = call.query_params.multi_items() if operation.touches != "listed" else ()
        for field, name in (*query, *(form_fields(call) if operation.form else ())):
            if name and field in _NAMED_IN_FIELD:
                await self._require(reach, _NAMED_IN_FIELD[field], name)
        if operation.body and operation.touches != "nothing":
            await self._check_body(call, reach)

    async def _ensemble_names(self) -> frozenset[str]:
        """Return the names of the ensembles that this or any other replica has, or has had."""
        if time.monotonic() >= self._stale_at:
            self._all_ensembles = (await self._runtime.database.read(names.recall)).union(self._ensembles.names)
            self._stale_at = time.monotonic() + _ENSEMBLES_KEPT_SECONDS
        return self._all_ensembles

    async def _require(self, reach: Reach, kind: str, name: str) -> None:
        """Raise NotFound, in the words used for a thing that does not exist, unless the named thing is in reach."""
        if kind == "panel":
            name = name.removeprefix("~")  # The pages put a tilde before the names `.` and `..`.
            if not reach.has_panel(name):
                raise NotFound(f"No election has named the panel {quote(name)}.")
        elif kind in _ENSEMBLE_FIELDS:
            self._ensembles.get(name, reach)
        elif not await self._runtime.database.read(is_readable, kind, name, reach):
            raise NotFound(f"There is no {kind} with the id {quote(name)}.")

    async def _check_body(self, call: Call, reach: Reach) -> None:
        """Refuse a body that names a panel, an ensemble or an id out of reach, or that would store something in no
        panel.
        """
        is_new, runtime = call.operation.touches == "new", self._runtime
        declared = getattr(call.operation.body, "model_fields", ())
        fields = [name for name in (*_ENSEMBLE_FIELDS, *PANEL_FINDERS) if name in declared]
        arguments = call.content, runtime.settings.max_json_depth, fields
        for loc, panel, others in await runtime.compute.count(len(call.content), _names_in_body, *arguments):
            for kind, name in others.items():
                await self._require(reach, kind, name)
            if panel is None:
                if is_new and others.keys().isdisjoint(_ENSEMBLE_FIELDS):
                    raise InvalidInput.at([*loc, "panel"], f"This key must name a panel. {reach.describe()}")
            elif call.operation.touches == "body":
                await self._require(reach, "panel", panel)
            elif not reach.has_panel(panel):
                # Whoever may store in a panel creates it, so "does not exist" would be no reason to give.
                raise NotFound(f"There is no panel {quote(panel)} for this key. {reach.describe()}")


def _is_closed(operation: Operation) -> bool:
    """Return whether a route is closed to limited keys.

    It is if it touches all data, does not say what it touches, or has an `{id}` of a kind whose panel cannot be found.
    """
    checked = {parameter for _, parameter in _named_in_path(operation)}
    has_unknown_id = "{id}" in operation.path and "id" not in checked
    return operation.touches == "everything" or (operation.touches == "path" and not checked) or has_unknown_id


def _named_in_path(operation: Operation) -> Iterator[tuple[str, str]]:
    """Yield the kind of each thing that a route's path names, with the path parameter that holds its id or name."""
    for found in _NAMED_IN_PATH.finditer(operation.path):
        kind, parameter = filter(None, found.groups())
        yield kind, parameter


class _Named(NamedTuple):
    """One request's place in the body, its panel, and the ensemble or ids that it names, by field."""

    loc: tuple[str | int, ...]
    panel: str | None
    others: dict[str, str]


def _names_in_body(body: bytes, max_depth: int, fields: list[str]) -> list[_Named]:
    """Return what a JSON body names: a batch's requests, or else the body itself and any `jurybox` object of a chat.

    `fields` are the top-level fields to read beside `panel`. A value of the wrong type names nothing here, and the
    endpoint's validation refuses it.
    """
    data = loads(body, max_depth)
    if not isinstance(data, dict):
        return []
    if data.keys() == {"elections"} and isinstance(data["elections"], list):
        return [_Named(("elections", at), _text_at(each, "panel"), {}) for at, each in enumerate(data["elections"])]
    others = {field: name for field in fields if (name := _text_at(data, field)) is not None}
    named = [_Named((), _text_at(data, "panel"), others)]
    if (panel := _text_at(data.get("jurybox"), "panel")) is not None:
        named.append(_Named(("jurybox",), panel, {}))
    return named


def _text_at(holder: Any, field: str) -> str | None:
    """Return the text in a field of a JSON object, or None if that is no object or the field holds no text."""
    value = holder.get(field) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else None
