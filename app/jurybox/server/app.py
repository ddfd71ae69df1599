"""The application factory."""

import gc
import inspect
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import copy
from functools import cache

from fastapi import FastAPI
from fastapi.routing import APIRoute
from fastapi_offline import FastAPIOffline

from jurybox import __version__
from jurybox.features.registry import FEATURES, build_runtime
from jurybox.infra import logs, tracing
from jurybox.infra.settings import Settings
from jurybox.infra.storage.schema import migrate
from jurybox.infra.web.routes import Operation
from jurybox.server import openapi
from jurybox.server.access import Access
from jurybox.server.admission import Admission
from jurybox.server.health import health_routes
from jurybox.server.middleware import RequestMiddleware
from jurybox.server.pages.errors import ErrorPages
from jurybox.server.pages.routes import routes as pages
from jurybox.server.problems import answer_errors_as_problems
from jurybox.server.request_spans import RequestSpans
from jurybox.server.stopping import on_stop_signal

_DESCRIPTION = (
    "jurybox counts the votes of models, and learns how far to trust each one. A result says so if there is a tie or "
    "no winner. Every election is stored in a hash-chained audit log before you get the reply.\n\n"
    "Use **Try it out** from the top of the page down. Later examples use what earlier ones made, and the page fills "
    "in their ids for you. "
    "What you send is really stored. The examples that ask models need an ensemble named `default` in the file at "
    "`JURYBOX_ENSEMBLES`."
)


def create_app(settings: Settings) -> FastAPI:
    """Build the server's app, with every feature's routes and the pages. It migrates the database when it starts."""
    runtime = build_runtime(settings)
    groups = [*(feature.routes for feature in FEATURES), health_routes(settings), pages]
    operations = [operation for group in groups for operation in group.operations]

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        """Migrate the database and start the chores before serving, and close the runtime afterwards."""
        async with tracing.exporting(__version__), runtime:
            await migrate(runtime.database)
            await runtime.service(Access).remember_ensembles()
            runtime.start_chores()
            with on_stop_signal(runtime.stopping.set):
                yield

    app = FastAPIOffline(
        title="jurybox",
        version=__version__,
        description=_DESCRIPTION,
        openapi_tags=[
            {"name": group.tag, "description": group.description}
            for group in groups
            if any(operation.documented for operation in group.operations)
        ],
        docs_url=None,  # The pages serve /docs, from the assets that this mounts.
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # Its error logs would quote ballots.
        lifespan=lifespan,
    )
    app.state.runtime = runtime
    admission = Admission(runtime)
    for operation in operations:
        mount(app, operation, admission)
    app.router.routes += [
        _as_head(route) for route in app.routes if isinstance(route, APIRoute) and route.methods == {"GET"}
    ]
    app.add_middleware(RequestMiddleware, max_in_flight=settings.max_requests_in_flight)
    app.add_middleware(ErrorPages)
    answer_errors_as_problems(app)
    if tracing.exporter_names():
        app.add_middleware(RequestSpans)
    app.openapi = cache(lambda: openapi.describe(app, operations))  # type: ignore[method-assign]
    return app


def create_served_app() -> FastAPI:
    """Build the app from the environment's settings, and set up the whole process's logging and garbage collection."""
    settings = Settings.load()
    logs.configure(settings.log_level)
    app = create_app(settings)
    # The slowest requests are those that meet a garbage collection that rescans everything imported.
    gc.freeze()
    gc.set_threshold(50_000)
    return app


def mount(app: FastAPI, operation: Operation, admission: Admission) -> None:
    """Add an operation to the app as a route behind the admission checks, documented by its endpoint's docstring."""
    summary, _, description = (inspect.getdoc(operation.endpoint) or "").partition("\n\n")
    app.router.add_api_route(
        operation.path,
        operation.endpoint,
        methods=[operation.method],
        tags=[operation.tag],
        summary=summary.removesuffix("."),
        description=description or " ",
        operation_id=operation.endpoint.__name__,
        include_in_schema=operation.documented,
        route_class_override=admission.route_class(operation),
    )


def _as_head(route: APIRoute) -> APIRoute:
    """Return a copy of a GET route that answers HEAD, which uptime monitors send.

    FastAPI answers HEAD only on a route of its own, and copying a route is quicker than building one.
    """
    head = copy(route)
    head.methods, head.include_in_schema = {"HEAD"}, False
    return head
