"""The translation of JURYBOX_DATABASE_URL into libpq's connection parameters, with jurybox's defaults."""

import os
import re
import ssl
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl, unquote

import certifi
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from jurybox.infra.errors import Misconfigured

POSTGRES_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?:(?P<user>[^:/]*)(?::(?P<password>[^@]*))?@)?"
    r"(?P<hosts>[^/?]*)(?:/(?P<dbname>[^?]*))?(?:\?(?P<query>.*))?"
)
"""The parts of a URL. libpq is not given the whole URL, because its errors would quote the password."""

_CONNECT_SECONDS = "10"


@dataclass(frozen=True, slots=True, repr=False)
class PostgresUrl:
    """A PostgreSQL URL, as libpq takes it and as messages show it."""

    conninfo: str
    """libpq's connection string, which holds any password."""
    address: str
    """The URL without its password or parameters, so that it is safe to print."""
    declares_pooler: bool
    """Whether the URL says `pgbouncer=true`, which is how Supabase and Prisma mark the address of a pooler."""

    @classmethod
    def read(cls, parts: re.Match[str]) -> Self:
        """Interpret a match of `POSTGRES_URL`. Raise `Misconfigured` for a parameter that libpq does not know."""
        if "@" in parts["hosts"]:  # Any message about this host would show the end of the password.
            raise Misconfigured("In JURYBOX_DATABASE_URL, write an @ within the password as %40.")
        given = {name: unquote(parts[name]) for name in ("user", "password", "dbname") if parts[name]}
        given |= parse_qsl(parts["query"] or "")
        declares_pooler = given.pop("pgbouncer", "") == "true"
        if mode := given.pop("ssl", None):  # JDBC's and asyncpg's spelling, which some providers hand out
            given.setdefault("sslmode", {"true": "require", "false": "disable"}.get(mode, mode))
        try:
            hosts = conninfo_to_dict(f"postgresql://{parts['hosts']}")
            parameters = {name: str(value) for name, value in hosts.items()} | given
            _add_defaults(parameters)
            _locate_system_authorities(parameters)
            conninfo = make_conninfo("", **parameters)
        except ProgrammingError as refusal:
            raise Misconfigured(f"In JURYBOX_DATABASE_URL, libpq finds a fault: {str(refusal).strip()}.") from None
        user = f"{given['user']}@" if "user" in given else ""
        address = f"postgresql://{user}{given.get('host', parts['hosts'])}/{given.get('dbname', '')}"
        return cls(conninfo, address, declares_pooler)


def _add_defaults(parameters: dict[str, str]) -> None:
    """Limit the wait for a connection, and ask for the writable one of several hosts, unless the user has chosen."""
    parameters.setdefault("connect_timeout", os.environ.get("PGCONNECT_TIMEOUT") or _CONNECT_SECONDS)
    if "," in parameters.get("host", "") + parameters.get("hostaddr", ""):
        parameters.setdefault("target_session_attrs", os.environ.get("PGTARGETSESSIONATTRS") or "read-write")


def _locate_system_authorities(parameters: dict[str, str]) -> None:
    """Replace `sslrootcert=system` by the file of certificate authorities that Python trusts.

    The OpenSSL inside psycopg's wheel looks for that file where the machine that built it kept it.
    """
    if parameters.get("sslrootcert", os.environ.get("PGSSLROOTCERT")) != "system":
        return
    if parameters.setdefault("sslmode", os.environ.get("PGSSLMODE") or "verify-full") != "verify-full":
        raise Misconfigured(
            "In JURYBOX_DATABASE_URL or a PG… variable, sslrootcert=system needs sslmode=verify-full. "
            "Otherwise the host's name is not checked, and any publicly trusted certificate would be accepted."
        )
    parameters["sslrootcert"] = ssl.get_default_verify_paths().cafile or certifi.where()
