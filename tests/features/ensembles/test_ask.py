import threading

import pytest

from bench.harness.model_server import completion, picks
from jurybox.infra.errors import Misconfigured

CITIES = ["Sydney", "Canberra", "Perth", "Hobart"]


async def test_each_member_sees_its_own_recorded_order_and_its_vote_is_mapped_back(models, panel_of):
    panel = await panel_of(*(models.member(name, picks("Canberra")) for name in "wxyz"))
    election = await panel.ask(choices=CITIES, topic="geography")
    assert (election["scores"], election["panel"]) == ({"A": 0, "B": 4, "C": 0, "D": 0}, "panel")
    stored = await panel.stored(election)
    assert (stored["asked"]["choices"], stored["topic"]) == (CITIES, "geography")
    assert len({tuple(reply["shown"]) for reply in stored["replies"]}) == 4
    for reply in stored["replies"]:
        seen = models.requests_to(reply["voter"])[0].options.values()
        assert list(seen) == [CITIES["ABCD".index(candidate)] for candidate in reply["shown"]]


@pytest.mark.parametrize("choices", [CITIES[:2], CITIES])
async def test_four_judges_that_always_pick_the_first_slot_tie(models, panel_of, choices):
    panel = await panel_of(*(models.member(name, {"choice": "A"}) for name in "wxyz"))
    election = await panel.ask(choices=choices)
    assert (election["status"], len(election["winners"])) == ("tie", len(choices))


async def test_choices_that_are_their_own_letters_are_not_shuffled(models, panel_of):
    panel = await panel_of(*(models.member(name, "C") for name in "xyz"))
    assert (await panel.ask(choices=["A", "B", "C"]))["scores"] == {"A": 0, "B": 0, "C": 3}


async def test_members_are_asked_at_once(models, panel_of):
    everyone = threading.Barrier(3, timeout=10)
    models.script("*", lambda request: (everyone.wait(), picks("safe")(request))[1])
    panel = await panel_of(*map(models.member, "xyz"))
    assert (await panel.ask())["turnout"]["counted"] == 3


def believes(**shares):
    def step(request):
        distribution = {letter: shares[text] for letter, text in request.options.items()}
        return {"choice": max(distribution, key=distribution.get), "distribution": distribution}

    return step


async def test_distributions_are_mapped_back_and_weighed(models, panel_of):
    panel = await panel_of(
        models.member("sure", believes(safe=0.1, unsafe=0.9)),
        models.member("unsure", believes(safe=0.55, unsafe=0.45), weight=3),
    )
    assert (await panel.ask(rule="opinion_pool"))["scores"] == {"A": 0.4375, "B": 0.5625}
    assert (await panel.ask())["scores"] == {"A": 3, "B": 1}


async def test_the_choice_settles_an_even_distribution_only_for_rules_that_count_choices(models, panel_of):
    panel = await panel_of(models.member("torn", {"choice": "B", "distribution": {"A": 0.5, "B": 0.5}}))
    assert (await panel.ask(shuffle=False))["winners"] == ["B"]
    assert (await panel.ask(shuffle=False, rule="opinion_pool"))["winners"] == ["A", "B"]


async def test_free_text_samples_are_grouped_by_meaning(models, panel_of):
    panel = await panel_of(models.member("judge", {"answer": 7}, "The answer is 7.", "8", "<answer>", "x" * 20_001))
    election = await panel.ask(choices=None, samples=5)
    assert (election["scores"], election["turnout"]["failed"]) == ({"7": 2, "8": 1}, 2)
    assert list(await panel.ballots(election)) == ["judge", "judge#2", "judge#3", "judge#4", "judge#5"]
    assert {request.body["temperature"] for request in models.requests} == {0.8}


async def test_the_item_is_a_digest_of_the_question_and_its_choices(models, panel_of):
    panel = await panel_of(models.member("judge", "A"))
    bodies = [{}, {"rule": "borda"}, {"choices": CITIES}, {"item": "q7"}]
    first, same, other, named = [(await panel.ask(**body))["item"] for body in bodies]
    assert first == same != other
    assert named == "q7"


async def test_a_members_own_settings_are_sent(models, panel_of):
    own = {"prompt": "Be harsh.", "temperature": 0.3, "max_tokens": 50, "json_schema": True, "extra_body": {"top_k": 5}}
    await (await panel_of(models.member("judge", "A", **own))).ask()
    (request,) = models.requests
    assert request.system.startswith("Be harsh.")
    assert [request.body[name] for name in ("temperature", "max_tokens", "top_k")] == [0.3, 50, 5]
    assert request.body["response_format"]["json_schema"]["schema"]["properties"]["choice"]["enum"] == ["A", "B"]


async def test_usage_adds_up_and_reaches_the_metrics(models, panel_of):
    panel = await panel_of(
        models.member("priced", "A", input_price=1, output_price=5),
        models.member("billed", completion("{}", cost=0.5), input_price=1, output_price=5),
    )
    usage = (await panel.ask())["usage"]
    assert usage == {"calls": 2, "cached": 0, "input_tokens": 200, "output_tokens": 40, "cost": 0.5002, "saved": 0}
    scraped = (await panel.api.get("/metrics")).text
    for name, value in {"calls_total": 1.0, "failures_total": 1.0, "cost_total": 0.5}.items():
        assert f'jurybox_model_{name}{{member="billed",model="billed"}} {value}' in scraped


async def test_an_unknown_cost_is_null(models, panel_of):
    assert (await (await panel_of(models.member("judge", "A"))).ask())["usage"]["cost"] is None


@pytest.mark.parametrize(
    ("body", "loc"),
    [
        ({"question": " "}, ["question"]),
        ({"question": "x" * 200_001}, ["question"]),
        ({"choices": ["one"]}, ["choices"]),
        ({"choices": ["one", ""]}, ["choices", 1]),
        ({"choices": ["one"] * 1001}, ["choices"]),
        ({"samples": 0}, ["samples"]),
        ({"samples": 10**30}, ["samples"]),
        ({"rule": "score_mean"}, ["rule"]),
        ({"rule": "dictator", "options": {"votr": "judge"}}, ["options", "voter"]),
        ({"rule": "jury", "options": {"calibration": 9}}, ["options", "calibration"]),
        ({"topic": "x" * 300}, ["topic"]),
        ({"base_url": "http://127.0.0.1"}, ["base_url"]),
    ],
)
async def test_a_bad_request_is_refused_before_anything_is_spent(models, open_panel, body, loc):
    response = await (await open_panel(models.member("judge", "A"))).post(**body)
    assert (response.status_code, models.requests) == (422, [])
    assert loc in [error["loc"] for error in response.json()["errors"]]


async def test_an_unknown_ensemble_is_a_404_that_suggests_one(models, open_panel):
    panel = await open_panel(models.member("judge"))
    response = await panel.api.post("/v1/ensembles/pannel/ask", json={"question": "Why?"})
    assert response.status_code == 404
    assert "Did you mean 'panel'" in response.text


async def test_asking_needs_the_spend_scope(models, open_panel):
    panel = await open_panel(models.member("judge", "A"), api_keys="ci:voter-secret-0123456789:read+vote+label")
    response = await panel.post(headers={"Authorization": "Bearer voter-secret-0123456789"})
    assert (response.status_code, models.requests) == (403, [])


async def test_a_bad_file_stops_the_start(models, open_panel):
    with pytest.raises(Misconfigured, match=r"line 7: .*weight"):
        await open_panel(models.member("judge", weight=-1))


async def test_the_reply_says_what_each_letter_stands_for(models, open_panel):
    election = await (await open_panel(models.member("judge", picks("unsafe")))).ask()
    assert election["choices"] == {"A": "safe", "B": "unsafe"}
    assert election["choices"][election["winner"]] == "unsafe"


@pytest.mark.parametrize("against", ["A", "safe"])
async def test_a_veto_is_heard_even_when_closing_early(models, open_panel, against):
    agreeing = [models.member(name, picks("safe")) for name in "xyz"]
    panel = await open_panel(*agreeing, models.member("security", picks("unsafe")))
    veto = {"voters": ["security"], "against": against}
    assert (await panel.ask(veto=veto, close="when_settled", audit_share=0))["reason"] == "vetoed"
    assert (await panel.ask(veto=veto, top=1))["top"]["selected"] == ["B"]


async def test_a_veto_that_could_mean_two_choices_is_refused(models, open_panel):
    panel = await open_panel(models.member("judge", "A"))
    response = await panel.post(choices=["B", "C"], veto={"voters": ["judge"], "against": "B"})
    assert (response.status_code, models.requests) == (422, [])
