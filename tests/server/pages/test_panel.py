import re

import pytest
from bs4 import BeautifulSoup

from jurybox import Panel
from jurybox.cli.report.printing import print_report
from jurybox.core.comparison.findings import SystemFindings
from jurybox.features.benchmarks.demo import PANEL, fill_demo
from jurybox.server.pages.report import standalone_page
from jurybox.view import build_view
from jurybox.view.elements import COUNT, Column, Link, Number, Section, Table, names
from jurybox.view.parts import ViewOptions, gather_parts
from tests.features.panels.histories import imported, report, vote
from tests.server.pages.reading import visit
from tests.server.pages.samples import verdicts_and_grades
from tests.support.elections import hold

pytestmark = pytest.mark.slow


async def test_accuracy_and_agreement_are_those_that_can_be_counted_by_hand(api):
    for x, y, z in "AAB", "AAB", "ABA", "ABB":
        await vote(api, {"z": z, "y": y, "x": x}, "A")
    page = await visit(api, "/ui/panels/p")
    assert page.text(".lede") == "3 judges, 4 items, 4 labelled."
    accuracies = [(row[0], row[2].split()[0]) for row in page.rows("#accuracy")]
    assert accuracies.pop() == ("Commonest label", "100.0%")
    assert accuracies == [("x", "100.0%"), ("y", "50.0%"), ("z", "25.0%"), ("All, by plurality", "75.0%")]
    assert page.rows("#accuracy")[1][2] == "50.0% 15.0 to 85.0%"
    assert page.rows("#pairs") == [["x", "", "50%", "25%"], ["y", "50%", "", "25%"], ["z", "25%", "25%", ""]]
    assert page.texts("#warnings li") == [each.replace("`", "") for each in (await report(api))["warnings"]]
    assert "Simulated" not in page.text()
    assert (await page.follow("Kappa")).rows("#pairs")[1] == ["y", "0.00", "", "−0.50"]


async def test_with_no_outcomes_nothing_is_called_accuracy(sqlite_api):
    await vote(sqlite_api, {"x": "A", "y": "A"})
    page = await visit(sqlite_api, "/ui/panels/p")
    assert page.figures == {"Accuracy of plurality": "–", "Agreement": "100.0%"}
    assert not page.rows("#accuracy")
    assert page.texts("#records thead th") == ["Judge", "Ballots", "Failed", "Estimated", "Agreement"]
    assert "No two of these judges have this figure yet." in (await page.follow("Errors")).text("#pairs")


async def test_a_panel_of_anonymous_ballots_has_no_judges(sqlite_api):
    await hold(sqlite_api, panel="p")
    assert (await visit(sqlite_api, "/ui/panels/p")).text(".lede") == "0 judges, 1 item, 0 labelled."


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
    shares_decided = [row[2] for row in panel.rows("#calibration .table + .table") if row[0].startswith("At most")]
    assert shares_decided.index("100.0%") == len(shares_decided) - 1 > 0


async def test_one_lucky_ballot_does_not_top_a_long_record(sqlite_api):
    rows = [{"candidates": ["A", "B"], "gold": "A", "votes": {"steady": "AAAAB"[n % 5]}} for n in range(40)]
    await imported(sqlite_api, [*rows, {"candidates": ["A", "B"], "gold": "A", "votes": {"lucky": "A"}}])
    assert [row[0] for row in (await visit(sqlite_api, "/ui/panels/p")).rows("#records")] == ["steady", "lucky"]


async def test_the_link_to_the_json_keeps_the_filter(sqlite_api):
    for topic in "law", "art":
        await vote(sqlite_api, {"x": "A"}, topic=topic)
    page = await visit(sqlite_api, "/ui/panels/p?topic=law+&since=2020-01-01")
    assert (await sqlite_api.get(page.html.select("main a")[-1]["href"])).json()["elections"] == 1


async def test_labels_grades_and_estimates_are_those_that_can_be_counted_by_hand(sqlite_api):
    await imported(sqlite_api, verdicts_and_grades())
    page = await visit(sqlite_api, "/ui/panels/p")
    assert page.rows("#accuracy")[-1][::2] == ["Commonest label", "75.0%"]
    labels = list(page.texts("#labels thead .number"))
    assert dict(zip(labels, page.rows("#labels")[-1][2:], strict=True)) == {"pass": "75.0%", "fail": "25.0%"}
    assert [[row[0], *(cell.split()[0] for cell in row[2:5])] for row in page.rows("#grades")] == [
        ["sure", "+2.00", "+0.00", "0.00"],
        ["harsh", "−2.00", "−2.00", "2.00"],
    ]
    means = [(row[0], row[2][:4], row[3]) for row in page.rows("#means")]
    assert means == [("mean wit", "3.50", "2.50"), ("v1", "4.00", "3.00"), ("v0", "3.00", "2.00")]


async def test_the_leaderboard_is_that_of_the_api(sqlite_api):
    pairs = [("new", "old"), ("old", "tiny"), ("new", "tiny")] * 8
    await imported(
        sqlite_api,
        [
            {"candidates": ["A", "B"], "authors": dict(zip("AB", pair, strict=True)), "votes": {"x": "AAAB"[n % 4]}}
            for n, pair in enumerate(pairs)
        ],
    )
    board = (await sqlite_api.get("/v1/panels/p/leaderboard")).json()["systems"]
    page = await visit(sqlite_api, "/ui/panels/p")
    assert page.texts("#leaderboard tbody th .name") == [row["system"] for row in board] == ["new", "old", "tiny"]
    _, _, ranks, rating, _ = page.rows("#leaderboard")[0]
    assert ranks == "{} to {}".format(*board[0]["rank_interval"])
    assert rating.startswith(f"{board[0]['rating']:,.0f}")


async def test_a_judge_that_has_changed_is_named_and_can_be_restarted(sqlite_api):
    def row(n):
        truth = "pass" if n % 2 else "fail"
        votes = {"x": truth, "y": truth, "z": truth, "turned": truth if n < 300 else "pass"}
        return {
            "candidates": ["pass", "fail"],
            "votes": votes,
            "occurred_at": f"2025-01-01T{n // 60:02}:{n % 60:02}:00Z",
        }

    await imported(sqlite_api, map(row, range(500)))
    page = await visit(sqlite_api, "/ui/panels/p")
    assert page.text("#drift h2") == "turned has changed"
    assert "has changed" not in " ".join(page.texts("#warnings li"))
    page = await page.press("Restart from then")
    assert not page.html.select("#drift")
    assert page.rows("#roster")[0][1].startswith("Only its votes from 2025-01-01 0")
    page = await page.press("Undo")
    assert (page.text("#drift h2"), page.texts("#roster")) == ("turned has changed", [])


async def test_a_new_section_is_drawn_by_both_renderers_and_linked_only_on_a_server(sqlite_api, monkeypatch, capsys):
    def disputes(parts):
        cells = [Number(parts.report["elections"], COUNT, link=Link("/items", {"disputed": "true"}))]
        yield Section("disputes", "Disputes", [Table(names("Judge", ["x"]), [Column("Disputed", cells)])])

    monkeypatch.setattr("jurybox.view._SECTIONS", (disputes,))
    await vote(sqlite_api, {"x": "A"})
    page = await visit(sqlite_api, "/ui/panels/p")
    assert page.rows("#disputes") == [["x", "1"]]
    assert page.html.select_one("#disputes a")["href"] == "/ui/panels/p/items?disputed=true"

    findings = SystemFindings({"estimates": None, "leaderboard": None})
    view = build_view("p", gather_parts(await report(sqlite_api), findings, None, ViewOptions()))
    saved = BeautifulSoup(standalone_page(view), "html.parser")
    assert (saved.select_one("#disputes td").text, saved.select("a")) == ("1", [])
    print_report(view)
    assert re.search(r"Disputes\s+Judge +Disputed\s+\S+\s+x +1\s", capsys.readouterr().out)


async def test_the_page_in_a_file_has_the_same_charts_and_needs_nothing_else(sqlite_api):
    await imported(sqlite_api, verdicts_and_grades())
    served, panel = await visit(sqlite_api, "/ui/panels/p"), Panel(list(verdicts_and_grades()))
    estimates = [{"label": None, "criterion": "wit", **panel.estimate(criterion="wit")}]
    parts = gather_parts(
        panel.report(),
        SystemFindings({"estimates": estimates, "leaderboard": None}),
        panel.fit().summary(),
        ViewOptions(),
    )
    html = standalone_page(build_view("<u>votes.csv", parts))
    saved = BeautifulSoup(html, "html.parser")
    assert not saved.select("u, script, form, [href], [src]")
    assert saved.select("#calibration td")
    for link in served.html.select("a"):
        link.unwrap()
    for chart in "#accuracy", "#labels", "#grades", "#means table":
        assert str(saved.select_one(chart)) == str(served.html.select_one(chart)) != "None"
