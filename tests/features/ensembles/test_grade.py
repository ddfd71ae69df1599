import pytest

from tests.support.audit import findings_of

CRITERIA = {"accuracy": "Is it right?", "clarity": "Is it clear?"}


def grades(accuracy, clarity):
    return lambda request: {"grade": accuracy if "Is it right?" in request.system else clarity, "reason": "So."}


async def test_each_criterion_is_an_election_on_one_item(models, open_panel):
    panel = await open_panel(models.member("harsh", grades(2, 1)), models.member("kind", grades(5, 4)))
    reply = await panel.grade(criteria=CRITERIA, system="v2", group="g", occurred_at="2025-03-01T12:00:00Z")
    assert [election["value"] for election in reply["items"]] == [3.5, 2.5]
    assert reply["usage"] == {
        "calls": 4,
        "cached": 0,
        "input_tokens": 400,
        "output_tokens": 80,
        "cost": None,
        "saved": 0,
    }
    first, second = [await panel.stored(election) for election in reply["items"]]
    terms = {"system": "v2", "group": "g", "occurred_at": "2025-03-01T12:00:00Z", "scale": [1, 5]}
    assert second["request"].items() >= (terms | {"criterion": "clarity", "item": first["item"]}).items()
    assert second["asked"].items() >= {"response": "Quite.", "rubric": "Is it clear?"}.items()
    assert all("Quite." not in request.system for request in models.requests)
    assert await findings_of(panel.api) == []


async def test_a_grade_off_the_scale_or_unreadable_is_a_failed_seat(models, open_panel):
    replies = [{"grade": 4}, {"grade": 7}, {"grade": True}, "Rather good."]
    panel = await open_panel(*(models.member(f"judge-{number}", reply) for number, reply in enumerate(replies)))
    (election,) = (await panel.grade())["items"]
    assert (election["value"], election["reason"], election["turnout"]["failed"]) == (None, "no_quorum", 3)


@pytest.mark.slow
async def test_only_a_new_criterion_is_paid_for_and_a_repeated_key_gets_the_first_reply(models, open_panel):
    panel = await open_panel(models.member("judge", grades(2, 1)))
    await panel.grade()
    first, repeat = [await panel.grade(criteria=CRITERIA, headers={"Idempotency-Key": "once"}) for _ in range(2)]
    assert (first["usage"]["calls"], first["usage"]["cached"], repeat) == (1, 1, first)


@pytest.mark.slow
async def test_what_cannot_be_counted_is_refused_before_any_call(models, open_panel):
    panel = await open_panel(models.member("judge", {"grade": 3}))
    cases = [
        ({"rule": "plurality"}, "rule"),
        ({"scale": [5, 1]}, "scale"),
        ({"criteria": {"fine": "Is it?", " ": "Is it?"}}, "criteria"),
        ({"criteria": {"clarity": " "}}, "criteria"),
        ({"criterion": "clarity"}, "criterion"),
        ({"samples": 5000}, "criteria"),
        ({"rule": "jury", "options": {"max_error": 0.1}}, "options"),
    ]
    refusals = [(await panel.post("grade", **body)).json() for body, _ in cases]
    assert [refusal["errors"][0]["loc"][0] for refusal in refusals] == [field for _, field in cases]
    assert not models.requests


@pytest.mark.parametrize(("rule", "value"), [({}, 40), ({"rule": "estimate_median"}, 20)])
@pytest.mark.slow
async def test_ask_with_a_scale_takes_numbers(models, open_panel, rule, value):
    panel = await open_panel(*(models.member(f"judge-{grade}", {"grade": grade}) for grade in (10, 20, 90)))
    assert (await panel.ask(choices=None, scale=[0, 100], **rule))["value"] == value
    assert (await panel.post(scale=[0, 100])).status_code == 422
