"""A server that two teams share, with an ensemble that both may call and one that is team b's alone."""

from types import SimpleNamespace

import pytest

from bench.harness.model_server import ModelServer, write_ensembles
from jurybox.infra.auth import ALL_SCOPES
from tests.support.compute import compute_in_threads

_EVERY_SCOPE = "+".join(sorted(ALL_SCOPES))
KEYS = f"root-secret,team-a:a-secret:{_EVERY_SCOPE}:a.*+shared,team-b:b-secret:{_EVERY_SCOPE}:b.*+shared+costly"


@pytest.fixture
def models(tmp_path, monkeypatch):
    compute_in_threads(monkeypatch)
    with ModelServer() as server:
        priced = {"input_price": 1, "output_price": 1, "max_tokens": 20, "retries": 0}
        members = [server.member(name, "yes", **priced) for name in ("one", "two")]
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, shared=members, costly=members)))
        yield server


@pytest.fixture
def open_teams(open_api, models):
    """Starts a replica, and returns its clients: `a` and `b` have the teams' keys, and `root` an unlimited one."""

    async def start(*database_url, api_keys=KEYS):
        api = await open_api(*database_url, api_keys=api_keys)
        clients = {}
        for name in "a", "b", "root":
            headers = {"Authorization": f"Bearer {name}-secret"}
            clients[name] = type(api)(transport=api._transport, base_url=api.base_url, headers=headers)
        return SimpleNamespace(**clients, runtime=api.runtime)

    return start


@pytest.fixture
async def teams(open_teams):
    return await open_teams()
