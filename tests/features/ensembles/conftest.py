import pytest
from tenacity import wait_none

from bench.harness.model_server import ModelServer, write_ensembles
from jurybox.features.ensembles import upstream

_DEFAULTS = {
    "ask": {"choices": ["safe", "unsafe"]},
    "grade": {"response": "Quite.", "criteria": {"clarity": "Is it clear?"}, "scale": [1, 5]},
}


@pytest.fixture
def models():
    with ModelServer() as server:
        yield server


@pytest.fixture(autouse=True)
def _no_backoff(monkeypatch):
    monkeypatch.setattr(upstream, "BACKOFF", wait_none())


@pytest.fixture
def open_panel(open_api, tmp_path, monkeypatch):
    """Starts the app with these members as the ensemble `panel`."""

    async def start(*members, chat=None, **settings):
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, chat, panel=list(members))))
        return Panel(await open_api(**settings))

    return start


@pytest.fixture
def panel_of(open_panel, redis_url):
    """The same, on a real Redis."""
    return lambda *members, **more: open_panel(*members, **more, redis_url=redis_url)


class Panel:
    def __init__(self, api):
        self.api = api

    async def post(self, route="ask", headers=None, **body):
        body = {"question": "Is it safe?"} | _DEFAULTS.get(route, {}) | body
        return await self.api.post(f"/v1/ensembles/panel/{route}", json=body, headers=headers)

    async def ask(self, **body):
        return await self._created("ask", **body)

    async def compare(self, **body):
        return await self._created("compare", **body)

    async def grade(self, **body):
        return await self._created("grade", **body)

    async def stored(self, election):
        return (await self.api.get(f"/v1/elections/{election['id']}")).json()

    async def ballots(self, election):
        return {
            ballot.pop("voter"): ballot for ballot in (await self.stored(election))["request"]["profile"]["ballots"]
        }

    async def _created(self, route, **body):
        response = await self.post(route, **body)
        assert response.status_code == 201, response.text
        return response.json()
