"""A PostgreSQL URL as libpq reads it. asyncpg knows some of its parameters, and would send the server the rest."""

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
_BEYOND_THE_DRIVER = {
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
"""The parameters that asyncpg lacks, each with the values that ask for nothing it does not do anyway."""
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}


@dataclass(frozen=True, slots=True, repr=False)
class PostgresUrl:
    dsns: list[str]
    """One for each host, to be tried in turn."""
    address: str
    """Fit to print: no password."""
    connect_seconds: int | None
    socket_options: list[tuple[int, int, int]]
    names_pooler: bool
    wants_channel_binding: bool
    """asyncpg has none, so the server's certificate and name are verified in its place."""

    @classmethod
    def read(cls, parts: re.Match[str], environment: Mapping[str, str] = os.environ) -> Self:
        if "@" in parts["host"]:  # Any message about this host would show the end of the password.
            raise Misconfigured("In JURYBOX_DATABASE_URL, write an @ within the password as %40.")
        given = {name: environment[key] for name, key in _FROM_ENVIRONMENT.items() if environment.get(key)}
        given |= {name: unquote(parts[name]) for name in ("user", "password", "host", "dbname") if parts[name]}
        given |= _query(parts["query"] or "")
        hosts = list(_take_hosts(given))
        if len(hosts) > 1:
            given.setdefault("target_session_attrs", "read-write")
        if name := given.pop("fallback_application_name", None):
            given.setdefault("application_name", name)
        wants_channel_binding = _settle_tls(given)
        _drop_or_refuse(given)
        connect_seconds = _take_number(given, "connect_timeout", _CONNECT_SECONDS) or None
        socket_options = list(_take_socket_options(given))
        names_pooler = given.pop("pgbouncer", "") == "true"  # as Supabase and Prisma write it
        return cls(
            [f"postgresql://?{urlencode(given | host)}" for host in hosts],
            _address(given, hosts),
            connect_seconds,
            socket_options,
            names_pooler,
            wants_channel_binding,
        )


def _query(text: str) -> dict[str, str]:
    pairs = parse_qsl(text)
    query = dict(pairs)
    if "host" in query:  # SQLAlchemy repeats it for several hosts.
        query["host"] = ",".join(value for name, value in pairs if name == "host")
    if query.pop("requiressl", None) == "1":
        query.setdefault("sslmode", "require")
    if mode := query.pop("ssl", None):
        query.setdefault("sslmode", {"true": "require", "false": "disable"}.get(mode, mode))
    return query


def _take_hosts(given: dict[str, str]) -> Iterator[dict[str, str]]:
    if "hostaddr" in given and "host" in given:
        _refuse("hostaddr cannot be given beside a host. Give one of them.")
    hosts = given.pop("hostaddr", given.pop("host", "")).split(",")
    ports = given.pop("port", "").split(",")
    if len(ports) not in (1, len(hosts)):
        _refuse("give one port, or one for each host.")
    for host, shared_port in zip(hosts, ports if len(ports) > 1 else repeat(ports[0]), strict=False):
        parts = _HOST.fullmatch(host)
        name, port = (parts["name"], parts["port"] or shared_port) if parts else (f"[{host}]", shared_port)
        if port and not (port.isdecimal() and int(port) <= _LAST_PORT):
            _refuse(f"a port must be a number, at most {_LAST_PORT}.")
        yield {key: value for key, value in (("host", name), ("port", port)) if value}


def _settle_tls(given: dict[str, str]) -> bool:
    """Says whether channel binding was required."""
    if given.get("sslrootcert") == "system" and given.setdefault("sslmode", "verify-full") != "verify-full":
        _refuse("sslrootcert=system needs sslmode=verify-full: anyone can get some certificate that the system trusts.")
    if wants_channel_binding := given.get("channel_binding") == "require":
        if given.get("sslmode") == "disable":
            _refuse("channel_binding=require needs TLS, which sslmode=disable forbids.")
        del given["channel_binding"]
        given["sslmode"] = "verify-full"
        given.setdefault("sslrootcert", "system")
    if given.get("sslrootcert") == "system":
        given["sslrootcert"] = ssl.get_default_verify_paths().cafile or certifi.where()
    if given.get("sslmode") in ("require", "verify-ca", "verify-full"):
        for name in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
            if name in given and not Path(given[name]).exists():
                _refuse(f"{name} names {given[name]}, and there is no such file.")
    return wants_channel_binding


def _drop_or_refuse(given: dict[str, str]) -> None:
    for name, harmless in _BEYOND_THE_DRIVER.items():
        if name in given and (value := given.pop(name)) not in harmless:
            remedy = f"Give {' or '.join(harmless)}, or leave it out" if harmless else "Leave it out"
            _refuse(f"jurybox's driver cannot honour {name}={value}. {remedy}; sslmode=verify-full proves the server.")


def _take_socket_options(given: dict[str, str]) -> Iterator[tuple[int, int, int]]:
    yield socket.SOL_SOCKET, socket.SO_KEEPALIVE, bool(_take_number(given, "keepalives", 1))
    for name, option in _TCP_OPTIONS.items():
        # As in libpq, 0 is the system's default, and a system without the option goes without.
        if (value := _take_number(given, name, 0)) and hasattr(socket, option):
            yield socket.IPPROTO_TCP, getattr(socket, option), value


def _take_number(given: dict[str, str], name: str, default: int) -> int:
    text = given.pop(name, str(default))
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        _refuse(f"{name} must be a whole number.")
    return max(0, int(text))


def _address(given: Mapping[str, str], hosts: list[dict[str, str]]) -> str:
    user = f"{given['user']}@" if "user" in given else ""
    return f"postgresql://{user}{','.join(':'.join(host.values()) for host in hosts)}/{given.get('dbname', '')}"


def _refuse(cause: str) -> NoReturn:
    raise Misconfigured(f"In JURYBOX_DATABASE_URL or a PG… variable, {cause}")
