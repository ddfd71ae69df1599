import json
import re

import pytest

from bench.harness.services import free_port
from jurybox.infra.auth import Keyring
from jurybox.infra.errors import Misconfigured, RateLimited
from jurybox.infra.settings import Settings
from jurybox.infra.storage.redis import open_redis
from jurybox.server.rate_limit import RateLimit
from tests.support.elections import election, listed

KEYS = "root-secret, ci:vote:secret:vote, viewer:read-secret:read+label"
JSON = {"Content-Type": "application/json"}


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


async def test_every_route_but_health_needs_a_key(open_api):
    api = await open_api(api_keys=KEYS)
    answered = set()
    for path, methods in (await api.get("/openapi.json")).json()["paths"].items():
        for method in methods:
            reply = await api.request(method, re.sub(r"{\w+}", "x", path), headers=bearer("root-secre"))
            if reply.status_code != 401:
                answered.add(path)
    assert answered == {"/healthz", "/readyz"}
    assert (await api.get("/docs")).status_code == 200


async def test_a_key_does_only_what_its_scopes_allow_and_the_log_names_it(open_api):
    api = await open_api(api_keys=KEYS)
    refused = await api.post("/v1/elections", json=election(), headers=bearer("read-secret"))
    assert (refused.status_code, refused.json()["detail"]) == (403, "The key 'viewer' lacks the scope 'vote'.")
    url = (await api.post("/v1/elections", json=election(), headers=bearer("vote:secret"))).headers["location"]
    assert (await api.get(url, headers=bearer("vote:secret"))).status_code == 403
    assert (await api.get(url, auth=("anyone", "read-secret"))).json()["actor"] == "ci"
    assert (await api.get(url, headers=bearer("root-secret"))).status_code == 200


@pytest.mark.parametrize("header", [b"", b"Bearer", b"Bearer \xff", b"Basic !", b"Basic \xff", b"root-secret"])
async def test_a_malformed_authorization_is_no_key(open_api, header):
    api = await open_api(api_keys=KEYS)
    assert (await api.get("/v1/rules", headers={b"Authorization": header})).status_code == 401


async def test_a_setting_opens_the_metrics(open_api):
    api = await open_api(api_keys=KEYS, open_metrics=True)
    assert (await api.get("/metrics")).status_code == 200


@pytest.mark.parametrize("keys", ["name:hunter2", "name:hunter2:raed", "a b:hunter2:read", "hunter2,hunter2", " , "])
def test_a_faulty_key_list_is_refused_without_being_repeated(keys):
    with pytest.raises(Misconfigured, match="JURYBOX_API_KEYS") as refusal:
        Keyring(Settings(api_keys=keys))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("media_type", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data", None])
async def test_what_a_foreign_page_can_post_is_refused(sqlite_api, media_type):
    headers = {"Content-Type": media_type} if media_type else {}
    assert (await sqlite_api.post("/v1/elections", content=json.dumps(election()), headers=headers)).status_code == 415
    assert await listed(sqlite_api) == []


async def test_a_compressed_body_is_refused_as_such(sqlite_api):
    refused = await sqlite_api.post("/v1/elections", content=b"\x1f\x8b", headers=JSON | {"Content-Encoding": "gzip"})
    assert (refused.status_code, "compressed" in refused.json()["detail"]) == (415, True)


@pytest.mark.parametrize(
    ("settings", "host", "status"),
    [
        ({}, "localhost:8000", 200),
        ({}, "[::1]:8000", 200),
        ({}, "rebound.example", 400),
        ({}, "localhost.rebound.example", 400),
        ({"allowed_hosts": "jury.example, api"}, "API:8000", 200),
        ({"api_keys": "k"}, "jury.example", 200),
        ({"api_keys": "k", "allowed_hosts": "api"}, "jury.example", 400),
    ],
)
async def test_a_foreign_name_for_this_machine_is_refused(open_api, settings, host, status):
    api = await open_api(**settings)
    assert (await api.get("/v1/elections", headers={"Host": host, **bearer("k")})).status_code == status


async def test_the_body_limit_is_exact(open_api):
    body = json.dumps(election()).encode()
    api = await open_api(max_body_bytes=len(body))
    assert (await api.post("/v1/elections", content=body, headers=JSON)).status_code == 201
    refused = await api.post("/v1/elections", content=body + b" ", headers=JSON)
    assert refused.status_code == 413
    assert "JURYBOX_MAX_BODY_BYTES" in refused.json()["detail"]


async def test_a_body_of_undeclared_length_is_cut_off_as_it_streams(open_api):
    api, sent = await open_api(max_body_bytes=1000, max_bytes_in_flight=1000), []

    async def chunks():
        for n in range(1000):
            sent.append(n)
            yield b" " * 100

    assert (await api.post("/v1/elections", content=chunks(), headers=JSON)).status_code == 413
    assert len(sent) == 11
    assert (await api.post("/v1/elections", json=election())).status_code == 201


async def test_a_key_past_its_rate_is_told_when_to_return(open_api):
    api = await open_api(api_keys="one,two", rate_limit_per_minute=2)
    # Five, since the minute may turn among them.
    replies = [await api.get("/v1/rules", headers=bearer("one")) for _ in range(5)]
    limited = next(reply for reply in replies if reply.status_code == 429)
    assert 1 <= int(limited.headers["retry-after"]) <= 60
    assert (await api.get("/v1/rules", headers=bearer("two"))).status_code == 200


async def test_replicas_share_a_rate_through_redis(redis_url):
    seconds = 45
    async with open_redis(Settings(redis_url=redis_url)) as redis:
        first, second = (RateLimit(2, redis, lambda: seconds) for _ in range(2))
        await first.charge("ci")
        await second.charge("ci")
        with pytest.raises(RateLimited) as refusal:
            await first.charge("ci")
        assert refusal.value.retry_after == 15
        seconds = 60
        await first.charge("ci")


async def test_with_redis_down_each_process_keeps_the_rate_alone():
    async with open_redis(Settings(redis_url=f"redis://127.0.0.1:{free_port()}")) as redis:
        limit = RateLimit(1, redis, lambda: 0)
        await limit.charge("ci")
        with pytest.raises(RateLimited):
            await limit.charge("ci")
