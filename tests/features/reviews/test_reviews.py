import asyncio
from datetime import UTC, datetime

import pytest

from jurybox.core.evidence import pieces
from jurybox.features.reviews.service import AUDIT_COST
from jurybox.infra import clock
from jurybox.infra.compute import INLINE_BYTES
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.support.audit import findings_of
from tests.support.reviews import SOURCE, answer, ballots, claim, request, review, unproven

CRITICAL = {"id": "F1", "severity": "CRITICAL", "category": "Flattery", "text": "Agrees without evidence."}


async def test_a_review_is_read_back_with_its_request_unchanged(api):
    body = request(claim(text="NUL \0 and <b>markup</b> in 2024.") | {"score": 0.93}, ballots=ballots(APPROVE=1))
    response = await api.post("/v1/reviews", json=body)
    read = (await api.get(response.headers["Location"])).json()
    assert read == response.json() | {"request": body}
    assert (read["action"], read["question"], read["before"]) == ("APPROVE", None, None)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ("APPROVE", None, False)),
        ({"ballots": []}, ("APPROVE", None, False)),
        ({"ballots": ballots(REWRITE=7, APPROVE=1, failed=1)}, ("REWRITE", "stable", True)),
        ({"ballots": ballots(APPROVE=5, BLOCK=4)}, ("ESCALATE", "divided", True)),
        ({"ballots": ballots(APPROVE=4, failed=5)}, ("ESCALATE", "no_quorum", True)),
        ({"ballots": [{"choice": "APPROVE"}, {"abstain": True}]}, ("ESCALATE", "no_quorum", True)),
        ({"ballots": ballots(APPROVE=9), "relax": True, "findings": [CRITICAL]}, ("REWRITE", "stable", False)),
        (
            {
                "ballots": [
                    {"choice": "block", "weight": 0.7},
                    *({"choice": "APPROVE", "weight": w} for w in (0.1, 0.2)),
                ]
            },
            ("BLOCK", "stable", True),
        ),
        (
            {"ballots": [{"choice": "BLOCK", "cites": ["C1"]}, {"choice": "APPROVE"}], "evidence": "subspace"},
            ("ESCALATE", "information_gap", True),
        ),
    ],
)
async def test_the_callers_ballots_are_the_panel(sqlite_api, fields, expected):
    found = await review(sqlite_api, claim(), **fields)
    assert (found["action"], found["agreement"], found["panel_added"]) == expected


async def test_the_panels_vote_is_an_ordinary_election(sqlite_api):
    found = await review(sqlite_api, claim(), ballots=ballots(BLOCK=2, failed=1), panel="gate")
    listed = (await sqlite_api.get("/v1/elections", params={"panel": "gate"})).json()["items"]
    assert listed == [found["election"] | {"outcome": None}]
    assert (found["election"]["winner"], found["election"]["item"]) == ("BLOCK", found["id"])
    outcome = await sqlite_api.put(f"/v1/elections/{found['election']['id']}/outcome", json={"truth": "BLOCK"})
    assert outcome.status_code == 200


async def test_a_review_shows_what_its_panel_is_worth_by_the_outcomes_before_it(sqlite_api):
    async def vote(twins, loner):
        cast = [{"voter": voter, "choice": choice} for voter, choice in (("a", twins), ("b", twins), ("c", loner))]
        return await review(sqlite_api, claim(), ballots=cast, panel="gate")

    # Two judges always err together, and the third independently of them: the mean correlation is 1/3.
    earlier = [await vote(twins, loner) for twins in ("APPROVE", "BLOCK") for loner in ("APPROVE", "BLOCK") * 10]
    for found in earlier:
        await sqlite_api.put(f"/v1/elections/{found['election']['id']}/outcome", json={"truth": "APPROVE"})
    assert (await vote("APPROVE", "APPROVE"))["effective_size"] == pytest.approx(3 / (1 + 2 / 3))
    assert (await sqlite_api.get(f"/v1/reviews/{earlier[0]['id']}")).json()["effective_size"] is None


async def test_bad_input_is_refused_where_it_stands_and_nothing_is_stored(open_api, monkeypatch):
    monkeypatch.setenv("JURYBOX_MAX_SOURCES", "1")
    api = await open_api()
    for body, loc, words in [
        (request(claim(), claim("C2", "Plausible")), ["report", "claims", 1, "verdict"], "'C2'"),
        (request(findings=[CRITICAL | {"severity": "HIGH"}]), ["report", "findings", 0, "severity"], "'F1'"),
        (request(claim(sources=[SOURCE] * 2)), ["report", "claims", 0, "sources"], "the limit is 1"),
        (request(ballots=[{"choice": "MAYBE"}]), ["ballots", 0, "choice"], "MAYBE"),
        (request(ballots=[{"ranking": [["APPROVE", "BLOCK"]]}]), ["ballots", 0], "one action"),
        (request(ballots=["APPROVE"]), ["ballots", 0], "object"),
        (request(ballots=ballots(APPROVE=1), ensemble="nine"), ["ballots"], "not both"),
        (request(ensemble="nine"), ["ensemble"], "no ensemble"),
        (request(relaxed=True), ["relaxed"], "relax, report"),
    ]:
        response = await api.post("/v1/reviews", json=body)
        [fault] = response.json()["errors"]
        assert (response.status_code, fault["loc"]) == (422, loc)
        assert words in fault["msg"]
    assert (await api.get("/v1/elections")).json()["items"] == []


async def test_each_answer_decides_again_and_raises_the_next_question(api):
    first = await review(api, unproven("C1"), unproven("C2"), ballots=ballots(APPROVE=3))
    second = await answer(api, first, "confirmed")
    third = await answer(api, first, "confirmed")
    assert [found["action"] for found in (first, second, third)] == ["ESCALATE", "ESCALATE", "APPROVE"]
    assert [first["question"]["about"], second["question"]["about"], third["question"]] == ["C1", "C2", None]
    assert [found["verdict"] for found in second["claims"]] == ["supported", "not_enough_evidence"]
    assert third["before"].items() <= second.items()
    assert (third["id"], third["election"]) == (first["id"], first["election"])
    assert (await answer(api, first, "denied"))["action"] == "BLOCK"
    assert await findings_of(api) == []


async def test_an_answer_needs_a_review_and_something_to_be_about(sqlite_api):
    approved = await review(sqlite_api, claim(), ballots=ballots(APPROVE=1))

    async def status(id, **fields):
        return (await sqlite_api.post(f"/v1/reviews/{id}/answer", json={"answer": "denied"} | fields)).status_code

    assert [await status(id) for id in ("%00", approved["election"]["id"], approved["id"])] == [404, 404, 409]
    assert await status(approved["id"], about="C9") == 422
    assert (await answer(sqlite_api, approved, "denied", about="C1"))["floor"] == "REWRITE"


async def test_concurrent_answers_on_two_replicas_all_count(open_api, database_url):
    replicas = [await open_api(database_url), await open_api(database_url)]
    ids = [f"C{number}" for number in range(6)]
    first = await review(replicas[0], *map(unproven, ids))
    replies = await asyncio.gather(
        *(answer(replicas[number % 2], first, "confirmed", about=id) for number, id in enumerate(ids))
    )
    assert sorted(len(reply["answers"]) for reply in replies) == [1, 2, 3, 4, 5, 6]
    assert (await replicas[1].get(f"/v1/reviews/{first['id']}")).json()["action"] == "APPROVE"
    assert await findings_of(replicas[0]) == []


async def test_a_repeat_gets_the_first_reply_even_after_later_answers(api):
    once = {"Idempotency-Key": "once"}
    first = await review(api, unproven("C1"), unproven("C2"), headers=once, ballots=ballots(APPROVE=1))
    answered, twin = await asyncio.gather(*(answer(api, first, "confirmed", headers=once) for _ in range(2)))
    assert len((await answer(api, first, "denied"))["answers"]) == 2
    assert await answer(api, first, "confirmed", headers=once) == answered == twin
    assert await review(api, unproven("C1"), unproven("C2"), headers=once, ballots=ballots(APPROVE=1)) == first


async def test_the_audit_decides_again_as_of_the_reviews_own_day(sqlite_api, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(clock, "now", lambda: datetime(2024, 7, 1, tzinfo=UTC))
        found = await review(sqlite_api, claim(sources=[SOURCE | {"date": "2024-06-01"}]))
    assert (found["claims"][0]["forecast"], found["action"]) == (True, "APPROVE")
    assert await findings_of(sqlite_api) == []

    monkeypatch.setitem(pieces.TABLE, "sound", pieces.DecisionRow("BLOCK", "BLOCK", None))
    [finding] = await findings_of(sqlite_api)
    assert "action was APPROVE, and is now BLOCK" in finding.message
    assert not finding.is_damage


async def test_redacting_a_review_erases_its_answers_and_its_election(api):
    first = await review(api, unproven(), ballots=ballots(APPROVE=1))
    await answer(api, first, "confirmed")
    assert await redact_subject(api.runtime.log, Caller("operator"), first["id"]) == 3
    for path in (f"/v1/reviews/{first['id']}", f"/v1/elections/{first['election']['id']}"):
        assert (await api.get(path)).status_code == 410
    assert (await api.post(f"/v1/reviews/{first['id']}/answer", json={"answer": "denied"})).status_code == 410
    assert await findings_of(api) == []


async def test_a_large_report_is_audited_in_another_process(sqlite_api):
    sources = [SOURCE | {"id": f"S{number}"} for number in range(INLINE_BYTES // AUDIT_COST // 100)]
    found = await review(sqlite_api, claim(sources=sources), unproven("C2"), ballots=ballots(APPROVE=1))
    assert (found["claims"][0]["usable"], found["claims"][0]["origins"]) == (len(sources), 1)
    assert (await answer(sqlite_api, found, "confirmed"))["action"] == "APPROVE"


async def test_reviews_are_listed_newest_first_by_their_latest_decision(api):
    settled, approved, waiting, erased = [
        await review(api, made) for made in (unproven(), claim(), unproven(), claim())
    ]
    await answer(api, settled, "confirmed")
    await redact_subject(api.runtime.log, Caller("operator"), erased["id"])

    async def listed(**query):
        ids = []
        while True:
            page = (await api.get("/v1/reviews", params=query | {"limit": 1})).json()
            ids += [item["id"] for item in page["items"]]
            if page["next_cursor"] is None:
                return ids
            query["cursor"] = page["next_cursor"]

    assert await listed() == [waiting["id"], approved["id"], settled["id"]]
    assert await listed(open=True) == [waiting["id"]]
    assert await listed(action="APPROVE") == await listed(open=False) == [approved["id"], settled["id"]]


async def test_a_review_keeps_every_decision(sqlite_api):
    filed = await review(sqlite_api, unproven(), unproven("C2"))
    await answer(sqlite_api, filed, "confirmed")
    decisions = (await answer(sqlite_api, filed, "denied"))["decisions"]
    assert [decision["action"] for decision in decisions] == ["ESCALATE", "ESCALATE", "BLOCK"]


async def test_a_review_past_the_budget_of_work_is_refused(open_api):
    api = await open_api(max_work=1_000)
    assert "JURYBOX_MAX_WORK" in (await api.post("/v1/reviews", json=request(claim()))).json()["detail"]
