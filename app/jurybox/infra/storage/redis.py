"""The Redis client. Redis holds only what may be lost, so every use of it must survive `RedisError`."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from redis import RedisError
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings

_TIMEOUT_SECONDS = 1.0


def open_redis(settings: Settings) -> Redis | None:
    """Return a Redis client that fails fast, or None if no Redis is configured. It connects on first use."""
    if settings.redis_url is None:
        return None
    url = settings.redis_url.get_secret_value()
    _check_url(url)
    client: Redis = Redis.from_url(
        url,
        socket_connect_timeout=_TIMEOUT_SECONDS,
        socket_timeout=_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 1),  # One retry replaces a connection left over from before a restart.
    )
    return client


def _check_url(url: str) -> None:
    """Raise `Misconfigured` for a Redis URL that cannot work. The library would fail only at the first command."""
    address, _, query = url.partition("?")
    if not _is_usable_url(address):
        raise Misconfigured(
            "JURYBOX_REDIS_URL must be redis://USER:PASSWORD@HOST:PORT/NUMBER, or the same with rediss://, or "
            "unix:///PATH. Write any of / ? # within the password as %2F, %3F and %23."
        )
    if not address.startswith("unix") and not re.fullmatch(r"/?[0-9]*/?", urlsplit(address).path):
        raise Misconfigured("In JURYBOX_REDIS_URL, the path must be the number of a database, such as /0.")
    for name, value in parse_qsl(query):
        if name == "decode_responses" or not _is_usable_url(f"{address}?{urlencode({name: value})}"):
            raise Misconfigured(f"In JURYBOX_REDIS_URL, jurybox cannot use {name} as it is given. Fix or remove it.")


def _is_usable_url(url: str) -> bool:
    """Return whether the Redis library can build a connection from this URL. Nothing is sent to the server."""
    try:
        ConnectionPool.from_url(url).make_connection()  # type: ignore[no-untyped-call]  # It does not connect.
    except (ValueError, TypeError, AttributeError, RedisError):
        return False
    return True
