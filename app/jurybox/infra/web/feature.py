"""How a feature plugs in."""

from typing import NamedTuple

from jurybox.infra.web.routes import Routes


class Feature(NamedTuple):
    routes: Routes
    service: type | None = None
    """Built once per process, before anything is served. It declares its record kinds, chores and metrics."""
