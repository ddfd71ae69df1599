"""How long 160 chats at once take when one of three members hangs. Needs Redis.

With `deadline_seconds`, 99% must be answered within 1.2 times that, whether the members are asked at once or in turn.
With none, the hung member's `max_wait_seconds` and `timeout_seconds` together bound a chat.
"""

import asyncio
import time
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from bench.harness.model_server import ModelServer, completion, write_ensembles
from bench.harness.services import Redis
from bench.run import Run
from bench.serving import AUTHORIZATION, NO_MONITORING, serving

MOST_RATIO = 1.2


def measure(run: Run) -> None:
    chats, unit = run.size((160, 1.0), tiny=(4, 0.2))
    cases = {
        "A deadline": (5 * unit, {"deadline_seconds": 5 * unit}, {}),
        "A short deadline": (2 * unit, {"deadline_seconds": 2 * unit}, {}),
        "A deadline, in turn": (
            5 * unit,
            {"deadline_seconds": 5 * unit, "close": "when_settled", "audit_share": 0},
            {},
        ),
        "No deadline": (5 * unit, None, {"timeout_seconds": 2 * unit, "max_wait_seconds": 3 * unit}),
    }
    run.table("Case", "Bound, s", "Answered", "Median, s", "99th percentile, s", "Ratio")
    for name, (bound, settings, limits) in cases.items():
        with TemporaryDirectory() as folder, ModelServer() as models, Redis() as redis:
            hung = models.member("hung", completion("42", delay=600), **limits)
            others = [models.member(member, completion("42", delay=0.05)) for member in ("one", "another")]
            file = write_ensembles(Path(folder), settings, panel=[hung, *others])
            with serving(ensembles=file, redis_url=redis.url, **NO_MONITORING) as (server, _, _):
                answered, seconds = zip(*asyncio.run(chat_at_once(server.url, chats)), strict=True)
        ordered = sorted(seconds)
        median, slow = ordered[chats // 2], ordered[ceil(0.99 * chats) - 1]
        cells = f"{bound:g}", f"{sum(answered)} of {chats}", f"{median:.2f}", f"{slow:.2f}", f"{slow / bound:.2f}"
        run.row(name, *cells, is_met=sum(answered) >= 0.99 * chats and slow <= MOST_RATIO * bound)


async def chat_at_once(url: str, chats: int) -> list[tuple[bool, float]]:
    """Send so many different chats at once. Return for each whether it got a reply, and the seconds that it took."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(
        base_url=url, headers=AUTHORIZATION, limits=limits, timeout=600, trust_env=False
    ) as http:

        async def chat(number: int) -> tuple[bool, float]:
            began, messages = time.monotonic(), [{"role": "user", "content": f"Question {number}"}]
            response = await http.post("/v1/chat/completions", json={"model": "panel", "messages": messages})
            return response.is_success, time.monotonic() - began

        await http.get("/v1/models")  # The first request sets the server's routes up.
        return await asyncio.gather(*map(chat, range(chats)))
