import asyncio
import socket
from datetime import UTC, datetime

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import literal, select

from bench.harness.services import Postgres, postgres_programs
from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings
from jurybox.infra.storage import postgres_connector
from jurybox.infra.storage.database import DatabaseUnavailable, open_database
from jurybox.infra.storage.postgres_url import POSTGRES_URL, PostgresUrl
from jurybox.infra.storage.tables import Moment
from tests.support.needs import need, need_program


def read(url):
    return PostgresUrl.read(POSTGRES_URL.fullmatch(url))


def parameters_of(url):
    return conninfo_to_dict(read(url).conninfo)


async def ask(url, query="SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"):
    database = open_database(Settings(database_url=url))
    try:
        return await database.write(lambda connection: connection.exec_driver_sql(query).scalar())
    finally:
        await database.close()


@pytest.fixture(scope="module")
def tls_server():
    need(postgres_programs(), "PostgreSQL is not installed.")
    need_program("openssl")
    with Postgres(tls=True) as server:
        yield server


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://u:p@a:1,b:2/db", ("a,b", "1,2")),
        ("postgresql://a,[::1]:2/db", ("a,::1", ",2")),
        ("postgresql:///db?host=a,::1&port=1,2", ("a,::1", "1,2")),
        ("postgresql+asyncpg://a:1/db", ("a", "1")),
        ("postgresql://u:p@/db?host=/cloudsql/project:region:name", ("/cloudsql/project:region:name", None)),
        ("postgresql://%2Frun%2Fpostgresql/db", ("/run/postgresql", None)),
        ("postgresql:///db?ssl=true", (None, None)),
    ],
)
def test_hosts_are_read_in_every_spelling(url, expected):
    parameters = parameters_of(url)
    assert (parameters.get("host"), parameters.get("port")) == expected


def test_a_password_arrives_whole_and_is_never_shown():
    url = "postgresql://u:a/b#c+d%40 '@host/db"
    assert parameters_of(url)["password"] == "a/b#c+d@ '"
    assert read(url).address == "postgresql://u@host/db"


def test_the_writable_host_is_sought_for_a_limited_time_unless_the_user_chooses(monkeypatch):
    def choices(url):
        parameters = parameters_of(url)
        return parameters.get("target_session_attrs"), parameters["connect_timeout"]

    assert choices("postgresql://a/db") == (None, "10")
    assert choices("postgresql://a,b/db") == ("read-write", "10")
    monkeypatch.setenv("PGCONNECT_TIMEOUT", "3")
    assert choices("postgresql://a,b/db?target_session_attrs=any") == ("any", "3")


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("host/db?search_path=mine", "search_path"),
        ("host/db?sslrootcert=system&sslmode=require", "sslrootcert"),
        ("[::1/db?password=hunter2", "IPv6"),
    ],
)
def test_a_faulty_url_is_refused_with_its_cause_and_without_its_password(rest, named):
    with pytest.raises(Misconfigured, match=named) as refusal:
        read(f"postgresql://u:hunter2@{rest}")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("channel_binding=require", "channel binding"),
        ("require_auth=scram-sha-256", "scram-sha-256"),
        ("sslrootcert=/missing.pem&sslmode=verify-full", "/missing.pem"),
        ("connect_timeout=soon", "connect_timeout"),
    ],
)
async def test_a_demand_that_cannot_be_met_is_named_and_counts_as_an_outage(tls_server, query, named):
    with pytest.raises(DatabaseUnavailable) as failure:
        await ask(f"{tls_server.url}?{query}")
    assert (named in failure.value.cause, failure.value.was_refused) == (True, False)


@pytest.mark.slow
async def test_a_hosted_url_needs_a_certificate_that_the_system_trusts(tls_server, monkeypatch):
    url = f"{tls_server.url}?sslrootcert=system"
    by_name = url.replace("127.0.0.1", "localhost")
    with pytest.raises(DatabaseUnavailable) as untrusted:
        await ask(by_name)
    assert "certificate verify failed" in untrusted.value.cause

    monkeypatch.setenv("SSL_CERT_FILE", str(tls_server.certificate))
    assert await ask(by_name) is True
    with pytest.raises(DatabaseUnavailable) as misnamed:
        await ask(url)
    assert "does not match host name" in misnamed.value.cause


@pytest.mark.slow
async def test_libpqs_parameters_are_taken_and_settings_reach_the_server(tls_server):
    query = "keepalives=1&keepalives_interval=7&gssencmode=disable&channel_binding=prefer&options=-c%20work_mem%3D5MB"
    assert await ask(f"{tls_server.url}?{query}", "SHOW work_mem") == "5MB"


async def test_a_time_is_read_in_utc_however_the_server_prints_it(postgres_url):
    database = open_database(Settings(database_url=f"{postgres_url}?options=-cTimeZone=Asia/Tokyo -cDateStyle=German"))
    query = select(literal(datetime(2026, 3, 4, 23, tzinfo=UTC), Moment))
    moment = await database.read(lambda connection: connection.scalar(query))
    await database.close()
    assert moment.isoformat() == "2026-03-04T23:00:00+00:00"


@pytest.mark.slow
async def test_a_statement_to_a_frozen_server_is_given_up(tls_server, monkeypatch):
    database = open_database(Settings(database_url=tls_server.url))

    def select_one(connection):
        return connection.scalar(select(1))

    await database.read(select_one)
    with monkeypatch.context() as patch, tls_server.frozen(), pytest.raises(DatabaseUnavailable):
        patch.setattr(postgres_connector, "_LONGEST_STATEMENT_SECONDS", 0.2)
        await database.read(select_one)
    assert await database.read(select_one) == 1
    await database.close()


@pytest.mark.slow
async def test_a_silent_host_is_passed_over_for_the_next(tls_server):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = tls_server.url.replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")
        assert await ask(f"{url}?connect_timeout=1", "SELECT inet_server_port()") == tls_server.port


async def test_behind_a_pooler_a_setting_lasts_for_our_transaction_alone(pgbouncer_url):
    show = "SHOW idle_in_transaction_session_timeout"
    assert await asyncio.gather(*(ask(pgbouncer_url, show) for _ in range(8))) == ["30s"] * 8
    with psycopg.connect(pgbouncer_url, autocommit=True, prepare_threshold=None) as stranger:
        assert {stranger.execute(show).fetchone() for _ in range(8)} == {("0",)}


async def test_a_read_that_is_cancelled_as_it_starts_gives_its_connection_back(postgres_url, monkeypatch):
    database = open_database(Settings(database_url=postgres_url, database_connections=1))
    await database.read(lambda connection: None)
    set_autocommit = psycopg.AsyncConnection.set_autocommit

    async def cancel_when_turned_on(connection, value):
        if value:
            raise asyncio.CancelledError
        await set_autocommit(connection, value)

    with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError) as cancellation:
        patch.setattr(psycopg.AsyncConnection, "set_autocommit", cancel_when_turned_on)
        await database.read(lambda connection: None)
    assert await database.read(lambda connection: connection.scalar(select(1))) == 1
    del cancellation  # Until now its traceback kept the garbage collector from returning the connection.
    await database.close()
