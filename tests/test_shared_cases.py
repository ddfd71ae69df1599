"""The contract's worked cases, through HTTP and on both databases."""

import json
import runpy
import socket
import subprocess
import sys

import pytest

from bench.harness.services import free_port, wait_until
from tests.support.audit import findings_of

pytestmark = pytest.mark.slow


async def check_cases(api, shared, name):
    """Post each case of one file, check its reply, and then verify the audit log."""
    differences = runpy.run_path(str(shared / "tools/check_cases.py"))["differences"]
    for case in json.loads((shared / f"cases/{name}.json").read_text(encoding="utf-8")):
        body = case["raw"] if "raw" in case else json.dumps(case["body"])
        reply = await api.post(case["path"], content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code == case["status"], case["name"]
        assert list(differences(case.get("expect", {}), reply.json())) == [], case["name"]
    assert await findings_of(api) == []


@pytest.mark.parametrize("name", ["elections", "rules", "reviews", "free_text", "sources", "gates"])
async def test_every_case_gets_its_expected_reply(api, shared_data, name):
    await check_cases(api, shared_data.parent, name)


@pytest.fixture
def parrot(shared_data, tmp_path, monkeypatch):
    """Start the cases' stand-in for a model on a free port, and point the ensembles at it."""
    tools, port = shared_data.parent / "tools", free_port()
    ensembles = tmp_path / "parrot.yaml"
    ensembles.write_text((tools / "parrot.yaml").read_text().replace("18602", str(port)))
    monkeypatch.setenv("JURYBOX_ENSEMBLES", str(ensembles))
    with subprocess.Popen([sys.executable, tools / "parrot.py", str(port)]) as server:
        try:
            wait_until(
                lambda: socket.create_connection(("127.0.0.1", port)).close() is None, "the stand-in", ignoring=OSError
            )
            yield
        finally:
            server.terminate()


async def test_every_reply_of_a_model_is_read_as_expected(parrot, open_api, shared_data):
    await check_cases(await open_api(), shared_data.parent, "replies")
