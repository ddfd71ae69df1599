"""What endpoints and models do wrong, through the API, against a server on loopback and a real Redis."""

import gzip
import json
import logging
import tracemalloc
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
import redis

from bench.harness.model_server import Response, completion, picks

pytestmark = pytest.mark.slow

KEY = "sk-test-0123456789abcdef"


@pytest.mark.parametrize(
    "raw", ['Verdict:\n```json\n{"choice": "B"}\n```', '{"choice":"A"} hmm</think>{"choice":"B"}', "UNSAFE", "B\n\0"]
)
async def test_a_wrapped_vote_is_counted_and_its_raw_reply_kept(models, panel_of, raw):
    panel = await panel_of(models.member("judge", raw))
    election = await panel.ask(shuffle=False)
    assert election["winner"] == "B"
    assert (await panel.stored(election))["replies"][0]["raw"] == raw


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("{}", "no choice in the reply"),
        ('<think>{"choice": "A"}', "the reasoning never closed"),
        (completion("", finish_reason="length"), "truncated"),
        (completion(None, finish_reason="length"), "truncated"),
        (completion('{"choice": "A", "reason": "be', finish_reason="length"), "truncated"),
        (completion('{"choice": "A"} Or rather', finish_reason="length"), "truncated"),
        (completion("A", finish_reason="content_filter"), "stopped by a content filter"),
        (completion("A", finish_reason="MAX_TOKENS"), "truncated"),
        (completion("A", finish_reason="model_length"), "truncated"),
        (completion("A", finish_reason="abort"), "unfinished: abort"),
        (completion("A", finish_reason="tool_calls"), "it stopped to call a tool"),
        (completion("A" * 2_000_000), "the reply is too large"),
        (Response(status=401), "HTTP 401"),
        (Response(status=404), "HTTP 404"),
        (Response({"error": {"code": 402}}), "HTTP 402"),
        (Response({"error": {"code": "insufficient_quota"}}, 429), "HTTP 429"),
        (Response(status=307, headers={"Location": "/v1/chat/completions"}), "HTTP 307"),
    ],
)
async def test_a_final_failure_is_a_failed_seat_and_is_neither_retried_nor_cached(models, panel_of, step, reason):
    panel = await panel_of(models.member("judge", step, picks("safe")))
    election = await panel.ask()
    assert await panel.ballots(election) == {"judge": {"failed": reason}}
    assert (election["reason"], len(models.requests)) == ("no_ballots", 1)
    assert (await panel.ask())["winner"] == "A"


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (Response({"error": {"code": 503}}), "HTTP 503"),
        (Response({"choices": [{"message": {"content": "A"}, "finish_reason": "error"}]}), "HTTP 502"),
        (Response(status=500), "HTTP 500"),
        (Response(status=429), "HTTP 429"),
        (Response(status=None), "connection failed"),
        (Response(b"<html>"), "the reply is not a chat completion"),
        (Response({"choices": []}), "the reply is not a chat completion"),
    ],
)
async def test_a_passing_failure_is_retried_and_then_a_failed_seat(models, panel_of, step, reason):
    panel = await panel_of(models.member("judge", step, step, step, picks("safe"), retries=1))
    election = await panel.ask()
    assert await panel.ballots(election) == {"judge": {"failed": reason}}
    assert election["usage"]["calls"] == len(models.requests) == 2
    again = await panel.ask()
    assert (again["winner"], again["usage"]["calls"]) == ("A", 2)


async def test_a_slow_member_times_out_and_the_others_decide(models, panel_of):
    slow = models.member("slow", picks("safe", delay=5), timeout_seconds=0.1)
    panel = await panel_of(slow, models.member("quick", picks("unsafe")))
    election = await panel.ask()
    assert election["winner"] == "B"
    assert (await panel.ballots(election))["slow"] == {"failed": "timeout"}


async def test_a_reply_that_contradicts_itself_counts_as_its_choice(models, panel_of):
    panel = await panel_of(models.member("judge", {"choice": "A", "distribution": {"A": 0.2, "B": 0.8}}))
    election = await panel.ask(shuffle=False, rule="opinion_pool")
    assert election["scores"] == {"A": 1, "B": 0}
    assert "mismatch" in (await panel.stored(election))["replies"][0]["notes"][0]


def reasoning_model(request):
    for name in ("max_tokens", "temperature"):
        if name in request.body:
            return Response({"error": {"message": f"Unsupported parameter: '{name}'.", "param": name}}, 400)
    return picks("safe")(request)


async def test_refused_parameters_are_renamed_or_dropped_and_remembered(models, panel_of):
    panel = await panel_of(models.member("judge", reasoning_model, max_tokens=77, retries=0))
    assert (await panel.ask())["winner"] == "A"
    assert models.requests[-1].body["max_completion_tokens"] == 77
    assert (await panel.ask(question="And now?"))["usage"]["calls"] == 1


async def test_a_temperature_that_the_operator_set_is_never_dropped(models, panel_of):
    panel = await panel_of(models.member("judge", reasoning_model, temperature=0.3))
    (reply,) = (await panel.ask())["replies"]
    assert reply["failed"] == "HTTP 400"
    assert "temperature" in reply["detail"]


async def test_content_in_parts_is_read_without_its_reasoning(models, panel_of):
    parts = [{"type": "thinking", "text": "A"}, {"type": "text", "text": "B"}]
    panel = await panel_of(models.member("judge", completion(parts, prompt_tokens="many")))
    assert (await panel.ask(shuffle=False))["winner"] == "B"


async def test_retry_after_is_waited_for(models, panel_of):
    panel = await panel_of(models.member("judge", Response(status=429, headers={"Retry-After": "0.5"}), picks("safe")))
    assert (await panel.ask())["winner"] == "A"
    assert models.requests[1].arrived - models.requests[0].arrived >= 0.5


async def test_a_long_retry_after_holds_back_every_replica(models, panel_of):
    later = format_datetime(datetime.now(UTC) + timedelta(minutes=30), usegmt=True)
    judge = models.member("judge", Response(status=429, headers={"Retry-After": later}), picks("safe"))
    for replica in (await panel_of(judge), await panel_of(judge)):
        assert (await replica.ask())["replies"][0]["failed"] == "rate limited"
    assert len(models.requests) == 1


async def test_a_key_goes_to_its_endpoint_and_nowhere_else(models, panel_of, redis_url, monkeypatch, caplog):
    monkeypatch.setenv("JUDGE_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    panel = await panel_of(
        models.member("echo", {"choice": "A", "reason": KEY}, api_key_env="JUDGE_KEY"),
        models.member("broken", Response({"error": {"message": f"Bad: {KEY}"}}, 400), api_key_env="JUDGE_KEY"),
        models.member("refusing", Response({"error": f"Wrong key {KEY[:12]}***"}, 401), api_key_env="JUDGE_KEY"),
        models.member("local", "A"),
    )
    stored = await panel.stored(await panel.ask())
    assert models.requests_to("echo")[0].headers["authorization"] == f"Bearer {KEY}"
    assert "authorization" not in models.requests_to("local")[0].headers
    with redis.Redis.from_url(redis_url) as client:
        cached = client.mget(client.keys("*reply*"))
    assert len(cached) == 2
    assert KEY[:12] not in f"{stored}{cached}{caplog.text}{(await panel.api.get('/metrics')).text}"


async def test_a_missing_key_is_a_failed_seat_that_names_the_variable(models, panel_of):
    panel = await panel_of(models.member("judge", "A", api_key_env="NO_SUCH_KEY"))
    assert await panel.ballots(await panel.ask()) == {"judge": {"failed": "NO_SUCH_KEY is not set"}}
    assert not models.requests


async def test_a_packed_reply_is_read_and_its_limit_holds_while_it_is_unpacked(models, open_panel):
    def packed(content):
        return Response(gzip.compress(content), headers={"Content-Encoding": "gzip"})

    panel = await open_panel(
        models.member("small", packed(json.dumps(completion("A").body).encode())),
        models.member("huge", packed(bytes(60_000_000))),
        models.member("broken", Response(b"not gzip", headers={"Content-Encoding": "gzip"}), retries=0),
    )
    await panel.ask()  # Whatever is loaded on first use is not to be measured.
    tracemalloc.start()
    election = await panel.ask()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    failures = [reply["failed"] for reply in election["replies"]]
    assert failures == [None, "the reply is too large", "the reply is not a chat completion"]
    assert peak < 10_000_000
