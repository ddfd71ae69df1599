"""The declaration by which a feature is added to the server."""

from typing import NamedTuple

from jurybox.infra.web.routes import Routes


class Feature(NamedTuple):
    """A feature's routes and its service."""

    routes: Routes
    service: type | None = None
    """A class that each process builds once, before serving. It declares the feature's record kinds, chores and
    metrics.
    """
