"""A parser that reads a PostgreSQL URL as libpq does.

asyncpg knows only some of libpq's parameters, and would send the rest to the server as settings.
"""

import os
import re
import socket
import ssl
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import NoReturn, Self
from urllib.parse import parse_qsl, unquote, urlencode

import certifi

from jurybox.infra.errors import Misconfigured

POSTGRES_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?:(?P<user>[^:/]*)(?::(?P<password>[^@]*))?@)?"
    r"(?P<host>[^/?]*)(?:/(?P<dbname>[^?]*))?(?:\?(?P<query>.*))?"
)
NO_CHANNEL_BINDING = (
    "jurybox's driver has no channel binding. For channel_binding=require it verifies the server's certificate and "
    "name instead, as sslmode=verify-full does."
)
_HOST = re.compile(r"(?P<name>/.*|\[.+\]|[^:]*)(?::(?P<port>[^:]*))?")
_LAST_PORT = 65_535
_CONNECT_SECONDS = 10

_FROM_ENVIRONMENT = {
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "gssencmode": "PGGSSENCMODE",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "sslcertmode": "PGSSLCERTMODE",
    "sslcrldir": "PGSSLCRLDIR",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
}
_UNSUPPORTED = {
    "channel_binding": ("disable", "prefer"),
    "gssdelegation": ("0",),
    "gssencmode": ("disable", "prefer"),
    "load_balance_hosts": ("disable",),
    "max_protocol_version": ("3.0", "3.2", "latest"),
    "min_protocol_version": ("3.0",),
    "replication": ("0", "false", "off", "no"),
    "require_auth": (),
    "requirepeer": (),
    "sslcertmode": ("allow",),
    "sslcompression": ("0", "1"),
    "sslcrldir": (),
    "sslsni": ("1",),
}
"""The parameters that asyncpg lacks, each with the values that are harmless because asyncpg behaves so anyway."""
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}


@dataclass(frozen=True, slots=True, repr=False)
class PostgresUrl:
    """A PostgreSQL URL, split into the connection strings that asyncpg takes and the options that jurybox applies."""

    dsns: list[str]
    """One connection string for each host, in the order in which to try them."""
    address: str
    """The URL without its password or parameters, so that it is safe to print."""
    connect_seconds: int | None
    socket_options: list[tuple[int, int, int]]
    declares_pooler: bool
    """Whether the URL says `pgbouncer=true`, meaning that a pooler stands in front of the server."""
    wants_channel_binding: bool
    """Whether channel binding was required. asyncpg has none, so the certificate and name are verified instead."""

    @classmethod
    def read(cls, parts: re.Match[str], environment: Mapping[str, str] = os.environ) -> Self:
        """Interpret a match of `POSTGRES_URL`, with defaults from libpq's environment variables.

        Raises `Misconfigured` for a parameter that is invalid, or that asyncpg cannot honour.
        """
        if "@" in parts["host"]:  # Any message about this host would show the end of the password.
            raise Misconfigured("In JURYBOX_DATABASE_URL, write an @ within the password as %40.")
        parameters = {name: environment[key] for name, key in _FROM_ENVIRONMENT.items() if environment.get(key)}
        parameters |= {name: unquote(parts[name]) for name in ("user", "password", "host", "dbname") if parts[name]}
        parameters |= _parse_query(parts["query"] or "")
        hosts = list(_take_hosts(parameters))
        if len(hosts) > 1:
            parameters.setdefault("target_session_attrs", "read-write")
        if name := parameters.pop("fallback_application_name", None):
            parameters.setdefault("application_name", name)
        wants_channel_binding = _resolve_tls(parameters)
        _drop_or_refuse_unsupported(parameters)
        connect_seconds = _take_number(parameters, "connect_timeout", _CONNECT_SECONDS) or None
        socket_options = list(_take_socket_options(parameters))
        declares_pooler = parameters.pop("pgbouncer", "") == "true"  # as Supabase and Prisma write it
        return cls(
            [f"postgresql://?{urlencode(parameters | host)}" for host in hosts],
            _printable_address(parameters, hosts),
            connect_seconds,
            socket_options,
            declares_pooler,
            wants_channel_binding,
        )


def _parse_query(text: str) -> dict[str, str]:
    """Parse a URL's query into libpq's parameters, translating other drivers' ways to give hosts and `sslmode`."""
    pairs = parse_qsl(text)
    query = dict(pairs)
    if "host" in query:  # SQLAlchemy repeats it for several hosts.
        query["host"] = ",".join(value for name, value in pairs if name == "host")
    if query.pop("requiressl", None) == "1":
        query.setdefault("sslmode", "require")
    if mode := query.pop("ssl", None):
        query.setdefault("sslmode", {"true": "require", "false": "disable"}.get(mode, mode))
    return query


def _take_hosts(parameters: dict[str, str]) -> Iterator[dict[str, str]]:
    """Remove the hosts and ports from the parameters, and yield the `host` and `port` of each server."""
    if "hostaddr" in parameters and "host" in parameters:
        _refuse("hostaddr cannot be given beside a host. Give one of them.")
    hosts = parameters.pop("hostaddr", parameters.pop("host", "")).split(",")
    ports = parameters.pop("port", "").split(",")
    if len(ports) not in (1, len(hosts)):
        _refuse("give one port, or one for each host.")
    for host, shared_port in zip(hosts, ports if len(ports) > 1 else repeat(ports[0]), strict=False):
        parts = _HOST.fullmatch(host)
        name, port = (parts["name"], parts["port"] or shared_port) if parts else (f"[{host}]", shared_port)
        if port and not (port.isdecimal() and int(port) <= _LAST_PORT):
            _refuse(f"a port must be a number, at most {_LAST_PORT}.")
        yield {key: value for key, value in (("host", name), ("port", port)) if value}


def _resolve_tls(parameters: dict[str, str]) -> bool:
    """Check the TLS parameters and rewrite them in place for asyncpg. Return whether channel binding was required."""
    if parameters.get("sslrootcert") == "system" and parameters.setdefault("sslmode", "verify-full") != "verify-full":
        _refuse("sslrootcert=system needs sslmode=verify-full: anyone can get some certificate that the system trusts.")
    if wants_channel_binding := parameters.get("channel_binding") == "require":
        if parameters.get("sslmode") == "disable":
            _refuse("channel_binding=require needs TLS, which sslmode=disable forbids.")
        del parameters["channel_binding"]
        parameters["sslmode"] = "verify-full"
        parameters.setdefault("sslrootcert", "system")
    if parameters.get("sslrootcert") == "system":
        parameters["sslrootcert"] = ssl.get_default_verify_paths().cafile or certifi.where()
    if parameters.get("sslmode") in ("require", "verify-ca", "verify-full"):
        for name in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
            if name in parameters and not Path(parameters[name]).exists():
                _refuse(f"{name} names {parameters[name]}, and there is no such file.")
    return wants_channel_binding


def _drop_or_refuse_unsupported(parameters: dict[str, str]) -> None:
    """Remove the parameters that asyncpg lacks. Raise `Misconfigured` if one asks for something that it cannot do."""
    for name, harmless in _UNSUPPORTED.items():
        if name in parameters and (value := parameters.pop(name)) not in harmless:
            remedy = f"Give {' or '.join(harmless)}, or leave it out" if harmless else "Leave it out"
            _refuse(f"jurybox's driver cannot honour {name}={value}. {remedy}; sslmode=verify-full proves the server.")


def _take_socket_options(parameters: dict[str, str]) -> Iterator[tuple[int, int, int]]:
    """Remove the TCP keepalive and timeout parameters, and yield them as arguments for `setsockopt`."""
    yield socket.SOL_SOCKET, socket.SO_KEEPALIVE, bool(_take_number(parameters, "keepalives", 1))
    for name, option in _TCP_OPTIONS.items():
        # As in libpq, 0 is the system's default, and a system without the option goes without.
        if (value := _take_number(parameters, name, 0)) and hasattr(socket, option):
            yield socket.IPPROTO_TCP, getattr(socket, option), value


def _take_number(parameters: dict[str, str], name: str, default: int) -> int:
    """Remove a parameter that is a whole number, and return its value or the default. A negative value counts as 0."""
    text = parameters.pop(name, str(default))
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        _refuse(f"{name} must be a whole number.")
    return max(0, int(text))


def _printable_address(parameters: Mapping[str, str], hosts: list[dict[str, str]]) -> str:
    """Build a URL with only the user, the hosts and the database's name, for use in messages."""
    user = f"{parameters['user']}@" if "user" in parameters else ""
    return f"postgresql://{user}{','.join(':'.join(host.values()) for host in hosts)}/{parameters.get('dbname', '')}"


def _refuse(cause: str) -> NoReturn:
    """Raise `Misconfigured` for a fault in the database's URL."""
    raise Misconfigured(f"In JURYBOX_DATABASE_URL or a PG… variable, {cause}")
