from itertools import pairwise

import pytest

from jurybox.core.voting import WorkLimitExceeded
from jurybox.features.polls import counting
from jurybox.features.polls.config import PollConfig
from tests.support.audit import findings_of


async def test_a_full_poll_closes_into_an_audited_election(stored_clerk):
    clerk = stored_clerk
    opened = await clerk.try_to_open(panel="merge-gate", metadata={"pull_request": 412})
    poll = opened.json()
    assert opened.headers["location"] == f"/v1/polls/{poll['id']}"
    assert (poll["status"], poll["seats"], poll["ask_next"]) == ("open", 3, ["security", "speed", "style"])

    await clerk.cast(poll, "speed", choice="approve", reason="fast enough")
    midway = await clerk.cast(poll, "style", choice="approve")
    assert midway == poll | {"received": 2, "ask_next": ["security"], "ask_at_once": 1, "counted": True}
    assert await clerk.get(poll) == poll | {"received": 2, "ask_next": ["security"], "ask_at_once": 1}
    assert (await clerk.election(poll))["status"] == 404

    closed = await clerk.cast(poll, "security", failed="timeout")
    assert (closed["status"], closed["closed_by"], closed["ask_next"]) == ("closed", "full", [])
    assert (closed["election"]["winner"], closed["election"]["metadata"]) == ("approve", {"pull_request": 412})
    assert await clerk.get(poll) | {"counted": True} == closed
    election = await clerk.election(poll)
    assert election.items() >= closed["election"].items()
    assert election["request"]["profile"]["ballots"][0] == {
        "voter": "speed",
        "choice": "approve",
        "reason": "fast enough",
    }
    assert election["poll"] == {"closed_by": "full", "on_record": True, "cast_by": ["anonymous"] * 3}
    assert await findings_of(clerk.api) == []


async def test_an_early_close_leaves_seats_unheard_and_logs_their_late_ballots(stored_clerk):
    clerk = stored_clerk
    poll = await clerk.open(close="when_settled", audit_share=0)
    await clerk.cast(poll, "security", choice="reject")
    closed = await clerk.cast(poll, "speed", choice="reject")
    assert closed["closed_by"] == "settled"
    assert closed["election"]["turnout"].items() >= {"seats": 3, "counted": 2, "failed": 0, "unheard": 1}.items()

    for _ in range(2):
        assert await clerk.cast(poll, "style", choice="approve") == closed | {"counted": False}
    assert await clerk.cast(poll, "speed", choice="reject") == closed
    assert (await clerk.try_to_cast(poll, "style", choice="reject")).status_code == 409
    late = [record.contents() for record in await clerk.log() if record.kind == "late_ballot"]
    assert late == [{"ballot": {"voter": "style", "choice": "approve"}, "counted": False}]
    assert await findings_of(clerk.api) == []


async def test_samples_stop_once_their_answer_is_likely(clerk):
    poll = await clerk.open(rule="plurality", candidates=None, seats=40, close="when_likely", audit_share=0)
    for sample, answer in enumerate(["7", "seven", "The answer is 7.", "7"]):
        assert (poll["status"], poll["ask_next"]) == ("open", [])
        poll = await clerk.cast(poll, f"sample {sample}", answer=answer)
    assert (poll["closed_by"], poll["election"]["winner"], poll["election"]["turnout"]["unheard"]) == (
        "likely",
        "7",
        36,
    )
    assert await findings_of(clerk.api) == []


async def test_a_poll_drawn_for_the_audit_runs_in_full(clerk):
    poll = await clerk.open(close="when_settled", audit_share=1)
    replies = [await clerk.cast(poll, voter, choice="approve") for voter in poll["ask_next"]]
    assert [reply["closed_by"] for reply in replies] == [None, None, "full"]
    assert (await clerk.election(poll))["poll"]["on_record"]


async def test_the_electorate_sets_the_weights(clerk):
    poll = await clerk.open(electorate={"junior": 1, "lead": 2.5, "intern": 0.5}, close="when_settled", audit_share=0)
    assert poll["ask_next"] == ["lead", "junior", "intern"]
    assert (await clerk.cast(poll, "lead", choice="reject"))["election"]["scores"] == {"approve": 0, "reject": 2.5}


async def test_the_same_ballot_is_harmless_and_another_is_a_conflict(clerk):
    poll = await clerk.open(candidates=["1", "true"])
    first = await clerk.cast(poll, "speed", choice=1, reason="why")
    again = await clerk.api.put(
        f"/v1/polls/{poll['id']}/ballots/speed", json={"reason": "why", "voter": "speed", "choice": 1}
    )
    assert again.json() == first
    for other in ({"choice": True, "reason": "why"}, {"choice": 1}):
        conflict = await clerk.try_to_cast(poll, "speed", **other)
        assert conflict.status_code == 409
        assert "why" not in conflict.text


async def test_any_text_can_name_a_voter(stored_clerk):
    names = ["openai/gpt-4o", "a/ballots/b/", "nul\0", "line\nbreak", "line", "line\n", "100%25?#", "判事"]
    poll = await stored_clerk.open(electorate=names)
    for heard, name in enumerate(names, 1):
        assert (await stored_clerk.cast(poll, name, choice="approve", reason="\0"))["ask_next"] == names[heard:]
    assert [ballot["voter"] for ballot in (await stored_clerk.election(poll))["request"]["profile"]["ballots"]] == names


async def test_a_name_that_is_not_utf_8_is_refused(clerk):
    poll = await clerk.open(seats=2)
    assert (await clerk.api.put(f"/v1/polls/{poll['id']}/ballots/%ff", json={"choice": "approve"})).status_code == 422


async def test_invalid_terms_are_refused_where_they_stand(clerk):
    for terms, loc in [
        ({"electorate": None}, ["seats"]),
        ({"seats": 3}, ["seats"]),
        ({"electorate": None, "seats": 10**30}, ["seats"]),
        ({"electorate": None, "seats": 0}, ["seats"]),
        ({"electorate": ["a", "a"]}, ["electorate"]),
        ({"candidates": ["a", "a"]}, ["candidates", 1]),
        ({"rule": "threshold"}, ["options"]),
        ({"rule": "jury", "panel": "new", "options": {"calibration": 3}}, ["options", "calibration"]),
        ({"deadline_seconds": 0}, ["deadline_seconds"]),
        ({"deadline_seconds": 1e300}, ["deadline_seconds"]),
        ({"audit_share": 1.5}, ["audit_share"]),
        ({"close": "when_setled"}, ["close"]),
        ({"profile": {"ballots": []}}, ["profile"]),
    ]:
        response = await clerk.try_to_open(**terms)
        assert (response.status_code, response.json()["errors"][0]["loc"]) == (422, loc), terms
    assert await clerk.log() == []


async def test_an_invalid_ballot_is_refused_and_leaves_the_seat_free(clerk):
    poll = await clerk.open()
    for voter, body, loc in [
        ("speed", {"choice": "aprove"}, ["choice"]),
        ("speed", {"choice": "approve", "weight": 9}, ["weight"]),
        ("speed", {"choice": "approve", "voter": "style"}, ["voter"]),
        ("sped", {"choice": "approve"}, ["voter"]),
        ("speed", {"estimate": 3}, []),
        ("speed", {}, []),
        ("speed", ["approve"], []),
    ]:
        response = await clerk.api.put(f"/v1/polls/{poll['id']}/ballots/{voter}", json=body)
        assert (response.status_code, response.json()["errors"][0]["loc"]) == (422, loc), body
    assert (await clerk.cast(poll, "speed", choice="approve"))["received"] == 1


async def test_a_ballot_that_clashes_with_the_others_is_refused_without_showing_them(clerk):
    poll = await clerk.open(candidates=None)
    await clerk.cast(poll, "speed", comparisons=[{"first": "hidden", "second": "secret", "winner": "secret"}])
    refusal = await clerk.try_to_cast(poll, "style", choice="a third")
    assert refusal.status_code == 422
    assert "could not be counted" in refusal.text
    assert "secret" not in refusal.text
    assert (await clerk.get(poll))["received"] == 1


async def test_a_ballot_that_passes_a_rules_work_limit_is_refused(clerk):
    names = [f"c{number}" for number in range(45)]
    poll = await clerk.open(rule="kemeny", candidates=names, seats=4)
    await clerk.cast(poll, "first", ranking=names)
    turned = [
        await clerk.try_to_cast(poll, f"turned by {turn}", ranking=names[turn:] + names[:turn]) for turn in (15, 30)
    ]
    assert turned[-1].status_code == 422
    assert "could not be counted" in turned[-1].text


async def test_a_poll_holds_no_more_than_an_election_could(open_clerk):
    clerk = await open_clerk(max_body_bytes=300, max_ballots=3, max_candidates=2, max_cells=5)
    assert "cells" in (await clerk.try_to_open()).text
    poll = await clerk.open(candidates=None, seats=2)
    await clerk.cast(poll, "a", ranking=["x", "y"], reason="r" * 120)
    assert "limit of 2" in (await clerk.try_to_cast(poll, "b", choice="z")).text
    assert "JURYBOX_MAX_BODY_BYTES" in (await clerk.try_to_cast(poll, "b", choice="x", reason="r" * 120)).text
    assert [(await clerk.cast(poll, voter, choice="x"))["counted"] for voter in "bc"] == [True, False]
    assert "JURYBOX_MAX_BALLOTS" in (await clerk.try_to_cast(poll, "d", choice="x")).text


async def test_ballots_that_a_later_release_cannot_count_do_not_keep_a_poll_open(clerk, monkeypatch, pass_time):
    poll = await clerk.open()
    await clerk.cast(poll, "speed", choice="approve")
    count = counting._count

    def stricter(pending, *terms):
        if pending.contest.profile.votes:
            raise WorkLimitExceeded.at((), "Too much work.")
        return count(pending, *terms)

    monkeypatch.setattr(counting, "_count", stricter)
    pass_time(301)
    assert (await clerk.get(poll))["election"]["reason"] == "no_ballots"
    account = (await clerk.election(poll))["poll"]
    assert (account["uncountable"], account["on_record"]) == ([{"voter": "speed", "choice": "approve"}], False)


async def test_opening_twice_with_one_key_opens_one_poll(clerk):
    key = {"Idempotency-Key": "pull-412"}
    poll = (await clerk.try_to_open(key)).json()
    await clerk.cast(poll, "speed", choice="approve")
    assert (await clerk.try_to_open(key)).json() == poll
    assert (await clerk.try_to_open(key, close="when_likely")).status_code == 422
    assert len(await clerk.log()) == 1


@pytest.mark.parametrize("poll_id", ["0193b1c2-0000-7000-8000-000000000000", "%00"])
async def test_an_unknown_poll_is_not_found(clerk, poll_id):
    assert (await clerk.get({"id": poll_id}, wait=5))["status"] == 404
    assert (await clerk.try_to_cast({"id": poll_id}, "speed", choice="approve")).status_code == 404


def test_a_very_large_poll_looks_for_its_close_at_intervals():
    def looks(seats, in_force):
        config = PollConfig({"seats": seats}, in_force, [], None, needs_recounts=False)
        return [received for received in range(1, seats + 1) if config.may_close_at(received)]

    assert looks(100_000, "when_full") == [100_000]
    assert looks(2_000, "when_settled") == list(range(1, 2_001))
    sparse = looks(100_000, "when_settled")
    assert len(sparse) < 800
    assert all(later <= max(earlier + 1, earlier * 65 / 64) for earlier, later in pairwise(sparse))


async def test_a_poll_and_its_recount_keep_the_veto(clerk):
    poll = await clerk.open(veto={"voters": ["style"], "against": "approve"}, close="when_settled", audit_share=0)
    for voter in ("security", "speed"):
        assert (await clerk.cast(poll, voter, choice="approve"))["status"] == "open"
    assert (await clerk.cast(poll, "style", choice="reject"))["election"]["reason"] == "vetoed"
    recount = await clerk.api.post(f"/v1/elections/{poll['id']}/recount", json={"rule": "plurality"})
    assert recount.json()["reason"] == "vetoed"


async def test_a_jury_grades_in_a_poll(clerk):
    poll = await clerk.open(
        rule="jury", candidates=None, scale=[1, 5], panel="essays", close="when_likely", audit_share=0
    )
    assert (await clerk.try_to_cast(poll, "speed", estimate=6)).status_code == 422
    for voter, grade in (("security", 2), ("speed", 3), ("style", 4)):
        election = (await clerk.cast(poll, voter, estimate=grade))["election"]
    assert (election["value"], election["interval"]) == (3, None)


async def test_silent_seats_cost_no_storage(clerk, pass_time):
    poll = await clerk.open(seats=1_500, panel="gate")
    await clerk.cast(poll, "ann", choice="approve")
    pass_time(301)
    turnout = (await clerk.get(poll))["election"]["turnout"]
    assert (turnout["seats"], turnout["failed"]) == (1_500, 1_499)
    assert sum(record.size for record in await clerk.log()) < 2_000
    assert await findings_of(clerk.api) == []
