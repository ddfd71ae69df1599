import pytest

from tests.features.labelling.people import annotate, feed_of, judged, said_of
from tests.features.panels.histories import NDJSON, imported, lines, report
from tests.support.audit import findings_of

pytestmark = pytest.mark.slow


def row(item, annotations, **fields):
    votes = {"candidates": list("ABCD"), "votes": {"j": "A", "k": "B"}, "question": "Is it so?"}
    return {"id": item, **votes, "annotations": annotations, **fields}


def counts(reply):
    return [reply[name] for name in ("imported", "annotations", "outcomes", "conflicts")]


async def election_of(api, item):
    return (await api.get("/v1/elections", params={"item": item})).json()["items"][0]["id"]


async def test_annotations_give_the_outcome_unless_a_gold_is_the_last_word(api):
    split = {"Ann": "A", "Bo": "B"}
    rows = [row("q", {"Ann": "b"}, comments={"Ann": "Why not."}), row("r", split), row("s", split, gold="C")]
    rehearsed = await api.post("/v1/panels/p/history?dry_run=true", content=lines(rows), headers=NDJSON)

    assert counts(await imported(api, rows)) == counts(rehearsed.json()) == [3, 5, 2, 1]
    assert [(await said_of(api, await election_of(api, item)))[1] for item in "qrs"] == ["B", "conflict", "C"]
    listed = (await api.get(f"/v1/elections/{await election_of(api, 'q')}/annotations")).json()
    assert (listed["items"][0]["comment"], listed["outcome"]["from_annotations"]) == ("Why not.", True)
    assert (await report(api))["fair"] == 3
    assert await findings_of(api) == []


async def test_a_file_sent_again_adds_news_and_undoes_no_correction(sqlite_api):
    api = sqlite_api
    await imported(api, [row("q", {"Ann": "A"})])
    await annotate(api, election := await election_of(api, "q"), "Ann", "B")

    assert counts(await imported(api, [row("q", {"Ann": "A"})])) == [0, 0, 0, 0]
    assert counts(await imported(api, [row("q", {"Ann": "A", "Bo": "C"})])) == [0, 1, 0, 1]
    assert counts(await imported(api, [row("q", {"Ann": "C", "Bo": "C"})])) == [0, 1, 1, 0]
    assert await said_of(api, election) == ([("Ann", "C"), ("Bo", "C")], "C")
    assert await feed_of(api) == ["A", "B", "-B", "C"]


async def test_a_file_joins_the_answers_that_its_item_has_already(api):
    await annotate(api, election := await judged(api), "Ann", "A")
    await imported(api, [row("q", {"Bo": "B"})])
    assert await said_of(api, election) == ([("Ann", "A"), ("Bo", "B")], "conflict")


async def test_answers_to_other_votes_with_no_text_correct_nobody(sqlite_api):
    await imported(sqlite_api, [row("q", {"Ann": "A"}, question=None)])
    reply = await imported(sqlite_api, [row("q", {"Ann": "D"}, question=None, votes={"j": "D"})])
    assert (reply["annotations"], "use `replace`" in reply["warnings"][-1]) == (0, True)
