"""Reading a key's reach, and which panels it then has."""

from dataclasses import replace

import pytest

from jurybox.infra.auth import Keyring, check_default_panels
from jurybox.infra.errors import Misconfigured
from jurybox.infra.reach import Reach
from jurybox.infra.settings import Settings


def keyring(keys):
    return Keyring(Settings(api_keys=keys))


@pytest.mark.parametrize(
    ("entry", "secret", "scopes", "patterns"),
    [
        ("ci:s:read+vote:a.*+local", "s", {"read", "vote"}, ("a.*", "local")),
        ("ci:with:colons:annotate:*", "with:colons", {"annotate"}, ("*",)),
        ("ci:with:colons:read", "with:colons", {"read"}, None),
        ("ci:vote:read", "vote", {"read"}, None),
        ("ci:s:read:vote*", "s", {"read"}, ("vote*",)),
        ("ci:s:read:vote+gate", "s", {"read"}, ("gate", "vote")),
    ],
)
def test_the_place_of_the_scopes_tells_a_reach_from_a_secret_with_colons(entry, secret, scopes, patterns):
    key = keyring(entry).identify(f"Bearer {secret}")
    assert (key.name, key.scopes, key.reach.patterns) == ("ci", scopes, patterns)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("ci:hunter2:read:vote", "unclear where its secret ends"),
        ("ci:hunter2:raed:a.*", "unknown scope"),
        ("ci:hunter2:read:", "name:secret:scope"),
        ("ci:hunter2:read:a.?", "names of panels"),
        ("ci:hunter2:read:a++b", "names of panels"),
        ("ci:hunter2:read:a.*,ci:other:read:b.*", "same reach"),
        ("ci:hunter2:read:a.*,ci:other:read", "same reach"),
    ],
)
def test_an_unclear_key_is_refused_without_being_repeated(keys, cause):
    with pytest.raises(Misconfigured, match=cause) as refusal:
        keyring(keys)
    assert "hunter2" not in str(refusal.value)


def test_two_secrets_of_one_name_may_differ_in_scopes_and_in_the_order_of_their_reach():
    assert len(keyring("ci:old:read:a+b,ci:new:read+vote:b+a").keys) == 2


@pytest.mark.parametrize(
    ("keys", "ensembles", "cause"),
    [
        ("a:s:read:x", ["x", "a.x"], "also the name of an ensemble"),
        ("a:s:read:b.c,a.b:t:spend:c", ["b.c", "c"], "those of the key a"),
        ("ana@example:s:spend:x", ["x"], "at most 64"),
        (f"{'k' * 60}:s:spend:*", ["local"], "at most 64"),
    ],
)
def test_a_key_that_could_have_no_panel_of_its_own_is_refused(keys, ensembles, cause):
    with pytest.raises(Misconfigured, match=cause):
        check_default_panels(keyring(keys).keys, ensembles)


def test_a_limited_key_has_the_panels_that_it_names_and_its_own_but_no_ensembles():
    reach = replace(Reach(("a.*", "gate", "local"), "ci"), ensembles=frozenset({"local", "a.judge", "costly"}))
    reached = ["a.", "a.b.c", "gate", "ci.local", "ci.a.judge"]
    others = [None, "a", "A.b", "axb", "ba.b", "gate2", "local", "a.judge", "ci.costly", "ci.gate", "other.local"]
    assert [panel for panel in reached + others if reach.has_panel(panel)] == reached
