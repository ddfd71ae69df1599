import asyncio
import socket
from urllib.parse import parse_qsl, urlsplit

import asyncpg
import pytest

from bench.harness.services import Postgres, postgres_programs
from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import DatabaseUnavailable, open_database
from jurybox.infra.storage.postgres_url import POSTGRES_URL, PostgresUrl
from tests.support.needs import need, need_program


def read(url, **environment):
    return PostgresUrl.read(POSTGRES_URL.fullmatch(url), environment)


def hosts(url):
    each = (dict(parse_qsl(urlsplit(dsn).query)) for dsn in read(url).dsns)
    return [(given.get("host"), given.get("port")) for given in each]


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
        ("postgres://u:p@a:1,b:2/db", [("a", "1"), ("b", "2")]),
        ("postgresql://a,[::1]:2/db?port=7", [("a", "7"), ("[::1]", "2")]),
        ("postgresql:///db?host=a,::1&port=1,2", [("a", "1"), ("[::1]", "2")]),
        ("postgresql+asyncpg:///db?host=a:1&host=b:2", [("a", "1"), ("b", "2")]),
        ("postgresql://u:p@/db?host=/cloudsql/project:region:name", [("/cloudsql/project:region:name", None)]),
        ("postgresql://%2Frun%2Fpostgresql/db", [("/run/postgresql", None)]),
        ("postgresql:///db?hostaddr=127.0.0.1", [("127.0.0.1", None)]),
        ("postgresql:///db", [(None, None)]),
    ],
)
def test_hosts_are_read_in_every_spelling(url, expected):
    assert hosts(url) == expected


def test_a_password_arrives_whole_and_is_never_shown():
    url = read("postgresql://u:a/b#c+d%40@host/db")
    assert dict(parse_qsl(urlsplit(url.dsns[0]).query))["password"] == "a/b#c+d@"
    assert url.address == "postgresql://u@host/db"


@pytest.mark.parametrize(
    "query",
    [
        "gssencmode=require",
        "require_auth=scram-sha-256",
        "requirepeer=postgres",
        "sslcertmode=require",
        "sslcrldir=/etc/crl",
        "sslrootcert=system&sslmode=require",
        "sslrootcert=/missing.pem&sslmode=verify-full",
        "channel_binding=require&sslmode=disable",
        "channel_binding=required",
        "connect_timeout=soon",
        "hostaddr=127.0.0.1",
        "port=65536",
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(query):
    with pytest.raises(Misconfigured, match=query.partition("=")[0]):
        read(f"postgresql://host/db?{query}")


def test_a_demand_in_the_environment_counts_too():
    with pytest.raises(Misconfigured, match="gssencmode"):
        read("postgresql://host/db", PGGSSENCMODE="require")


@pytest.mark.slow
@pytest.mark.parametrize("query", ["sslmode=require&channel_binding=require", "sslrootcert=system"])
async def test_a_hosted_url_needs_a_certificate_that_the_system_trusts(tls_server, monkeypatch, query):
    url = f"{tls_server.url}?{query}"
    by_name = url.replace("127.0.0.1", "localhost")
    with pytest.raises(DatabaseUnavailable) as untrusted:
        await ask(by_name)
    assert "certificate verify failed" in untrusted.value.cause
    assert ("channel_binding" in untrusted.value.cause) == ("channel_binding" in query)

    monkeypatch.setenv("SSL_CERT_FILE", str(tls_server.certificate))
    assert await ask(by_name) is True
    with pytest.raises(DatabaseUnavailable) as misnamed:
        await ask(url)
    assert "mismatch" in misnamed.value.cause


@pytest.mark.slow
async def test_keepalives_reach_the_socket_and_settings_the_server(tls_server):
    query = "keepalives=1&keepalives_interval=7&gssencmode=disable&channel_binding=prefer&options=-c%20work_mem%3D5MB"
    connection = await open_database(Settings(database_url=f"{tls_server.url}?{query}")).connector.connect()
    link = connection._transport.get_extra_info("socket")
    assert link.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) == 7
    assert await connection.fetchval("SHOW work_mem") == "5MB"
    await connection.close()


@pytest.mark.slow
async def test_a_silent_host_is_passed_over_for_the_next(tls_server):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = tls_server.url.replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")
        assert await ask(f"{url}?connect_timeout=1", "SELECT inet_server_port()") == tls_server.port


async def test_behind_a_pooler_a_setting_lasts_for_our_transaction_alone(pgbouncer_url):
    show = "SHOW idle_in_transaction_session_timeout"
    assert await asyncio.gather(*(ask(pgbouncer_url, show) for _ in range(8))) == ["30s"] * 8
    stranger = await asyncpg.connect(pgbouncer_url, statement_cache_size=0)
    assert {await stranger.fetchval(show) for _ in range(8)} == {"0"}
    await stranger.close()
