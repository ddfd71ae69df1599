from datetime import timedelta
from urllib.parse import quote

import pytest

from jurybox.infra import clock

GATE = {"rule": "majority", "candidates": ["approve", "reject"], "electorate": ["security", "speed", "style"]}


class Clerk:
    """Opens polls and casts ballots through one replica."""

    def __init__(self, api):
        self.api = api

    async def open(self, **terms):
        """The merge gate, but for these terms. None leaves a field out."""
        if "seats" in terms:
            terms.setdefault("electorate", None)
        response = await self.try_to_open(**terms)
        assert response.status_code == 201, response.text
        return response.json()

    async def try_to_open(self, headers=None, **terms):
        body = {name: value for name, value in (GATE | terms).items() if value is not None}
        return await self.api.post("/v1/polls", json=body, headers=headers)

    async def try_to_cast(self, poll, voter, **ballot):
        return await self.api.put(f"/v1/polls/{poll['id']}/ballots/{quote(voter, safe='')}", json=ballot)

    async def cast(self, poll, voter, **ballot):
        response = await self.try_to_cast(poll, voter, **ballot)
        assert response.status_code == 200, response.text
        return response.json()

    async def get(self, poll, **query):
        return (await self.api.get(f"/v1/polls/{poll['id']}", params=query)).json()

    async def election(self, poll):
        return (await self.api.get(f"/v1/elections/{poll['id']}")).json()

    async def log(self):
        return [record async for records in self.api.runtime.log.pages() for record in records]


@pytest.fixture
def clerk(sqlite_api):
    return Clerk(sqlite_api)


@pytest.fixture
def open_clerk(open_api):
    async def start(*database_url, **settings):
        return Clerk(await open_api(*database_url, **settings))

    return start


@pytest.fixture
async def stored_clerk(open_clerk, database_url):
    """On each database in turn."""
    return await open_clerk(database_url)


@pytest.fixture
def pass_time(monkeypatch):
    def advance(seconds):
        now = clock.now
        monkeypatch.setattr(clock, "now", lambda: now() + timedelta(seconds=seconds))

    return advance
