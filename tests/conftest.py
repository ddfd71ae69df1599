"""The fixtures that all tests share, and the rule for which tests are slow."""

import asyncio
import gc
import os
import shutil
import sys
from contextlib import AsyncExitStack, ExitStack
from functools import lru_cache
from urllib.parse import urlsplit

import httpx
import pytest
import redis
from hypothesis import HealthCheck, settings

from bench.harness import processes, services
from jurybox.infra import process_pool
from tests.support.needs import need, need_program, need_shared

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

gc.set_threshold(50_000)  # As in a served process.
if sys.platform == "linux":
    processes.start_by_forking()
    process_pool.START_METHOD = "forkserver"

_LONGEST_FILES = ("test_in_a_browser.py", "test_fuzzing.py", "test_stack.py", "test_replicas.py", "test_versions.py")


_SLOW_FIXTURES = {"_postgres_server", "shared_data", "start_server"}


def pytest_ignore_collect(collection_path, config):
    """Keep the quick run from importing a file of slow tests, which may need the extra `oracles`."""
    if config.option.markexpr == "not slow" and collection_path.match("test_*.py"):
        return "\npytestmark = pytest.mark.slow\n" in collection_path.read_text("utf-8") or None
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as slow each test that needs PostgreSQL, the published data or a server in a process of its own.

    The longest files start first, or one process would end the run alone.
    """
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if any(
            type(value) is str and value in ("postgres", "pgbouncer") for value in parameters
        ) or _SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.path.name not in _LONGEST_FILES)


@pytest.fixture(scope="session", autouse=True)
def _isolated_from_the_users_own_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("JURYBOX_", "OTEL_")) and not name.startswith("JURYBOX_TEST_"):
                patch.delenv(name)
        patch.setenv("JURYBOX_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    return need_shared("data")


@pytest.fixture(scope="session")
def _postgres_server():
    if url := os.environ.get("JURYBOX_TEST_POSTGRES_URL"):
        yield url
        return
    need(services.postgres_programs(), "Install PostgreSQL, or set JURYBOX_TEST_POSTGRES_URL.")
    with services.Postgres() as server:
        yield server.url


@pytest.fixture(scope="session")
def _redis_server():
    if url := os.environ.get("JURYBOX_TEST_REDIS_URL"):
        yield url
        return
    need_program("redis-server")
    with services.Redis() as server:
        yield server.url


@pytest.fixture
def postgres_url(_postgres_server):
    with services.empty_database(_postgres_server) as url:
        yield url


@pytest.fixture
def pgbouncer_url(postgres_url):
    need(services.pgbouncer_program(), "pgbouncer is not installed.")
    with services.PgBouncer(postgres_url) as pooler:
        yield pooler.url


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'jurybox.db'}"


@pytest.fixture(params=["sqlite", "postgres", *(["pgbouncer"] if os.environ.get("JURYBOX_TEST_PGBOUNCER") else [])])
def database_url(request):
    """An empty database of each kind in turn."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def redis_url(_redis_server):
    """An empty Redis database. Parallel test processes may share a server, so each has its own number."""
    number = 1 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) % 15
    url = urlsplit(_redis_server)._replace(path=f"/{number}").geturl()
    with redis.Redis.from_url(url) as client:
        client.flushdb()
    return url


@pytest.fixture(scope="session")
def _migrated_sqlite(tmp_path_factory):
    """An empty SQLite database with every migration applied. Copying it is much quicker than migrating another."""
    from jurybox.infra.settings import Settings
    from jurybox.infra.storage.database import open_database
    from jurybox.infra.storage.schema import migrate

    async def make(database):
        await migrate(database)
        await database.close()

    path = tmp_path_factory.mktemp("migrated") / "jurybox.db"
    asyncio.run(make(open_database(Settings(database_url=f"sqlite:///{path}"))))
    return path


@pytest.fixture(scope="session")
def _signatures_read_once():
    """Have FastAPI read each endpoint's signature once for all the apps that tests build, since it never changes."""
    from fastapi import routing

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routing, "get_dependant", lru_cache(1000)(routing.get_dependant))
        yield


@pytest.fixture
async def open_api(sqlite_url, _migrated_sqlite, _signatures_read_once):
    """Starts the app in this process with the given settings, and returns a client whose `.runtime` is the app's.

    Two calls on one database are two replicas.
    """
    from jurybox.infra.settings import Settings
    from jurybox.server.app import create_app

    async with AsyncExitStack() as stack:

        async def start(database_url=sqlite_url, **overrides):
            app = create_app(Settings(database_url=database_url, **overrides))
            if database_url == sqlite_url and not (file := app.state.runtime.database.file).exists():
                shutil.copy(_migrated_sqlite, file)
            await stack.enter_async_context(app.router.lifespan_context(app))
            client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
            client.runtime = app.state.runtime
            return await stack.enter_async_context(client)

        yield start


@pytest.fixture
async def api(database_url, open_api):
    """The app on each database in turn."""
    return await open_api(database_url)


@pytest.fixture
async def sqlite_api(open_api):
    """The app on SQLite alone, for tests that are not about storage."""
    return await open_api()


@pytest.fixture
def start_server(sqlite_url):
    """Starts `jurybox serve` as a process, with the given flags and settings."""
    with ExitStack() as stack:
        yield lambda *flags, **overrides: stack.enter_context(
            services.Server(*flags, **{"database_url": sqlite_url} | overrides)
        )
