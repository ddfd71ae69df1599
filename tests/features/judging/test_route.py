import pytest

from jurybox.features.ensembles.replies import Unreadable
from jurybox.features.ensembles.verdicts import label_menu, read_label
from tests.support.audit import findings_of

TASK = {
    "instructions": "Compare with the reference.",
    "criteria": {
        "correct": {"rubric": "The same fact.", "labels": ["pass", "fail"], "aliases": {"pass": ["ok"]}},
        "clarity": {"rubric": "Plain words.", "scale": [1, 5]},
    },
}
ITEM = {"item": "q1", "system": "main", "metadata": {"response": "Austen", "Question": "Who?", "run": "secret"}}


def answers(label, grade):
    return lambda request: {"reason": "So."} | ({"grade": grade} if "Plain" in request.system else {"label": label})


async def judge(api, **body):
    return await api.post("/v1/ensembles/panel/judge", json={"panel": "answers"} | ITEM | body)


async def test_each_of_the_tasks_criteria_is_an_election_in_the_panel(models, open_panel):
    replies = {"kind": ("OK", 5), "fair": ("Pass.", 3), "lost": ("maybe", 1)}
    panel = await open_panel(*(models.member(name, answers(*reply)) for name, reply in replies.items()))
    await panel.api.put("/v1/panels/answers/task", json=TASK)
    reply = (await judge(panel.api)).json()
    correct, clarity = reply["items"]
    assert (correct["winner"], correct["turnout"]["failed"], clarity["value"]) == ("pass", 1, 3)
    assert (await panel.ballots(correct))["kind"] == {"choice": "pass", "reason": "So."}
    stored = (await panel.stored(clarity))["request"]
    assert stored.items() >= (ITEM | {"panel": "answers", "criterion": "clarity", "scale": [1, 5]}).items()
    assert reply["usage"]["calls"] == 6
    for request in models.requests:
        assert request.system.startswith("Compare with the reference.")
        assert request.user.index("Who?") < request.user.index("Austen")
        assert not any(word in str(request.body) for word in ("secret", "main", "q1"))
    assert len((await judge(panel.api, criterion="clarity")).json()["items"]) == 1
    assert await findings_of(panel.api) == []


async def test_what_cannot_be_judged_is_refused_before_any_call(models, open_panel):
    api = (await open_panel(models.member("judge", answers("pass", 3)))).api
    await api.put("/v1/panels/answers/task", json=TASK)
    await api.put("/v1/panels/vague/task", json={"rubric": "Is it good?"})
    cases = [
        ({"panel": "other"}, "panel"),
        ({"panel": "no name"}, "panel"),
        ({"panel": "vague"}, "task"),
        ({"metadata": {"question": "Who?"}}, "metadata"),
        ({"criterion": "style"}, "criterion"),
        ({"rule": "plurality"}, "rule"),
    ]
    for body, field in cases:
        response = await judge(api, **body)
        assert (response.status_code, field in response.json()["errors"][0]["loc"]) == (422, True), response.text
    assert models.requests == []


@pytest.mark.parametrize(
    ("labels", "reply", "expected"),
    [
        (["pass", "fail"], '{"verdict": "FAIL"}', "fail"),
        (["pass", "fail"], "It names another author.\nAnswer: fail", "fail"),
        (["pass", "fail"], '{"label": "A"}', None),
        (["pass", "fail"], '{"label": "yes"}', None),
        (["pass", "fail"], "pass or fail", None),
        (["no", "yes"], '{"label": true}', "yes"),
        (["B", "A"], '{"label": "A"}', "A"),
    ],
)
def test_a_reply_is_read_as_a_label_only_where_it_names_one(labels, reply, expected):
    try:
        label = read_label(reply, labels, label_menu(labels, None)).text
    except Unreadable:
        label = None
    assert label == expected


async def test_a_judged_item_is_listed_with_its_text_and_reasons(models, open_panel):
    api = (await open_panel(models.member("judge", answers("pass", 3)))).api
    await api.put("/v1/panels/answers/task", json=TASK)
    await judge(api)
    items = (await api.get("/v1/panels/answers/items")).json()["items"]
    found = [(each["response"], each["votes.judge"], each["reasons.judge"]) for each in items]
    assert found == [("Austen", "pass", "So."), ("Austen", 3, "So.")]
