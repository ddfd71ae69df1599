"""The commands `jurybox serve` and `jurybox migrate`."""

import asyncio
import ipaddress
import os
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from jurybox.infra.errors import Misconfigured

if TYPE_CHECKING:
    from jurybox.infra.settings import Settings

_GRACE_SECONDS = 60
_LONGEST_STALL_SECONDS = 60

AllowUnauthenticated = Annotated[
    bool, typer.Option("--allow-unauthenticated", help="Let other machines connect even though no API key is set.")
]

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on. 0 picks a free one.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="How many processes answer requests.")] = 1,
    allow_unauthenticated: AllowUnauthenticated = False,
) -> None:
    """Run the HTTP API and the web pages.

    The database is created or migrated first. Settings come from JURYBOX_* environment variables, which
    docs/operations.md lists. `jurybox doctor` checks them.
    """
    import uvicorn

    from jurybox.infra import logs
    from jurybox.infra.metrics import SHARED_FOLDER_VARIABLE
    from jurybox.infra.settings import Settings
    from jurybox.server.http_protocol import UVICORN_OPTIONS

    settings = Settings.load()
    if not allow_unauthenticated:
        require_keys_beyond_loopback(settings, host, "read and write every election")
    # Once here, so that a fault in the set-up is one plain message and not a crash in every process.
    port = asyncio.run(_try_listening(host, port))
    database = asyncio.run(prepare(settings))
    shown_host = f"[{host}]" if ":" in host else host
    print(f"jurybox is starting on http://{shown_host}:{port}, storing in {database}", flush=True)
    with ExitStack() as cleanup:
        if workers > 1:
            os.environ[SHARED_FOLDER_VARIABLE] = cleanup.enter_context(TemporaryDirectory(prefix="jurybox-metrics-"))
            logs.configure_supervisor()
        uvicorn.run(
            "jurybox.server.app:create_served_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            timeout_graceful_shutdown=_GRACE_SECONDS,
            timeout_worker_healthcheck=_LONGEST_STALL_SECONDS,
            **UVICORN_OPTIONS,
        )


@app.command()
def migrate() -> None:
    """Create the database, or migrate it to this release. `serve` and `worker` do this when they start."""
    from jurybox.infra.settings import Settings

    print(f"The database is up to date: {asyncio.run(prepare(Settings.load()))}")


async def prepare(settings: "Settings") -> str:
    """Check the whole configuration, migrate the database, and return the database's address without its password."""
    from jurybox.features.registry import build_runtime
    from jurybox.infra import logs
    from jurybox.infra.auth import Keyring
    from jurybox.infra.storage import schema

    logs.silence()
    Keyring(settings)  # Refuses a faulty list of keys.
    async with build_runtime(settings) as runtime:
        await schema.migrate(runtime.database)
        return runtime.database.address


def require_keys_beyond_loopback(settings: "Settings", host: str, exposed: str) -> None:
    """Refuse to listen beyond this machine with no API key set. `exposed` says what a stranger could then do."""
    from jurybox.infra.auth import Keyring

    if Keyring(settings).is_empty and not _is_loopback(host):
        raise Misconfigured(
            f"Anyone who can reach {host} could {exposed}. Set JURYBOX_API_KEYS, or pass --allow-unauthenticated."
        )


async def _try_listening(host: str, port: int) -> int:
    """Check that the address is free to listen on, and return its port, which the system picks if `port` is 0."""
    try:
        server = await asyncio.get_running_loop().create_server(asyncio.Protocol, host, port, start_serving=False)
    except (OSError, UnicodeError) as failure:
        number = getattr(failure, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "This machine has no such address"
        raise Misconfigured(f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port.") from None
    async with server:
        return int(server.sockets[0].getsockname()[1])


def _is_loopback(host: str) -> bool:
    """Return whether only this machine can reach the host."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
