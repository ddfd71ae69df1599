from datetime import date, timedelta

import pytest

import jurybox
from jurybox.core.estimates.trends import recent_estimates
from jurybox.core.stats.intervals import wilson
from jurybox.features.panels.monitoring import gauges
from tests.features.panels.histories import imported
from tests.support.compute import compute_in_threads

SUNDAY = date(2026, 2, 22)
ROWS = [
    {
        "id": f"{day}/{at}",
        "system": "bot",
        "occurred_at": f"{SUNDAY + timedelta(day)}T23:59:59Z",
        "topic": "law" if day else None,
        "language": "fr" if at < 10 else "en",
        "candidates": ["pass", "fail"],
        "votes": {"a": "pass" if at < passes else "fail"},
        "gold": "pass" if at < passes - 2 else "fail",
    }
    for day, passes, items in ((0, 18, 20), (1, 10, 20), (7, 5, 10))
    for at in range(items)
]


def slices(**query):
    found = jurybox.Panel(ROWS).estimate(label="pass", **query)["slices"]
    return {each["slice"]: (each["items"], each["judged"]) for each in found}


def test_slices_split_the_items_by_period_topic_or_metadata():
    assert slices(by="day") == {"2026-02-22": (20, 0.9), "2026-02-23": (20, 0.5), "2026-03-01": (10, 0.5)}
    assert slices(by="week") == {"2026-02-16": (20, 0.9), "2026-02-23": (30, 0.5)}
    assert slices(by="month") == {"2026-02": (40, 0.7), "2026-03": (10, 0.5)}
    assert slices(by="topic") == {"law": (30, 0.5), None: (20, 0.9)}
    assert slices(by="language") == {"en": (20, 0.4), "fr": (30, 25 / 30)}
    assert slices(by="day", since="2026-02-23T23:59:59Z", until="2026-03-01T23:59:59Z") == {"2026-02-23": (20, 0.5)}
    assert slices(by="day", since="2026-04-01T00:00:00Z") == {}


def test_a_slice_rests_on_its_own_outcomes_and_without_enough_still_has_the_judges_interval():
    first, _, last = jurybox.Panel(ROWS).estimate(label="pass", by="day")["slices"]
    assert first["estimate"] == pytest.approx(0.8)
    assert (last["estimate"], last["judged_interval"]) == (None, pytest.approx(wilson(5, 10)))


@pytest.mark.parametrize(
    "query", [{"by": "tongue"}, {"until": "March"}, {"until": ROWS[0]["occurred_at"], "since": ROWS[-1]["occurred_at"]}]
)
def test_a_bad_slicing_is_refused_by_name(query):
    with pytest.raises(jurybox.InvalidInput, match=f"^{next(iter(query))}"):
        jurybox.Panel(ROWS).estimate(label="pass", **query)


async def test_a_server_slices_as_the_library_does(sqlite_api, monkeypatch):
    compute_in_threads(monkeypatch)
    await imported(sqlite_api, ROWS)
    for query in {"by": "language"}, {"by": "week", "since": "2026-02-23T00:00:00Z", "until": "2026-03-01T00:00:00Z"}:
        found = await sqlite_api.get("/v1/panels/p/estimate", params={"label": "pass"} | query)
        assert found.json() == jurybox.Panel(ROWS).estimate(label="pass", **query)


def test_the_gauge_is_of_each_systems_latest_items():
    other = [row | {"system": "steady", "votes": {"a": "pass"}} for row in ROWS[:20]]
    values = gauges.of_estimates(recent_estimates(jurybox.Panel(other + ROWS)._record, 30, 20))
    shares = {
        (each.labels["system"], each.labels["label"]): each.value
        for each in values
        if each.name == "system_recent_share_ratio"
    }
    assert shares == {("bot", "pass"): 0.5, ("steady", "pass"): 1}
