import pytest

from jurybox.core.voting import RULES
from jurybox.core.voting.ballots import KIND_OF_FIELD
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.features.panels.histories import calibrate, imported, label, simulated, vote
from tests.server.pages.reading import page_of, post, visit
from tests.server.pages.samples import election_under
from tests.support.elections import hold

pytestmark = pytest.mark.slow

RUNOFF = [
    {"ranking": ["a", "b", "c"], "weight": 4},
    {"ranking": ["b", "c", "a"], "weight": 3},
    {"ranking": ["c", "b", "a"], "weight": 2},
]


def choices(names):
    return [{"choice": name} for name in names]


async def test_every_rule_says_its_result_in_words(sqlite_api):
    headlines = {"estimate": "The estimate is 20", "judgements": "yes wins"}
    for rule in RULES.values():
        election = await post(sqlite_api, "/v1/elections", election_under(rule.name))
        page = await visit(sqlite_api, f"/ui/elections/{election['id']}")
        assert page.text("h1") == headlines.get(rule.reads, "patch wins"), rule.name
        assert page.figures["Rule"] == page.text("#other-rules .own") == rule.name
        assert len(page.rows("#ballots")) == election["turnout"]["seats"]
        assert "None" not in page.text()


async def test_every_rule_has_a_page_when_nobody_voted(sqlite_api):
    for rule in RULES:
        request = election_under(rule, voters="xyz")
        ballots = [{"voter": voter, "failed": True} for voter in "xyz"]
        candidates = (
            {} if RULES[rule].reads in ("estimate", "judgements") else {"candidates": ["patch", "revert", "wait"]}
        )
        election = await post(sqlite_api, "/v1/elections", request | {"profile": {"ballots": ballots, **candidates}})
        page = await visit(sqlite_api, f"/ui/elections/{election['id']}")
        assert (page.text("h1"), page.figures["Seats counted"]) == ("No winner", "0 of 3"), rule


async def test_every_kind_of_ballot_is_shown_as_it_was_sent(sqlite_api):
    sittings = [{"first": "a", "second": "b", "winner": winner} for winner in ("a", "b", None)]
    cases = [
        ("plurality", {"choice": "a", "reason": "shorter", "cites": ["S1", "S2"]}, "a shorter Cites S1 and S2."),
        ("plurality", {"choice": 0}, "0"),
        ("plurality", {"choice": False}, "false"),
        ("plurality", {"choice": None}, "Failed"),
        ("borda", {"ranking": ["a", ["b", "c"]]}, "a › b = c"),
        ("borda", {"ranking": []}, "Abstained"),
        ("approval", {"approved": ["a", "b"]}, "a b"),
        ("approval", {"approved": []}, "Approves nobody"),
        ("score_mean", {"scores": {"a": -1.5, "b": 0}}, "b 0 a −1.5"),
        ("opinion_pool", {"distribution": {"a": 0.3, "b": 0.7}}, "b 0.7 a 0.3"),
        ("copeland", {"comparisons": sittings}, "a › b a ‹ b a = b"),
        ("plurality", {"answer": "The answer is 7."}, "The answer is 7."),
        ("plurality", {"answer": "<answer>"}, "<answer> Failed: not an answer that counts"),
        ("estimate_mean", {"estimate": 0}, "0"),
        ("premise_wise", {"judgements": {"a": True, "b": False}}, "a true b false"),
        ("plurality", {"abstain": "my own work"}, "Abstained my own work"),
        ("plurality", {"failed": "timeout"}, "Failed timeout"),
    ]
    assert {next(iter(ballot)) for _, ballot, _ in cases} == set(KIND_OF_FIELD)
    for rule, ballot, shown in cases:
        page = await page_of(sqlite_api, rule, [ballot], options={"conclusion": "a"} if "judgements" in ballot else {})
        assert page.rows("#ballots") == [["0", shown]]


async def test_a_runoff_shows_its_working_and_what_other_rules_would_say(api):
    page = await page_of(api, "stv", RUNOFF)
    assert page.text("h1") == "b wins"
    assert page.rows("#rounds") == [["b", "3", "5"], ["a", "4", "4"], ["c", "2", ""]]
    assert page.texts("#rounds del") == ["2"]
    assert page.rows("#head-to-head") == [["b", "", "5", "7"], ["a", "4", "", "4"], ["c", "2", "5", ""]]
    assert page.texts("#head-to-head .won") == ["5", "7", "5"]
    assert ["a", "plurality"] in page.rows("#other-rules")
    assert "The rules disagree" in page.text("#other-rules")
    assert [row[1] for row in page.rows("#ballots")] == ["×4", "×3", "×2"]


async def test_bars_start_at_zero_on_either_side(sqlite_api):
    page = await page_of(sqlite_api, "score_mean", [{"scores": {"a": 3, "b": -1}}])
    assert [(bar["x"], bar["width"]) for bar in page.html.select(".bar")] == [("25.0%", "75.0%"), ("0.0%", "25.0%")]


@pytest.mark.parametrize(
    ("tie_break", "headline"), [("none", "a and b tie"), ("lexicographic", "a and b tie, and the tie-break picks a")]
)
async def test_a_tie_stays_a_tie(sqlite_api, tie_break, headline):
    assert (await page_of(sqlite_api, "plurality", choices("ab"), tie_break=tie_break)).text("h1") == headline


async def test_a_cycle_is_named(sqlite_api):
    page = await page_of(sqlite_api, "condorcet", [{"ranking": list(order)} for order in ("abc", "bca", "cab")])
    assert page.text("h1") == "No winner"
    assert "Majorities run in a circle through a, b and c." in page.text("#other-rules")


async def test_silent_voters_are_named(sqlite_api):
    page = await page_of(sqlite_api, "majority", [{"voter": "x", "choice": "a"}], electorate={"x": 1.5, "y": 2})
    assert page.text("#ballots .caption") == "As they were sent. No ballot came from y."
    assert page.rows("#ballots") == [["0", "x", "×1.5", "a"]]
    assert "1 failed. The missing votes could change this." in page.text(".figures")


async def test_a_jury_that_overrules_the_other_rules_does_not_agree_with_them(sqlite_api):
    await imported(sqlite_api, simulated(300))
    await calibrate(sqlite_api)
    votes = {"sim-expert": "A", "sim-twin-a": "B", "sim-twin-b": "B"}
    election = await vote(sqlite_api, votes, rule="jury")
    page = await visit(sqlite_api, f"/ui/elections/{election['id']}")
    assert (page.text("h1"), page.figures["Confidence"]) == ("A wins", f"{election['confidence']:.1%}")
    assert ["A", "jury"] in page.rows("#other-rules")
    assert "The rules disagree" in page.text("#other-rules")

    election = await vote(sqlite_api, votes, rule="jury", options={"max_error": 0.001})
    assert (await visit(sqlite_api, f"/ui/elections/{election['id']}")).text("h1").startswith("Escalate: A leads")


async def test_an_escalation_by_cost_names_no_leader_since_the_first_may_not_be_the_likeliest(sqlite_api):
    await imported(sqlite_api, simulated(300))
    await calibrate(sqlite_api)
    options = {"error_costs": {"A": 1000, "B": 1, "C": 1, "D": 1}, "escalation_cost": 0.01}
    election = await vote(sqlite_api, {"sim-expert": "A", "sim-twin-a": "A"}, rule="jury", options=options)
    page = await visit(sqlite_api, f"/ui/elections/{election['id']}")
    assert page.text("h1") == "Escalate: a person should decide"
    assert "may not be the likeliest" in page.text("#scores")


async def test_the_latest_outcome_is_held_against_the_winner(sqlite_api):
    election = await hold(sqlite_api, "A", "A", "B")
    for truth, verdict in ("A", "The winner was right"), ("B", "The winner was wrong"):
        await label(sqlite_api, election, truth)
        page = await visit(sqlite_api, f"/ui/elections/{election['id']}")
        assert (page.figures["Outcome"], page.text(".figure .badge")) == (truth, verdict)


async def test_a_recount_leads_to_its_source(sqlite_api):
    source = await hold(sqlite_api)
    recount = await post(sqlite_api, f"/v1/elections/{source['id']}/recount", {"rule": "borda"})
    page = await visit(sqlite_api, f"/ui/elections/{recount['id']}")
    assert (page.figures["Rule"], (await page.follow(source["id"])).figures["Rule"]) == ("borda", "plurality")


async def test_a_poll_has_a_page_once_it_closes_and_shows_no_ballot_before(sqlite_api):
    terms = {"rule": "majority", "electorate": ["x", "y", "z"], "close": "when_settled", "audit_share": 0}
    poll = await post(sqlite_api, "/v1/polls", terms | {"candidates": ["merge", "hold"]})
    await sqlite_api.put(f"/v1/polls/{poll['id']}/ballots/x", json={"choice": "merge"})
    assert "merge" not in (await visit(sqlite_api, f"/ui/elections/{poll['id']}", 404)).text()
    await sqlite_api.put(f"/v1/polls/{poll['id']}/ballots/y", json={"choice": "merge"})
    page = await visit(sqlite_api, f"/ui/elections/{poll['id']}")
    assert page.text("h1") == "merge wins"
    assert "1 unheard. The missing votes could not change this." in page.text(".figures")


async def test_a_redacted_election_is_gone_from_every_page(api):
    kept, erased = await vote(api, {"x": "A"}, "A"), await vote(api, {"secret": "B"}, "B", item="secret")
    assert "secret" in (await visit(api, "/ui/panels/p")).text()
    await redact_subject(api.runtime.log, Caller("operator"), erased["id"])
    assert (await visit(api, f"/ui/find?id={erased['id']}", 410)).text("h1") == "Redacted"
    for address in "/ui", "/ui/panels/p", f"/ui/elections/{kept['id']}":
        page = await visit(api, address)
        assert "secret" not in page.response.text
        assert page.response.headers["cache-control"] == "no-store"
    assert (await visit(api, "/ui/panels")).rows("main")[0][:3] == ["p", "1", "1"]


async def test_the_most_ballots_allowed_are_shown_a_page_at_a_time(sqlite_api):
    first = await page_of(sqlite_api, "plurality", choices("a" * 99_999 + "b"))
    assert first.text(".pager span") == "1–50 of 100,000 ballots"
    assert len(first.response.content) < 50_000
    last = await first.follow("Last")
    assert (last.rows("#ballots")[-1], last.texts(".pager a")) == (["99,999", "b"], ["First", "Previous"])


async def test_of_many_candidates_the_leaders_are_shown_and_the_analysis_waits_to_be_asked(sqlite_api):
    names = [f"c{number}" for number in range(40)]
    page = await page_of(sqlite_api, "borda", [{"ranking": names}])
    assert page.text("#scores .footnote") == "The first 25 of 40 candidates."
    assert page.rows("#ballots")[0][1].endswith("c11 and 28 more")
    assert not page.rows("#other-rules")
    analysed = await page.follow("Count under every rule")
    assert analysed.rows("#other-rules")[0][0] == "c0"
    assert len(analysed.rows("#head-to-head")) == 12


async def test_a_result_too_bulky_to_hold_its_working_still_has_a_small_page(sqlite_api):
    names = [f"{number:04}".rjust(256, "n") for number in range(1000)]
    request = {"rule": "copeland", "profile": {"ballots": [{"ranking": names}]}}
    election = await post(sqlite_api, "/v1/elections", request)
    assert election["details"]["pairwise"] is None
    page = await visit(sqlite_api, f"/ui/elections/{election['id']}")
    assert page.text("h1").endswith("nnn0000 wins")
    assert len(page.response.content) < 50_000


async def test_an_outcome_is_given_corrected_and_withdrawn_on_the_page_and_each_step_stays(api):
    page = await page_of(api, "plurality", choices("AAB"))
    page = await (await page.press("A")).press("Save", typed="C")
    assert (page.figures["Outcome"], "Corrected by anonymous" in page.text(".figures")) == ("C", True)
    page = await page.press("Withdraw it")
    assert page.figures["Outcome"] == "–"
    assert [row[2] for row in page.rows("#history")] == ["withdrew C", "said C Withdrawn", "said A Corrected"]
    logged = [each["receipt"] for each in (await api.get("/v1/outcomes")).json()["items"]]
    assert [row[3] for row in page.rows("#history")][::-1] == ["{sequence}:{hash}".format_map(each) for each in logged]


async def test_an_inherited_outcome_leads_to_its_source_and_is_withdrawn_from_both(sqlite_api):
    first = await vote(sqlite_api, {"x": "A"}, "A", item="q")
    again = await vote(sqlite_api, {"x": "B"}, item="q")
    source = f"/ui/elections/{first['id']}"
    listed, page = await visit(sqlite_api, "/ui"), await visit(sqlite_api, f"/ui/elections/{again['id']}")
    assert ["Inherited outcome" in row[1] for row in listed.rows("main")] == [True, False]
    assert (page.figures["Outcome"], page.rows("#history")[0][2]) == ("A", "said A Inherited")
    for followed in await listed.follow("Inherited outcome"), await page.follow("another election of this item"):
        assert (followed.response.url.path, "Reported by" in followed.text(".figures")) == (source, True)

    page = await page.press("Withdraw it")
    assert (page.figures["Outcome"], (await visit(sqlite_api, source)).figures["Outcome"]) == ("–", "–")
    assert "Inherited outcome" not in (await visit(sqlite_api, "/ui")).text()


async def test_an_election_of_other_content_says_that_it_inherited_nothing(sqlite_api):
    await vote(sqlite_api, {"x": "A"}, "A", item="q", metadata={"response": "Lima"})
    other = await vote(sqlite_api, {"x": "A"}, item="q", metadata={"response": "Cusco"})
    page = await visit(sqlite_api, f"/ui/elections/{other['id']}")
    assert (page.figures["Outcome"], "did not inherit" in page.text(".figures")) == ("–", True)
    assert "a new version" in page.text("#conventions")


async def test_a_refused_outcome_names_the_cause_and_keeps_what_was_typed(sqlite_api):
    page = await page_of(sqlite_api, "estimate_mean", [{"estimate": n} for n in (1, 2, 2)], scale=[1, 5])
    assert (page.text("h1"), (await visit(sqlite_api, "/ui")).rows("main")[0][1]) == (
        "The grade is ≈1.667",
        "Decided ≈1.667",
    )
    refused = await page.press("Save", typed="6", comment="Superb.")
    assert "6 is off the scale" in refused.text(".notice")
    assert (refused.text("h1"), refused.text("textarea")) == (page.text("h1"), "Superb.")


@pytest.mark.slow
async def test_the_second_of_two_people_on_one_page_is_told_of_the_firsts_answer(sqlite_api):
    stale = await page_of(sqlite_api, "plurality", choices("ab"))
    first = await stale.press("a", by="Ann", comment="It is plainly a.")
    assert "since 'Ann' had already set the outcome to 'a'" in (await stale.press("a", by="Bo")).text(".notice")
    told = await stale.press("b", by="Bo")
    assert "'Ann' has set it to 'a'" in told.text(".notice")
    assert [row[1:3] for row in told.rows("#history")] == [["Ann", "said a It is plainly a."]]
    await told.press("b")
    page = await first.press("Withdraw it")
    assert "'Bo' has set it to 'b'" in page.text(".notice")
    assert [row[1:3] for row in page.rows("#history")] == [
        ["Bo", "said b"],
        ["Ann", "said a Corrected It is plainly a."],
    ]


@pytest.mark.slow
async def test_every_annotation_is_shown_and_the_last_word_settles_a_conflict(sqlite_api):
    page = await page_of(sqlite_api, "plurality", choices("ab"), panel="p")
    for by, truth in ("Ann", "a"), ("Bo", "b"):
        annotation = {"truth": truth, "by": by, "comment": f"<i>{truth}</i>"}
        await sqlite_api.put(f"{page.response.url.path.replace('/ui', '/v1')}/annotations", json=annotation)
    page = await visit(sqlite_api, page.response.url)
    assert page.texts(".annotations :is(p, blockquote)") == ["Ann said a", "<i>a</i>", "Bo said b", "<i>b</i>"]
    assert (page.text("#annotations h2"), page.figures["Outcome"]) == ("People's answers In conflict", "–")
    assert (await (await visit(sqlite_api, "/ui/panels/p")).follow("Open 1 conflict")).text("h1") == "Conflicts p"
    page = await page.press("b", by="Cy")
    assert (page.text("#annotations h2"), page.figures["Outcome"]) == ("People's answers", "b")


async def test_single_choices_that_tie_get_no_matrix_and_no_list_of_equal_rules(sqlite_api):
    page = await page_of(sqlite_api, "majority", [*choices("ab"), {"failed": "timeout"}])
    assert page.text("#other-rules .caption") == "No rule finds a single winner."
    assert not page.rows("#head-to-head")
    assert page.rows("#other-rules")[0][1].startswith("plurality and 1")


async def test_a_sittings_winner_is_shown_however_it_was_spelt(sqlite_api):
    page = await page_of(sqlite_api, "copeland", [{"comparisons": [{"first": "A", "second": "B", "winner": "b"}]}])
    assert (page.rows("#ballots"), page.text("#ballots b")) == ([["0", "A ‹ B"]], "B")


@pytest.mark.parametrize("obstacle", [{"veto": {"voters": ["z"], "against": "ship"}}, {"quorum": 4}])
async def test_a_rule_that_was_stopped_is_not_listed_as_electing_anyone(sqlite_api, obstacle):
    ballots = [{"voter": voter, "choice": choice} for voter, choice in (("x", "ship"), ("y", "ship"), ("z", "wait"))]
    page = await page_of(sqlite_api, "majority", ballots, **obstacle)
    assert page.text("h1") == "No winner"
    assert [row[0] for row in page.rows("#other-rules") if "majority" in row[1].split()] == ["No winner"]


async def test_a_battle_names_its_systems(sqlite_api):
    info = {"a": {"author": "llama"}, "B": {"author": "alpaca"}}
    page = await page_of(sqlite_api, "plurality", [{"choice": name} for name in "AAB"], candidate_info=info)
    assert (page.text("h1"), page.text("#systems")) == ("A (llama) wins", "A is by llama, B is by alpaca.")
