"""A throw-away jurybox server for a benchmark, with a client."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from typing import NamedTuple

import jurybox
from bench.harness.services import Postgres, Server

KEY = "benchmark-secret"
AUTHORIZATION = {"Authorization": f"Bearer {KEY}"}

NO_MONITORING = {"max_metric_panels": 0, "refit_outcomes": 0}
"""The settings that turn off panels' gauges and automatic refits, which would compete with what is measured."""


class Service(NamedTuple):
    """A running server. Its `client` has the server's key, never retries, and waits for up to an hour."""

    server: Server
    client: jurybox.Client
    database_url: str


@contextmanager
def serving(*, on_postgres: bool = False, **settings: object) -> Iterator[Service]:
    """Serve on an empty SQLite database, or on a PostgreSQL cluster of its own that syncs every commit to disk."""
    with ExitStack() as stack:
        if on_postgres:
            url = stack.enter_context(Postgres(durable=True)).url
        else:
            url = f"sqlite:///{stack.enter_context(TemporaryDirectory())}/jurybox.db"
        server = stack.enter_context(Server(database_url=url, api_keys=KEY, **settings))
        with jurybox.Client(server.url, api_key=KEY, timeout=3600, retries=0) as client:
            yield Service(server, client, url)
