"""A difference from an earlier release is noticed, and passes only if the changelog announces it."""

import pytest

from tests.compatibility.announced import CHANGES, Change, assert_announced
from tests.compatibility.differences import differences
from tests.support.needs import ROOT


def test_every_intended_change_is_in_the_changelog():
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text(encoding="utf-8").split())
    assert [change for change in CHANGES if not change.changelog or change.changelog not in changelog] == []


def test_a_change_excuses_only_the_lines_that_it_matches_in_full():
    changes = [Change(r"report\.alpha: .* -> 0\.2", "alpha")]
    assert_announced(["report.alpha: 0.1 -> 0.2"], changes)
    with pytest.raises(AssertionError, match=r"0\.1 -> 0\.25"):
        assert_announced(["report.alpha: 0.1 -> 0.25"], changes)


@pytest.mark.parametrize(
    ("then", "now", "found"),
    [
        ({"a": [{"b": 1}]}, {"a": [{"b": 1, "new": 2}]}, []),
        ({"a": 0.5}, {"a": 0.5 + 1e-12}, []),
        ({"a": [{"b": 0.5}]}, {"a": [{"b": 0.501}]}, ["x.a.0.b: 0.5 -> 0.501"]),
        ({"a": None}, {}, ["x.a: None -> '(absent)'"]),
        ({"a": [1]}, {"a": [1, 2]}, ["x.a: [1] -> [1, 2]"]),
        ({"a": 1}, {"a": True}, ["x.a: 1 -> True"]),
    ],
)
def test_each_changed_value_is_named(then, now, found):
    assert list(differences(then, now, "x", tolerance=1e-9)) == found
