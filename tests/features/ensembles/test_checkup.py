import pytest

from bench.harness.model_server import Response, completion, write_ensembles
from bench.harness.services import free_port
from jurybox.features.ensembles.checkup import check_ensembles


@pytest.fixture
def configure(tmp_path, monkeypatch):
    return lambda *members: monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, panel=list(members))))


async def test_a_fault_in_the_file_is_a_finding(models, configure):
    configure(models.member("judge", weight=-1))
    (finding,) = [finding async for finding in check_ensembles()]
    assert not finding.ok
    assert "line" in finding.text


async def test_without_call_a_missing_key_is_found_and_nothing_is_sent(models, configure):
    configure(models.member("judge", "A"), models.member("locked", "A", api_key_env="NO_SUCH_KEY"))
    (fault,) = [finding.text async for finding in check_ensembles() if not finding.ok]
    assert fault.startswith("panel/locked: NO_SUCH_KEY is not set")
    assert not models.requests


async def test_the_cost_comes_before_any_call_and_each_fault_with_its_remedy(models, configure):
    configure(
        models.member("good", "A", input_price=1000, output_price=1000),
        models.member("thinker", completion("", finish_reason="length")),
        models.member("rambler", "Hard to say."),
        models.member("busy", Response(status=429)),
    )
    seen = [(finding, len(models.requests)) async for finding in check_ensembles(call=True)]
    assert [sent for finding, sent in seen if "estimated cost" in finding.text] == [0]
    good, thinker, rambler, busy = (finding for finding, _ in seen[-4:])
    assert good == (
        True,
        "panel/good: voted, with 100 tokens in and 20 out, at a cost of 0.120000. The provider calls the model 'good'.",
    )
    for finding, remedy in [(thinker, "max_tokens"), (rambler, "json_schema"), (busy, "requests_per_minute")]:
        assert (finding.ok, remedy in finding.text) == (False, True)
    assert len(models.requests) == 4


async def test_a_first_users_mistakes_each_get_their_own_remedy(models, configure):
    remedies = {
        "No key was sent": models.member("keyless", Response(status=401)),
        "final address": models.member("moved", Response(status=308)),
        "Try again later": models.member("overloaded", Response(status=529)),
        "OpenAI-compatible": models.member("website", Response(b"<html>")),
        "chat template": models.member("mute", ""),
        "Connection refused": models.member("stopped", base_url=f"http://127.0.0.1:{free_port()}/v1"),
        "needs http://": models.member("plain", base_url=models.base_url.replace("http:", "https:")),
    }
    configure(*remedies.values())
    faults = [finding.text async for finding in check_ensembles(call=True) if not finding.ok]
    assert [remedy for remedy, fault in zip(remedies, faults, strict=True) if remedy not in fault] == []
