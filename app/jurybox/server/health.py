"""The routes for whoever runs the service: health checks and metrics."""

from typing import Literal

from redis import RedisError
from starlette.responses import Response
from typing_extensions import TypedDict

from jurybox.infra import metrics
from jurybox.infra.auth import Scope
from jurybox.infra.deadline import within
from jurybox.infra.errors import Unavailable
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings
from jurybox.infra.storage import chain
from jurybox.infra.web.call import Call
from jurybox.infra.web.routes import Routes

_READY_WITHIN_SECONDS = 3

RedisState = Literal["ok", "down", "not_configured"]


class Health(TypedDict):
    status: Literal["ok"]


class Readiness(Health):
    redis: RedisState


def health_routes(settings: Settings) -> Routes:
    """Declare `/healthz`, `/readyz` and `/metrics`. Only the metrics need a key, unless `open_metrics` is set."""
    routes = Routes("Operations", "Health checks and metrics.")
    routes.get("/healthz", scope=None, reply=Health)(check_health)
    routes.get("/readyz", scope=None, reply=Readiness)(check_readiness)
    scope: Scope | None = None if settings.open_metrics else "read"
    routes.get("/metrics", scope=scope, touches="everything", produces="text/plain")(get_metrics)
    return routes


async def check_health(call: Call) -> Response:
    """Check that the process is alive."""
    return call.reply(Health(status="ok"))


async def check_readiness(call: Call) -> Response:
    """Check that the database answers.

    Redis is reported but not required, since requests succeed without it.
    """
    try:
        await within(_READY_WITHIN_SECONDS, call.runtime.database.read(chain.read_head))
    except TimeoutError:
        raise Unavailable(f"The database did not answer within {_READY_WITHIN_SECONDS} seconds.") from None
    return call.reply(Readiness(status="ok", redis=await _redis_state(call.runtime)))


async def get_metrics(call: Call) -> Response:
    """Read the metrics, in Prometheus's text format."""
    return Response(await metrics.exposition(call.runtime.stored_metrics), media_type=metrics.CONTENT_TYPE)


async def _redis_state(runtime: Runtime) -> RedisState:
    """Ping Redis, and return whether it is up, down or not configured."""
    if runtime.redis is None:
        return "not_configured"
    try:
        await runtime.redis.ping()
    except RedisError:
        return "down"
    return "ok"
