import random

import pytest

from bench.harness.model_server import Response, picks
from tests.support.audit import findings_of


def agreeing(models, names="vwxyz"):
    return [models.member(name, picks("safe")) for name in names]


async def test_when_settled_stops_once_the_rest_cannot_change_the_winner(models, panel_of):
    panel = await panel_of(*agreeing(models))
    election = await panel.ask(close="when_settled", audit_share=0)
    assert (election["winner"], election["closed_by"], election["turnout"]["unheard"]) == ("A", "settled", 2)
    assert sorted(request.model for request in models.requests) == ["v", "w", "x"]
    assert await findings_of(panel.api) == []


async def test_the_heaviest_member_is_asked_first(models, panel_of):
    panel = await panel_of(*agreeing(models, "xy"), models.member("chief", picks("unsafe"), weight=3))
    election = await panel.ask(close="when_settled", audit_share=0)
    assert (election["winner"], election["usage"]["calls"]) == ("B", 1)


async def test_a_failed_seat_settles_nothing(models, panel_of):
    panel = await panel_of(models.member("down", Response(status=401)), *agreeing(models, "xy"))
    election = await panel.ask(rule="majority", close="when_settled", audit_share=0)
    assert (election["winner"], election["closed_by"], election["usage"]["calls"]) == ("A", "full", 3)


@pytest.mark.parametrize(("answers", "calls"), [(["7"], 4), (["8", "7"], 7), (["8", "8", "7"], 10)])
async def test_when_likely_stops_sampling_at_a_clear_lead(models, panel_of, answers, calls):
    panel = await panel_of(models.member("judge", *answers))
    election = await panel.ask(choices=None, samples=40, close="when_likely", audit_share=0)
    assert (election["winner"], election["closed_by"], election["usage"]["calls"]) == ("7", "likely", calls)


async def test_only_audited_questions_join_the_judges_records(models, panel_of):
    panel = await panel_of(*agreeing(models, "xyz"))
    asked = [await panel.ask(question=f"Q{number}", close="when_settled", audit_share=0.5) for number in range(12)]
    audited = [election["closed_by"] for election in asked].count("full")
    assert 0 < audited < 12
    report = (await panel.api.get("/v1/panels/panel")).json()
    assert [judge["ballots"] for judge in report["judges"]] == [audited] * 3


async def test_a_repeat_draws_the_same_lot_and_so_makes_no_call(models, panel_of):
    panel = await panel_of(*agreeing(models, "xyz"))
    repeats = [
        await panel.ask(question=f"Q{number // 2}", close="when_settled", audit_share=0.5) for number in range(16)
    ]
    assert [election["usage"]["calls"] for election in repeats[1::2]] == [0] * 8


@pytest.mark.slow
async def test_a_calibrated_jury_asks_its_best_judge_first_and_pins_the_calibration(models, panel_of):
    panel = await panel_of(*agreeing(models, "xy"), models.member("expert", picks("unsafe")))
    chance = random.Random(0)
    rows = ["item,x,y,expert,gold"]
    for number in range(400):
        gold, other = chance.sample("AB", 2)
        votes = [gold if chance.random() < accuracy else other for accuracy in (0.55, 0.55, 0.97)]
        rows.append(",".join([str(number), *votes, gold]))
    await panel.api.post("/v1/panels/panel/history", content="\n".join(rows), headers={"Content-Type": "text/csv"})
    assert (await panel.api.post("/v1/panels/panel/calibrations", json={})).status_code == 201
    election = await panel.ask(rule="jury", close="when_likely", audit_share=0)
    assert (election["winner"], [request.model for request in models.requests]) == ("B", ["expert"])
    assert (await panel.stored(election))["request"]["options"] == {"calibration": 1}
