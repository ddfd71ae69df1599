"""Polls that ask by price, and a jury that decides by expected cost."""

import json
from statistics import fmean

import pytest

from jurybox.core.jury.simulation import Juror, simulate
from jurybox.features.polls import scheduler
from tests.support.audit import findings_of

JURORS = Juror("dear", 0.9), Juror("cheap", 0.85), Juror("plain", 0.8), Juror("weak", 0.7), Juror("poor", 0.65)
PRICES = {"dear": 20, "cheap": 1, "plain": 1, "weak": 2, "poor": 2}
ROWS = list(simulate(460, JURORS, candidates=("approve", "reject")))
HISTORY, UNSEEN = ROWS[:400], ROWS[400:]
JURY = {"rule": "jury", "panel": "gate", "electorate": list(PRICES), "close": "when_likely", "audit_share": 0}


async def calibrate(clerk, rows=HISTORY):
    lines = "".join(f"{json.dumps(row)}\n" for row in rows)
    imported = await clerk.api.post(
        "/v1/panels/gate/history", content=lines, headers={"Content-Type": "application/x-ndjson"}
    )
    assert imported.is_success, imported.text
    assert (await clerk.api.post("/v1/panels/gate/calibrations", json={})).status_code == 201


async def hold(clerk, votes, **terms):
    """Cast each batch that the poll asks for, last voter first. Return its election, and who was asked."""
    poll, asked = await clerk.open(**terms), []
    while poll["ask_next"]:
        for voter in reversed(poll["ask_next"][: poll["ask_at_once"]]):
            poll = await clerk.cast(poll, voter, **({"choice": votes[voter]} if votes[voter] else {"failed": True}))
            assert poll["counted"]
            asked.append(voter)
    return poll["election"], asked


async def mean_cost(clerk, **terms):
    held = [await hold(clerk, row["votes"], **JURY | terms) for row in UNSEEN]
    return fmean(sum(map(PRICES.get, asked)) for _, asked in held), [election for election, _ in held]


@pytest.mark.parametrize(
    ("terms", "first"),
    [
        ({}, ["cheap", "plain", "weak"]),
        ({"rule": "plurality", "candidates": None}, ["cheap", "plain", "weak"]),
        ({"rule": "jury"}, ["cheap", "plain", "weak"]),
        ({"rule": "unanimity"}, ["cheap", "plain"]),
        ({"quorum": 4}, ["cheap", "plain", "weak", "poor"]),
        ({"electorate": dict.fromkeys(PRICES, 1) | {"weak": 4}}, ["weak", "cheap"]),
        ({"rule": "dictator", "options": {"voter": "dear"}}, ["dear"]),
        ({"close": "when_full"}, ["cheap", "plain", "weak", "poor", "dear"]),
    ],
)
async def test_a_plain_vote_asks_the_cheapest_seats_that_could_settle_it(clerk, terms, first):
    poll = await clerk.open(**{"electorate": list(PRICES), "costs": PRICES, "close": "when_settled"} | terms)
    assert poll["ask_next"][: poll["ask_at_once"]] == first


@pytest.mark.parametrize(
    ("terms", "loc"),
    [
        ({"costs": {"dear": 1}}, ["costs"]),
        ({"costs": PRICES | {"deer": 1}}, ["costs", "deer"]),
        ({"costs": PRICES | {"dear": -1}}, ["costs", "dear"]),
        ({"costs": PRICES, "seats": 5, "electorate": None}, ["costs"]),
        ({"budget": 3}, ["budget"]),
        ({"budget": 3, "rule": "majority"}, ["budget"]),
        ({"options": {"error_costs": {"approve": 20, "reject": 1}}}, ["options", "error_costs"]),
        ({"options": {"escalation_cost": 0.1}}, ["options", "escalation_cost"]),
        ({"options": {"early_confidence": [1, 1]}}, ["options", "early_confidence"]),
    ],
)
async def test_prices_that_do_not_fit_and_costs_without_a_calibration_are_refused(clerk, terms, loc):
    response = await clerk.try_to_open(**JURY | terms)
    assert (response.status_code, response.json()["errors"][0]["loc"]) == (422, loc)


@pytest.mark.slow
async def test_a_dear_member_is_asked_late_and_a_budget_is_kept(clerk):
    await calibrate(clerk)
    _, whole = await mean_cost(clerk, close="when_full", panel="gate")
    by_weight, _ = await mean_cost(clerk)
    by_price, elections = await mean_cost(clerk, costs=PRICES)
    assert (await clerk.open(**JURY))["ask_next"][0] == "dear"
    assert (await clerk.open(**JURY, costs=PRICES))["ask_next"][0] != "dear"
    assert by_price < 0.7 * by_weight
    assert sum(one["winners"] != other["winners"] for one, other in zip(elections, whole, strict=True)) <= 2

    on_a_budget, elections = await mean_cost(clerk, costs=PRICES, budget=3, close=None)
    assert on_a_budget < 3.5
    assert {election["status"] for election in elections} == {"decided"}
    assert "early_confidence" in (await clerk.election(elections[0]))["request"]["options"]
    assert await findings_of(clerk.api) == []


@pytest.mark.slow
async def test_a_calibrated_poll_at_the_edges_of_its_prices(clerk, monkeypatch):
    await calibrate(clerk)
    priced = JURY | {"costs": PRICES}
    for terms in ({"budget": 0.5}, {"budget": 3, "close": "when_full"}, {"budget": 3, "options": {"max_error": 0.2}}):
        assert (await clerk.try_to_open(**priced | terms)).json()["errors"][0]["loc"] == ["budget"]

    certified = {"options": {"max_error": 0.2}}
    assert (await clerk.open(**priced | certified))["ask_next"] == (await clerk.open(**JURY | certified))["ask_next"]
    vetoed = await clerk.open(**priced, veto={"voters": ["dear"], "against": "approve"}, quorum=3)
    assert (vetoed["ask_next"][0], vetoed["ask_at_once"] >= 3) == ("dear", True)

    outage = dict.fromkeys(PRICES) | {"dear": "reject"}
    assert (await hold(clerk, outage, **priced, budget=1))[0]["winner"] == "reject"
    with_newcomer = {"electorate": [*PRICES, "new"], "costs": PRICES | {"new": 0.1}}
    assert (await clerk.open(**priced | with_newcomer))["ask_next"][-1] == "new"

    ordinary = await clerk.open(**priced)
    monkeypatch.delattr(scheduler, "_learn_from_record")
    audited = await clerk.open(**priced | {"audit_share": 1, "costs": {voter: 7 * PRICES[voter] for voter in PRICES}})
    assert (audited["ask_next"], audited["ask_at_once"]) == (ordinary["ask_next"], ordinary["ask_at_once"])


@pytest.mark.slow
async def test_a_budget_is_kept_where_the_record_is_too_short_to_replay(clerk):
    await calibrate(clerk, HISTORY[:25])
    _, asked = await hold(clerk, dict.fromkeys(PRICES, "approve"), **JURY, costs=PRICES, budget=4)
    assert 0 < sum(map(PRICES.get, asked)) <= 4


@pytest.mark.slow
async def test_a_poll_under_unequal_costs_stops_early_only_where_the_decision_is_safe(clerk):
    await calibrate(clerk)
    options = {"error_costs": {"approve": 20, "reject": 1}}
    everyone, whole = await mean_cost(clerk, options=options, close="when_settled")
    cost, elections = await mean_cost(clerk, options=options, costs=PRICES)
    assert (everyone, cost < 0.8 * everyone) == (sum(PRICES.values()), True)
    assert sum(one["winners"] != other["winners"] for one, other in zip(elections, whole, strict=True)) <= 3
    assert (await hold(clerk, UNSEEN[0]["votes"], **JURY, options=options | {"max_error": 0.2}))[0]["turnout"][
        "unheard"
    ] == 0
    assert await findings_of(clerk.api) == []
