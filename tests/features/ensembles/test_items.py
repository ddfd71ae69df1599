from random import Random

import pytest

from bench.harness.model_server import picks
from jurybox.features.panels.observations.loading import labelled, load_record
from tests.features.panels.histories import calibrate, imported, label, report, vote
from tests.support.audit import findings_of
from tests.support.compute import compute_in_threads

KEYS = "owner:owner-secret-0123456:read+vote+label+spend,guest:guest-secret-0123456:vote+spend"


@pytest.fixture(autouse=True)
def _threads_in_place_of_processes(monkeypatch):
    compute_in_threads(monkeypatch)


def sign_in(api, name):
    api.headers["Authorization"] = f"Bearer {name}-secret-0123456"


async def taught(api):
    """The elections that teach, each with its outcome and its votes."""
    record, _ = await load_record(api.runtime.database, "panel", labelled())
    return record.elections.key.tolist(), record.elections.truth.tolist(), record.seats.choice.tolist()


@pytest.mark.parametrize("seed", range(3))
async def test_no_election_by_a_key_without_label_changes_what_a_labelled_item_teaches(models, open_panel, seed):
    panel, random = await open_panel(models.member("j", "B"), api_keys=KEYS), Random(seed)
    api = panel.api
    texts = [{}, {"question": "Why?"}, {"question": "How?", "response": "So."}]
    items = [{"item": f"q{at}", "system": random.choice([None, "main"])} for at in range(6)]
    sign_in(api, "owner")
    rows = [
        item | texts[at % 3] | {"candidates": ["A", "B"], "gold": "A", "votes": {"j": "A"}}
        for at, item in enumerate(items)
    ]
    await imported(api, rows, "panel")
    before = await taught(api)

    for _ in range(25):
        fields = random.choice(items) | {"metadata": random.choice(texts)}
        fields |= random.choice([{}, {"occurred_at": "2020-01-01T00:00:00Z"}, {"occurred_at": "2999-01-01T00:00:00Z"}])
        way = random.choice(["post", "poll", "labeller's poll", "ask", "chat"])
        sign_in(api, "owner" if way == "labeller's poll" else "guest")
        if way == "post":
            await vote(api, {"j": "B"}, panel="panel", **fields)
        elif way == "ask":
            await panel.ask(**fields, question="Say B.", choices=["A", "B"])
        elif way == "chat":
            chat = {"model": "panel", "messages": [{"role": "user", "content": "Say B."}], "jurybox": fields}
            assert (await api.post("/v1/chat/completions", json=chat)).is_success
        else:
            poll = (
                await api.post("/v1/polls", json={"rule": "plurality", "panel": "panel", "seats": 1} | fields)
            ).json()
            sign_in(api, "guest")
            assert (await api.put(f"/v1/polls/{poll['id']}/ballots/j", json={"choice": "B"})).is_success
        assert await taught(api) == before, (way, fields)


async def test_an_ensemble_may_judge_the_very_same_question_again_for_any_key(models, open_panel):
    panel = await open_panel(models.member("j", picks("safe")), api_keys=KEYS)
    sign_in(panel.api, "owner")
    await label(panel.api, await panel.ask(), "safe")
    sign_in(panel.api, "guest")
    assert (await panel.ask())["inherited"]


async def test_a_panel_knows_the_same_choices_by_their_texts_in_any_order(models, open_panel):
    """The judge is right whenever it says `fail`, and says `pass` of half the failures too."""
    models.script("*", lambda request: picks("fail" if "awful" in str(request.body) else "pass")(request))
    panel = await open_panel(models.member("j"))
    for at in range(60):
        kind, choices = ["fine", "poor", "poor", "awful"][at % 4], ["pass", "fail"][:: 1 if at % 3 else -1]
        election = await panel.ask(question=f"Essay {at} is {kind}.", choices=choices)
        await label(panel.api, election, "pass" if kind == "fine" else "fail")
    await panel.ask(question="A stray question", choices=["pass", "red"])
    estimate = (await panel.api.get("/v1/panels/panel/estimate", params={"label": "pass"})).json()["overall"]
    assert (estimate["items"], estimate["judged"], estimate["estimate"]) == (60, 0.75, pytest.approx(0.25))

    await calibrate(panel.api, "panel")
    for choices in (["pass", "fail"], ["fail", "pass"]):
        election = await panel.ask(question="A new essay is awful.", choices=choices, rule="jury")
        doubted = await panel.ask(question="A new essay.", choices=choices, rule="jury")
        assert election["choices"][election["winner"]] == doubted["choices"][doubted["winner"]] == "fail"
        assert election["confidence"] > doubted["confidence"]
    assert await findings_of(panel.api) == []


async def test_recall_and_precision_are_given_for_the_choices_texts(models, open_panel):
    panel = await open_panel(models.member("j", picks("safe")))
    for at in range(6):
        await label(panel.api, await panel.ask(question=f"Is {at} safe?"), "safe" if at else "unsafe")
    assert "unsafe" in str((await report(panel.api, "panel"))["judges"][0]["labels"])


@pytest.mark.parametrize(
    ("task", "reply", "expected"),
    [
        ({"labels": ["pass", "fail"], "aliases": {"pass": ["ok"]}}, "OK", ("winner", "pass")),
        ({"scale": [1, 5]}, "4", ("value", 4)),
    ],
)
async def test_a_question_with_no_choices_takes_the_tasks_labels_or_scale(models, open_panel, task, reply, expected):
    panel = await open_panel(models.member("j", reply))
    await panel.api.put("/v1/panels/panel/task", json=task)
    assert (await panel.ask(choices=None))[expected[0]] == expected[1]


async def test_an_inherited_outcome_is_spelt_as_the_new_election_spells_it(models, open_panel):
    panel = await open_panel(models.member("j", picks("safe")))
    await imported(panel.api, [{"id": "q", "gold": "Safe", "votes": {"old": "Safe"}}], "panel")
    posted = await vote(panel.api, {"j": "SAFE"}, item="q", panel="panel", candidates=["SAFE", "UNSAFE"])
    asked = await panel.ask(item="q", choices=["unsafe", "safe"])
    assert [(await panel.stored(each))["outcome"]["truth"] for each in (posted, asked)] == ["SAFE", "B"]
    assert (await report(panel.api, "panel"))["plurality_accuracy"] == 1
