"""The contract's worked cases, through HTTP and on both databases."""

import json
import runpy

import pytest

from tests.support.audit import findings_of

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["elections", "rules", "reviews", "free_text", "sources", "gates"])
async def test_every_case_gets_its_expected_reply(api, shared_data, name):
    differences = runpy.run_path(str(shared_data.parent / "tools/check_cases.py"))["differences"]
    for case in json.loads((shared_data.parent / f"cases/{name}.json").read_text()):
        body = case["raw"] if "raw" in case else json.dumps(case["body"])
        reply = await api.post(case["path"], content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code == case["status"], case["name"]
        assert list(differences(case.get("expect", {}), reply.json())) == [], case["name"]
    assert await findings_of(api) == []
