"""What particular providers really send, and the environments from which they are reached."""

import ssl
import subprocess

import httpx
import pytest

from bench.harness.model_server import (
    ModelServer,
    Response,
    completion,
    gemini_error,
    like_anthropic,
    like_azure,
    like_vllm,
)
from jurybox.features.ensembles.accommodations import called_for
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.connections import environment_fault
from jurybox.features.ensembles.failures import refusal
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.spending import usage_of
from tests.support.needs import need_program

KEY = "sk-live-9f8e7d6c5b4a3210"
PRICED = Member(name="judge", base_url="http://127.0.0.1/v1", model_id="judge", input_price=1, output_price=10)


@pytest.mark.parametrize(
    ("usage", "output_tokens", "cost"),
    [
        ({"total_tokens": 920}, 820, 0.0083),
        ({"total_tokens": 120, "completion_tokens_details": {"reasoning_tokens": 15}}, 20, 0.0003),
        ({"total_tokens": 0}, 20, 0.0003),
        ({"completion_tokens": None, "total_tokens": 920}, 820, 0.0083),
        ({"cost_in_usd_ticks": 50_000_000}, 20, 0.005),
        ({"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}}, 20, 0.021),
        ({"cost": 0.02, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.02}}, 20, 0.02),
        ({"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": None}}, 20, 0.0013),
    ],
)
def test_all_that_is_billed_is_counted_once(usage, output_tokens, cost):
    counted = usage_of(PRICED, Completion(completion("A", **usage).body))
    assert (counted.output_tokens, counted.cost) == (output_tokens, pytest.approx(cost))


@pytest.mark.slow
async def test_an_attempt_that_failed_but_was_billed_is_counted(models, open_panel):
    broken = completion("", finish_reason="error", cost=0.5)
    panel = await open_panel(models.member("judge", broken, completion("A", cost=0.25)))
    assert (await panel.ask())["usage"]["cost"] == 0.75


@pytest.mark.parametrize(
    ("error", "headers", "seconds"),
    [
        (gemini_error(429, "Slow down.", "34.5s").body[0]["error"], {}, 34.5),
        ({}, {"retry-after-ms": "1500", "retry-after": "2"}, 1.5),
        ({}, {"retry-after-ms": "soon", "retry-after": "2"}, 2),
        ({"details": [None, {"retryDelay": "-3s"}]}, {}, None),
    ],
)
def test_a_delay_is_read_wherever_it_is_given(error, headers, seconds):
    assert refusal(429, error, httpx.Headers(headers), None).retry_after == seconds


@pytest.mark.slow
async def test_geminis_delay_is_not_spent_on_retries(models, open_panel):
    panel = await open_panel(models.member("judge", gemini_error(429, "Slow down.", "900s")))
    assert ((await panel.ask())["replies"][0]["failed"], len(models.requests)) == ("rate limited", 1)


async def test_each_providers_message_is_kept_without_any_part_of_the_key(models, open_panel, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", KEY)
    anthropic = {"type": "error", "error": {"type": "permission_error", "message": "Not in your region."}}
    cases = {
        "gemini": (gemini_error(400, "No such model."), "No such model."),
        "anthropic": (Response(anthropic, 403), "Not in your region."),
        "vllm": (Response({"object": "error", "message": "No such model.", "code": 404}, 404), "No such model."),
        "fastapi": (Response({"detail": [{"msg": "Extra"}]}, 422), '[{"msg": "Extra"}]'),
        "plain": (Response(b"Go away.\n", 403, {"Content-Type": "text/plain"}), "Go away."),
        "quoting": (Response({"error": f"Blocked: {KEY[:9]}..., sk***10"}, 403), "Blocked: [key], [key]"),
        "refusing": (completion(None, message={"refusal": "I cannot help."}), "I cannot help."),
    }
    members = [models.member(name, step, api_key_env="JUDGE_KEY") for name, (step, _) in cases.items()]
    election = await (await open_panel(*members)).ask()
    assert [reply["detail"] for reply in election["replies"]] == [detail for _, detail in cases.values()]
    assert election["turnout"]["failed"] == len(cases)


@pytest.mark.slow
async def test_azure_accepts_our_schemas(models, open_panel):
    judge = models.member("judge", like_azure({"choice": "A", "grade": 3}), json_schema=True)
    panel = await open_panel(judge)
    assert (await panel.ask())["turnout"]["counted"] == 1
    assert (await panel.grade())["items"][0]["value"] == 3


@pytest.mark.slow
async def test_anthropic_takes_our_schema_and_is_sent_a_temperature_only_once(models, open_panel):
    panel = await open_panel(models.member("judge", like_anthropic({"choice": "A", "grade": 3}), json_schema=True))
    assert (await panel.ask())["turnout"]["counted"] == 1
    assert (await panel.grade())["items"][0]["value"] == 3
    assert sum("temperature" in request.body for request in models.requests) == 1


@pytest.mark.slow
async def test_vllm_votes_beside_its_reasoning_and_each_of_its_failures_fails_the_seat(models, open_panel):
    thought = {"reasoning_content": '{"choice": "B"}', "reasoning": '{"choice": "B"}', "tool_calls": []}
    steps = {
        "votes": completion({"choice": "A"}, message=thought, prompt_tokens_details=None),
        "only thinks": completion(None, message=thought),
        "aborted": completion({"choice": "A"}, finish_reason="abort"),
        "small": like_vllm({"choice": "A"}, context=512),
    }
    election = await (await open_panel(*(models.member(name, step) for name, step in steps.items()))).ask()
    assert [reply["failed"] for reply in election["replies"]] == [None, "empty reply", "unfinished: abort", "HTTP 400"]
    assert "context length is 512" in election["replies"][-1]["detail"]
    assert len(models.requests_to("small")) == 1


def test_a_temperature_is_dropped_though_a_gateway_adds_numbers_to_the_refusal():
    error = {"message": "Error code: 400 - `temperature` is deprecated for this model."}
    body = {"temperature": 0, "max_tokens": 1024}
    assert called_for(refusal(400, error, httpx.Headers(), None), body, list(body)) == "temperature"


def test_azures_older_address_points_to_the_newer():
    with pytest.raises(ValueError, match="/openai/v1"):
        Member(name="a", model_id="a", base_url="https://a.example/openai/deployments/a?api-version=2024-10-21")


@pytest.mark.slow
async def test_the_served_model_is_kept_and_survives_the_cache(models, open_panel):
    panel = await open_panel(models.member("judge", Response(completion("A").body | {"model": "judge-2026-11"})))
    replies = [(await panel.ask())["replies"][0] for _ in range(2)]
    assert [(reply["served_model"], reply["cached"]) for reply in replies] == [
        ("judge-2026-11", False),
        ("judge-2026-11", True),
    ]


@pytest.mark.parametrize(
    ("variable", "value"),
    [("ALL_PROXY", "socks4://me:secret@127.0.0.1"), ("NO_PROXY", "localhost,[::1]"), ("SSL_CERT_FILE", "/no/such.pem")],
)
@pytest.mark.slow
async def test_a_bad_variable_is_named_and_spares_local_members(models, open_panel, monkeypatch, variable, value):
    monkeypatch.delenv(variable.lower(), raising=False)
    monkeypatch.setenv(variable, value)
    assert environment_fault().startswith(variable)
    assert "secret" not in environment_fault()
    assert (await (await open_panel(models.member("judge", "A"))).ask())["turnout"]["counted"] == 1


@pytest.fixture
def self_signed(tmp_path):
    need_program("openssl")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return tls, certificate


@pytest.mark.slow
async def test_an_untrusted_certificate_is_named_and_its_remedy_works(open_panel, self_signed, tmp_path, monkeypatch):
    tls, certificate = self_signed

    async def reply():
        return (await (await open_panel(models.member("judge", "A"))).ask())["replies"][0]

    with ModelServer(tls) as models:
        untrusted = await reply()
        assert (untrusted["failed"], "SSL_CERT_FILE" in untrusted["detail"]) == ("untrusted certificate", True)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
        assert (await reply())["failed"] == "SSL_CERT_FILE cannot be read"
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert (await reply())["failed"] is None
