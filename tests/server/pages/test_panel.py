from jurybox.features.benchmarks.demo import PANEL, fill_demo
from tests.features.panels.histories import imported, report, vote
from tests.server.pages.reading import visit
from tests.support.elections import hold


async def test_accuracy_and_agreement_are_those_that_can_be_counted_by_hand(api):
    for x, y, z in "AAB", "AAB", "ABA", "ABB":
        await vote(api, {"z": z, "y": y, "x": x}, "A")
    page = await visit(api, "/ui/panels/p")
    assert page.text(".lede") == "3 judges, 4 elections, 4 with an outcome."
    accuracies = [(row[0], row[2]) for row in page.rows("#accuracy")]
    assert accuracies == [("x", "100.0%"), ("y", "50.0%"), ("z", "25.0%"), ("All, by plurality", "75.0%")]
    assert page.rows("#accuracy")[1][1] == "15.0% to 85.0%"
    assert page.rows("#pairs") == [["x", "", "50%", "25%"], ["y", "50%", "", "25%"], ["z", "25%", "25%", ""]]
    assert page.texts("#warnings li") == (await report(api))["warnings"]
    assert "Simulated" not in page.text()
    assert (await page.follow("Kappa")).rows("#pairs")[1] == ["y", "0.00", "", "−0.50"]


async def test_with_no_outcomes_nothing_is_called_accuracy(sqlite_api):
    await vote(sqlite_api, {"x": "A", "y": "A"})
    page = await visit(sqlite_api, "/ui/panels/p")
    assert list(page.figures.values()) == ["–", "–", "–", "100.0%"]
    assert not page.rows("#accuracy")
    assert "Accuracy" not in page.texts("#records thead th")
    assert "No two of these judges have this figure yet." in (await page.follow("Errors")).text("#pairs")


async def test_a_panel_of_anonymous_ballots_has_no_judges(sqlite_api):
    await hold(sqlite_api, panel="p")
    assert (await visit(sqlite_api, "/ui/panels/p")).text(".lede") == "0 judges, 1 election, 0 with an outcome."


async def test_a_topic_narrows_the_report(sqlite_api):
    await vote(sqlite_api, {"x": "A"}, "A", topic="law")
    await vote(sqlite_api, {"x": "A"}, "B", topic="art")
    for topic, accuracy in ("", "50.0%"), ("law", "100.0%"):
        page = await visit(sqlite_api, f"/ui/panels/p?topic={topic}&since=")
        assert page.figures["Accuracy of plurality"] == accuracy
    assert (await visit(sqlite_api, "/ui/panels/p?topic=Law")).text(".empty h2") == "No election counts here"


async def test_a_sparse_crowd_of_164_is_shown_a_page_at_a_time(sqlite_api):
    votes = [{f"w{(row + seat) % 164}": "AAB"[row * seat % 3] for seat in range(10)} for row in range(164)]
    await imported(sqlite_api, [{"candidates": ["A", "B"], "gold": "A", "votes": cast} for cast in votes])
    pages = [await visit(sqlite_api, "/ui/panels/p")]
    while "Next" in pages[-1].texts(".pager a"):
        pages.append(await pages[-1].follow("Next"))
    assert sorted(row[0] for page in pages for row in page.rows("#records")) == sorted(f"w{n}" for n in range(164))
    assert pages[-1].text(".pager span") == "151–164 of 164 judges"
    assert "No figure" in pages[0].text(".legend")
    assert max(len(page.response.content) for page in pages) < 200_000


async def test_the_demo_is_labelled_as_simulated_wherever_it_is_shown(sqlite_api):
    await fill_demo(sqlite_api.runtime, print)
    panel, listing = await visit(sqlite_api, f"/ui/panels/{PANEL}"), await visit(sqlite_api, "/ui")
    election = await visit(sqlite_api, listing.html.select_one("td a")["href"])
    assert "Simulated" in panel.text(".eyebrow")
    assert "Simulated" in election.text(".eyebrow")
    assert {row[1].split()[-1] for row in listing.rows("main")} == {"Simulated"}

    assert panel.figures["Effective size"] == f"{(await report(sqlite_api, PANEL))['effective_size']:.2f}"
    shares_decided = [row[2] for row in panel.rows("#calibration table + table")]
    assert shares_decided.index("100.0%") == len(shares_decided) - 1 > 0
