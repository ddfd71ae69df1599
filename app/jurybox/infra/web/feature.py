"""How a feature plugs in."""

from collections.abc import Callable
from typing import NamedTuple

from jurybox.infra.runtime import Runtime
from jurybox.infra.web.routes import Routes


class Feature(NamedTuple):
    routes: Routes
    service: Callable[[Runtime], object] | None = None
    """Built once per process, before anything is served. It declares its record kinds, chores and metrics."""
