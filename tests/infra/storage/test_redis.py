import pytest

from bench.harness import services
from bench.harness.model_server import ModelServer, write_ensembles
from jurybox.infra.errors import Misconfigured
from jurybox.infra.jobs.service import Jobs
from jurybox.infra.settings import Settings
from jurybox.infra.storage.redis import open_redis
from tests.support.needs import need_program


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("redis://:secret@host?family=0", "family"),
        ("redis://:secret@host?db=1&socket_timeout=soon", "socket_timeout"),
        ("redis://:secret@host?ssl_cert_reqs=none", "ssl_cert_reqs"),
        ("redis://:secret@host?decode_responses=true", "decode_responses"),
        ("redis://:secret@host/cache", "number of a database"),
        ("redis://:secret/more@host", "%2F"),
        (":secret@host:6379", "redis://"),
    ],
)
def test_a_faulty_url_is_a_message_with_no_password(url, named):
    with pytest.raises(Misconfigured, match=named) as refusal:
        open_redis(Settings(redis_url=url))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("url", ["rediss://u:p@host:6380/2?ssl_cert_reqs=required", "unix:///run/redis.sock?db=1"])
def test_the_librarys_own_parameters_are_taken(url):
    assert open_redis(Settings(redis_url=url))


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["noeviction", "allkeys-lru", "volatile-ttl"])
async def test_requests_succeed_while_redis_is_full(open_api, policy, tmp_path, monkeypatch):
    need_program("redis-server")
    with services.Redis("--maxmemory", "1", "--maxmemory-policy", policy) as full, ModelServer() as models:
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, p=[models.member("a", "Paris")])))
        api = await open_api(redis_url=full.url, rate_limit_per_minute=100)
        asked = await api.post("/v1/ensembles/p/ask", json={"question": "Where?"})
        assert asked.json()["winner"] == "Paris"
        await api.runtime.service(Jobs).announce("report")
