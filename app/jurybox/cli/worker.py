"""The command `jurybox worker`, which runs background jobs."""

import asyncio
from typing import Annotated

import typer

from jurybox.cli.serve import AllowUnauthenticated, prepare, require_keys_beyond_loopback

app = typer.Typer()


@app.command()
def worker(
    metrics_port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="A port for /metrics, /healthz and /readyz. By default there is none."),
    ] = None,
    metrics_host: Annotated[str, typer.Option(help="The address on which --metrics-port listens.")] = "127.0.0.1",
    allow_unauthenticated: AllowUnauthenticated = False,
) -> None:
    """Run the server's background jobs in a separate process.

    The jobs are benchmarks, automatic refits and the panels' metrics. Give the worker the same settings as `serve`. You
    can start any number of workers. While there is none, `serve` runs the jobs itself.
    """
    from jurybox.infra import logs
    from jurybox.infra.settings import Settings
    from jurybox.server.worker import listen, work

    settings = Settings.load()
    if metrics_port and not allow_unauthenticated:
        require_keys_beyond_loopback(settings, metrics_host, "read the panels' and judges' figures")
    database = asyncio.run(prepare(settings))
    listener = listen(metrics_host, metrics_port) if metrics_port else None
    print(f"jurybox is working on the jobs in {database}", flush=True)
    logs.configure(settings.log_level)
    work(settings, listener)
