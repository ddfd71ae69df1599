import pytest

import jurybox
from jurybox.features.items import reading
from tests.features.panels.histories import imported, simulated, vote


def row(name, votes, gold=None, **fields):
    return {
        "id": name,
        "candidates": ["pass", "fail"],
        "votes": dict(zip("abc", votes.split(), strict=False)),
        "gold": gold,
        **fields,
    }


ROWS = [
    row("agreed", "pass pass pass", "pass", system="old", topic="maths", question="1 + 1?", reasons={"a": "It is."}),
    row("all wrong", "pass pass pass", "fail", system="new", decision="mine", tags=["x"]),
    row("a wrong", "fail pass pass", "pass", system="new"),
    row("tied", "fail pass", "pass", system="old"),
    row("unlabelled", "fail fail pass", system="old"),
    {"id": "near", "criterion": "clarity", "scale": [1, 5], "votes": {"a": 4, "b": 3}, "gold": 4},
    {"id": "far", "criterion": "clarity", "scale": [1, 5], "votes": {"a": 2, "b": 2}, "gold": 4},
]


async def listed(api, **filters):
    items, cursor = [], {}
    while True:
        reply = await api.get("/v1/panels/p/items", params=filters | cursor)
        assert reply.status_code == 200, reply.text
        items += reply.json()["items"]
        if not reply.json()["next_cursor"]:
            return items
        cursor = {"cursor": reply.json()["next_cursor"]}


async def test_the_server_and_the_library_list_the_same_rows_for_each_filter(api, monkeypatch):
    monkeypatch.setattr(reading, "_PAGE", 3)
    await imported(api, ROWS)
    panel, own = jurybox.Panel(ROWS), dict.fromkeys(["election", "occurred_at"])
    for filters, due in [
        ({}, [each["id"] for each in ROWS]),
        ({"disputed": True}, ["a wrong", "tied", "unlabelled", "near"]),
        ({"wrong": "a"}, ["all wrong", "a wrong", "tied", "far"]),
        ({"wrong": "b"}, ["all wrong", "near", "far"]),
        ({"wrong": "panel"}, ["all wrong", "tied", "far"]),
        ({"wrong": "panel", "disputed": False, "system": "NEW"}, ["all wrong"]),
        ({"criterion": "clarity"}, ["near", "far"]),
        ({"topic": "maths"}, ["agreed"]),
        ({"topic": "history"}, []),
    ]:
        found = await listed(api, limit=2, **filters)
        assert [each["item"] for each in found] == due
        assert [each | own for each in found] == [each | own for each in panel.items(**filters)]


def test_a_row_is_flat_and_no_text_takes_a_fixed_column():
    agreed, wrong, _, tied, *_, far = items = jurybox.Panel(ROWS).items()
    assert not any(isinstance(cell, list | dict) for each in items for cell in each.values())
    assert (agreed["question"], agreed["votes.a"], agreed["reasons.a"]) == ("1 + 1?", "pass", "It is.")
    assert (wrong["decision"], wrong["metadata.decision"], wrong["gold"], wrong["wrong"]) == (
        "pass",
        "mine",
        "fail",
        True,
    )
    assert (tied["decision"], far["decision"], far["gold"]) == (None, 2, 4)


async def test_an_unknown_judge_or_panel_is_refused(sqlite_api):
    await imported(sqlite_api, ROWS)
    for form in ("items", "items.csv", "items.jsonl"):
        assert (await sqlite_api.get(f"/v1/panels/p/{form}?wrong=z")).status_code == 422
        assert (await sqlite_api.get(f"/v1/panels/q/{form}")).status_code == 404
    with pytest.raises(jurybox.InvalidInput, match="No judge is called 'z'"):
        jurybox.Panel(ROWS).items(wrong="z")


async def test_an_inherited_outcome_names_its_election(sqlite_api):
    first = await vote(sqlite_api, {"a": "A"}, "B", item="q")
    assert (await listed(sqlite_api))[0]["inherited_from"] is None
    again = await vote(sqlite_api, {"a": "B"}, item="q")
    (item,) = await listed(sqlite_api)
    assert (item["election"], item["gold"], item["inherited_from"]) == (again["id"], "B", first["id"])


def test_a_jury_predicts_what_tally_decides():
    rows = simulated(60)
    panel = jurybox.Panel(rows)
    jury = panel.fit()
    for given, found in zip(rows, jury.predict(panel, escalation_cost=0.2), strict=True):
        ballots = [
            {"voter": voter, "choice": choice} if choice else {"voter": voter, "failed": True}
            for voter, choice in given["votes"].items()
        ]
        request = {
            "rule": "jury",
            "options": {"escalation_cost": 0.2},
            "topic": given.get("topic"),
            "profile": {"candidates": given["candidates"], "ballots": ballots},
        }
        due = jurybox.tally(request, jury=jury)
        assert (found["item"], found["winner"], found["confidence"], found["status"]) == (
            given["id"],
            due["winner"],
            due["confidence"],
            due["status"],
        )
    with pytest.raises(jurybox.InvalidInput, match="max_eror"):
        jury.predict(panel, max_eror=0.1)


def test_a_jury_predicts_a_value_for_grades():
    panel = jurybox.Panel(
        {"scale": [1, 5], "votes": {"a": 1 + at % 4, "b": 1 + at % 4}, "gold": 2 + at % 4} for at in range(60)
    )
    found = panel.fit().predict(panel)[:2]
    assert [each["value"] for each in found] == pytest.approx([2, 3], abs=0.2)
    assert all(each["low"] <= each["value"] <= each["high"] for each in found)


@pytest.mark.parametrize("scale", [{"scale": [1, 5]}, {}], ids=["grades", "labels"])
def test_a_jury_says_where_it_knows_none_of_the_judges(scale):
    def rows(judge):
        return [scale | {"id": f"{judge}{at}", "votes": {judge: 1 + at % 2}, "gold": 1 + at % 2} for at in range(40)]

    jury = jurybox.Panel(rows("known")).fit()
    with pytest.raises(jurybox.InvalidInput, match="knows none of these voters"):
        jury.predict(jurybox.Panel(rows("renamed")))
    known, *_, renamed = jury.predict(jurybox.Panel(rows("known") + rows("renamed")))
    assert known["note"] is None
    assert "knows none of these voters" in renamed["note"]


@pytest.mark.parametrize(
    ("options", "suited"),
    [({"max_error": 0.05}, {"correct", "safe"}), ({"error_costs": {"yes": 99, "no": 1}}, {"safe"})],
)
def test_an_option_of_predict_applies_to_the_items_that_it_suits(options, suited):
    grades = [
        {"criterion": "clear", "scale": [1, 5], "votes": {"a": 1 + at % 4}, "gold": 2 + at % 4} for at in range(40)
    ]
    choices = [
        {"criterion": name, "candidates": labels, "votes": {"a": labels[at % 2]}, "gold": labels[(at + (at < 8)) % 2]}
        for name, labels in (("correct", ["right", "wrong"]), ("safe", ["yes", "no"]))
        for at in range(40)
    ]
    panel = jurybox.Panel(grades + choices)
    jury = panel.fit()
    plain, found = jury.predict(panel), jury.predict(panel, **options)
    assert {new["criterion"] for old, new in zip(plain, found, strict=True) if old != new} == suited
    assert (found[0]["winner"], found[0]["value"]) == (None, pytest.approx(2, abs=0.3))
    with pytest.raises(jurybox.InvalidInput, match="cannot be used with a scale"):
        jury.predict(jurybox.Panel(grades), **options)
