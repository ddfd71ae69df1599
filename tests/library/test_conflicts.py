"""A conflict counts by its shares in estimates and accuracies, is an error in a certificate, and teaches nothing."""

import pytest
from pytest import approx

from jurybox import InvalidInput, Panel

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WORDS = {"p": "pass", "f": "fail", "u": "unclear"}


def row(votes, people, **more):
    """A row from one letter for each judge and each person."""
    said = {f"person{at}": WORDS[each] for at, each in enumerate(people)}
    return {"votes": {f"j{at}": WORDS[vote] for at, vote in enumerate(votes)}, "annotations": said, **more}


@pytest.mark.parametrize("candidates", [None, "pass,fail,unclear"])
def test_accuracies_by_hand(candidates):
    rows = [row("ppp", "pp"), row("ppf", "pf"), row("fff", "ppfu"), row("pff", "f")]
    report = Panel(rows, candidates=candidates).report()
    assert (report["labelled"], report["fair"], report["annotators"]["conflicts"]) == (4, 4, 2)
    assert report["plurality_accuracy"] == approx((1 + 1 / 2 + 1 / 4 + 1) / 4)
    assert report["wrong_when_unanimous"] == approx((0 + 3 / 4) / 2)
    assert [judge["accuracy"] for judge in report["judges"]] == approx([1.75 / 4, 2.75 / 4, 2.75 / 4])
    assert {label: each["outcomes"] for label, each in report["label_shares"].items()} == approx(
        {"pass": 2 / 4, "fail": 1.75 / 4, "unclear": 0.25 / 4}
    )
    first = report["judges"][0]["labels"]["pass"]
    assert (first["recall"], first["precision"]) == approx((1.5 / 2, 1.5 / 3))
    assert report["next_steps"][0].startswith("Settle the 2 conflicts")


def test_ties_and_contributions_by_hand():
    report = Panel([row("pf", "ppfu")], candidates="pass,fail,unclear").report()
    assert report["plurality_accuracy"] == approx(3 / 8)
    assert [judge["contribution"] for judge in report["judges"]] == approx([3 / 8 - 1 / 4, 3 / 8 - 1 / 2])


def test_a_conflict_that_is_not_fair_counts_nowhere():
    panel = Panel([row("p", "pf")] * 3 + [row("p", "")] * 3, candidates="pass,fail", chosen_by="outcome")
    assert (panel.report()["plurality_accuracy"], panel.estimate(label="pass")["overall"]["estimate"]) == (None, None)


def test_estimates_and_comparisons_by_hand():
    kinds = {"old": ["pp"] * 10 + ["ff"] * 20, "new": ["pp"] * 10 + ["pf"] * 12 + ["ff"] * 8}
    rows = [row("pp", said, id=str(at), system=system) for system in kinds for at, said in enumerate(kinds[system])]
    panel = Panel(rows, candidates="pass,fail")
    found = panel.estimate(label="pass")
    assert (found["overall"]["fair"], found["overall"]["skipped"]) == (60, 0)
    assert {each["system"]: each["estimate"] for each in found["systems"]} == approx({"old": 10 / 30, "new": 16 / 30})
    assert panel.compare("old", "new")["criteria"][0]["corrected"]["difference"] == approx(6 / 30)


def test_battles_count_a_conflict_as_each_persons_part_of_a_win():
    def ratings(*answers):
        battle = {"candidates": ["x", "y"], "votes": {"j": "x"}, "swapped": {"j": "x"}}
        panel = Panel([battle | {"annotations": dict(zip("ab", said, strict=True))} for said in answers * 10])
        return panel.leaderboard(), panel.report()["judges"][0]["consistent_accuracy"]

    (split, accuracy), (whole, _) = ratings("xx", "xx", "xy", "yx"), ratings("xx", "xx", "xx", "yy")
    assert accuracy == approx(3 / 4)
    assert [each["by_outcomes"]["rating"] for each in split["systems"]] == approx(
        [e["by_outcomes"]["rating"] for e in whole["systems"]]
    )


def test_conflicts_do_not_bias_an_estimate_as_leaving_them_out_would():
    # A person passes the better half of the items, and tosses a coin on the rest, which makes 75% in all.
    answers = ["pp"] * 4 + ["pp", "pf", "fp", "ff"]
    rows = [row("p", said) for said in answers * 50] + [row("p", "")] * 200
    settled = [each for each in rows if len(set(each["annotations"].values())) < 2]
    panels = [Panel(each, candidates="pass,fail", chosen_by="random") for each in (rows, settled)]
    assert [each.estimate(label="pass")["overall"]["estimate"] for each in panels] == approx([3 / 4, 5 / 6])


@pytest.fixture(scope="module")
def juries():
    settled = [row("ppp", "pp"), row("fff", "ff"), row("ppf", "pp"), row("ffp", "ff")] * 20
    return [Panel(rows).fit().summary() for rows in (settled, settled + [row("ppp", "pf"), row("ffp", "pf")] * 10)]


def test_a_conflict_teaches_nothing(juries):
    without, with_conflicts = juries
    assert with_conflicts["outcomes"] == without["outcomes"] == 80
    assert with_conflicts["weights"] == approx(without["weights"])
    with pytest.raises(InvalidInput, match="A conflict teaches nothing"):
        Panel([row("pp", "pf")]).fit()


def test_a_conflict_counts_by_its_shares_in_a_held_out_accuracy(juries):
    assert [each["accuracy"] for each in juries] == approx([1, (80 + 20 / 2) / 100])


def test_a_conflict_is_an_error_in_a_certificate(juries):
    without, with_conflicts = (min(each["max_error"] for each in jury["certified"]) for jury in juries)
    assert (without, with_conflicts) == (0.05, 0.3)  # The exact bounds for 0 of 80 and 20 of 100 are 3.7% and 27.7%.
