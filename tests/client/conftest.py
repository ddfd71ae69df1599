import httpx
import pytest

import jurybox
from bench.harness import services
from bench.harness.model_server import ModelServer, picks, write_ensembles
from jurybox.client.delivery import Delivery


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """One real server for all these tests, with the key `secret` and an ensemble `capitals`."""
    folder = tmp_path_factory.mktemp("client")
    with ModelServer() as models:
        members = [models.member(name, picks("Canberra")) for name in ("one", "two")]
        ensembles = write_ensembles(folder, capitals=members, judges=[models.member("judge", {"winner": "tie"})])
        with services.Server(data_dir=folder, api_keys="secret", ensembles=ensembles) as server:
            yield server


@pytest.fixture
def client(server):
    with jurybox.Client(server.url, api_key="secret") as client:
        yield client


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that the clients would have slept."""
    asked, pause_after = [], Delivery.pause_after
    monkeypatch.setattr(Delivery, "pause_after", lambda *arguments: asked.append(pause_after(*arguments)) or 0)
    return asked


@pytest.fixture
def scripted():
    """Makes a client that meets these responses or failures in turn; the last repeats. `.sent` has its requests."""

    def make(*steps, kind=jurybox.Client, **options):
        sent = []

        def respond(request):
            step = steps[min(len(sent), len(steps) - 1)]
            sent.append(request)
            if isinstance(step, Exception):
                raise step
            return httpx.Response(step.status_code, headers=step.headers, content=step.content)

        client = kind(transport=httpx.MockTransport(respond), **options)
        client.sent = sent
        return client

    return make
