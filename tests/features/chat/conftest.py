import pytest

from tests.features.ensembles.conftest import _no_backoff, models, open_panel  # noqa: F401

QUESTION = [{"role": "user", "content": "What is 6 × 7?"}]


@pytest.fixture
def chat_of(models, open_panel):  # noqa: F811
    """Starts the app with members a, b, c, … that give these replies. A tuple is a reply and the member's fields."""

    async def start(*replies, **settings):
        pairs = [reply if isinstance(reply, tuple) else (reply, {}) for reply in replies]
        members = [models.member(chr(97 + place), reply, **fields) for place, (reply, fields) in enumerate(pairs)]
        return Chat((await open_panel(*members, **settings)).api)

    return start


class Chat:
    def __init__(self, api):
        self.api = api

    async def post(self, headers=None, **body):
        body = {"model": "panel", "messages": QUESTION} | body
        return await self.api.post("/v1/chat/completions", json=body, headers=headers)

    async def respond(self, headers=None, **body):
        body = {"model": "panel", "input": QUESTION} | body
        return await self.api.post("/v1/responses", json=body, headers=headers)

    async def message(self, headers=None, **body):
        body = {"model": "panel", "max_tokens": 100, "messages": QUESTION} | body
        return await self.api.post("/v1/messages", json=body, headers=headers)

    async def complete(self, **body):
        response = await self.post(**body)
        assert response.status_code == 200, response.text
        return response.json()

    async def stored(self, completion):
        return (await self.api.get(f"/v1/elections/{completion['jurybox']['election']}")).json()
