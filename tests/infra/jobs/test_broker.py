import asyncio

import pytest
from redis import Redis

from bench.harness import services
from jurybox.infra.jobs.broker import Broker
from tests.support.needs import need_program

pytestmark = pytest.mark.slow


async def test_messages_arrive_again_after_redis_has_been_down(caplog, monkeypatch):
    need_program("redis-server")
    monkeypatch.setattr("dramatiq.worker.CONSUMER_RESTART_DELAY_SECS", 0.05)
    woken = asyncio.Queue()
    with services.Redis() as redis:
        sender, receiver = Broker(redis.url), Broker(redis.url)
        with receiver.listening(woken.put_nowait):
            sender.send("before")
            assert await asyncio.wait_for(woken.get(), 30) == "before"
            redis.stop()
            sender.send("lost")
            assert "Redis is unavailable" in caplog.text
            redis.start()
            sender.send("after")
            assert await asyncio.wait_for(woken.get(), 30) == "after"
        sender.close()
        receiver.close()


async def test_a_message_whose_body_was_evicted_does_not_stop_the_next(redis_url, monkeypatch):
    monkeypatch.setattr("dramatiq.worker.CONSUMER_RESTART_DELAY_SECS", 0.05)
    woken, broker = asyncio.Queue(), Broker(redis_url)
    broker.send("evicted")
    with Redis.from_url(redis_url) as redis:
        assert redis.delete(*redis.keys("*.msgs")) == 1  # An allkeys policy takes a queue's keys one by one.
        with broker.listening(woken.put_nowait):
            services.wait_until(lambda: not redis.exists("jurybox:dramatiq:jobs"), "the orphan to be fetched")
            broker.send("after")
            assert await asyncio.wait_for(woken.get(), 30) == "after"
    broker.close()
