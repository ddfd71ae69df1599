"""Redis holds only what may be lost, so every use of it must survive `RedisError`."""

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings

_PATIENCE_SECONDS = 1.0


def open_redis(settings: Settings) -> Redis | None:
    """A client that fails fast, or None where no Redis is configured. It connects on first use."""
    if settings.redis_url is None:
        return None
    try:
        client: Redis = Redis.from_url(
            settings.redis_url.get_secret_value(),
            socket_connect_timeout=_PATIENCE_SECONDS,
            socket_timeout=_PATIENCE_SECONDS,
            retry=Retry(NoBackoff(), 1),  # Once, which replaces a connection left over from before a restart.
        )
    except ValueError:
        raise Misconfigured("JURYBOX_REDIS_URL must be a redis://, rediss:// or unix:// URL.") from None
    return client
