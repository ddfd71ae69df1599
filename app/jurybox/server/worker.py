"""The worker process, which runs jobs and chores, listens for wake-up messages, and serves health and metrics."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

import uvicorn
from fastapi import FastAPI

from jurybox import __version__
from jurybox.features.registry import build_runtime
from jurybox.infra import tracing
from jurybox.infra.errors import Misconfigured
from jurybox.infra.jobs.service import Jobs
from jurybox.infra.settings import Settings
from jurybox.server.admission import Admission
from jurybox.server.app import mount
from jurybox.server.health import health_routes
from jurybox.server.http_protocol import UVICORN_OPTIONS
from jurybox.server.problems import answer_errors_as_problems

_GRACE_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    """Open the socket on which the worker serves its health checks and metrics, or raise `Misconfigured`."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as failure:
        raise Misconfigured(f"Cannot serve metrics on port {port} of {host}: {failure.strerror}.") from None


def work(settings: Settings, listener: socket.socket | None) -> None:
    """Run a worker until SIGTERM or SIGINT, and then put the jobs that are under way back in the queue."""
    config = uvicorn.Config(
        create_worker(settings),
        lifespan="on",
        timeout_graceful_shutdown=_GRACE_SECONDS,
        **UVICORN_OPTIONS,
    )
    uvicorn.Server(config).run(sockets=[listener] if listener else [])


def create_worker(settings: Settings) -> FastAPI:
    """Build the worker's app, which runs jobs for as long as it is served.

    It has the API's own routes for health and metrics, with the same checks of key and host.
    """
    runtime = build_runtime(settings)
    jobs = runtime.service(Jobs)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        """Run jobs and chores, and listen for wake-up messages, for as long as the app is served."""
        async with tracing.exporting(__version__), runtime:
            jobs.become_worker()
            with jobs.broker.listening(jobs.wake) if jobs.broker else nullcontext():
                runtime.start_chores()
                yield

    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},
        lifespan=lifespan,
    )
    admission = Admission(runtime)
    for operation in health_routes(settings).operations:
        mount(app, operation, admission)
    answer_errors_as_problems(app)
    return app
