from random import Random

from msgspec import Raw

from jurybox.core.formats.strict_json import dumps
from jurybox.core.record.from_contest import observe
from jurybox.core.voting import count, read_contest
from jurybox.features.panels.observations.plain_choices import read_plain_choices
from jurybox.features.panels.observations.stored_groups import contest_as_grouped

PLAIN = [{"choice": "A"}, {"choice": "B", "reason": "so"}, {"choice": None}, {"failed": True}, {"ranking": ["1", "B"]}]
OTHER = [
    {"choice": " a"},
    {"choice": 1},
    {"abstain": True},
    {"answer": "B."},
    {"ranking": [["B", "A"]]},
    {"ranking": []},
]
TERMS = [
    {"topic": "law", "system": "s", "group": "g", "criterion": "c"},
    {"item": "q"},
    {"metadata": {"simulated": True}},
    {"metadata": {"simulated": 1, "n": 2}},
]
OTHER_TERMS = [{"electorate": list("vwxyz")}, {"candidate_info": {"A": {"length": 3}}}]


ANSWERS = [{"answer": text} for text in ("B.", "b", "1.0", "3 nM", "3 nm", "?", None)] + [{"failed": "timeout"}]


def observed(request):
    """What the follower reads from a stored election, by the fast path and by the stored groups."""
    stored, result = Raw(dumps(request)), Raw(dumps(count(read_contest(request))))
    grouped, plain = contest_as_grouped(stored, result, 0), read_plain_choices(stored, result)
    return plain and plain[0], grouped and observe(grouped)


def test_it_gives_what_the_ordinary_way_does_or_declines():
    random, taken = Random(0), 0
    for _ in range(500):
        ballots = [{"voter": voter} | random.choice(PLAIN * 5 + OTHER) for voter in "wxyz"]
        request = {"rule": "plurality", "panel": "p", "profile": {"candidates": ["B", "A", "1"], "ballots": ballots}}
        request |= random.choice(TERMS) | random.choice(TERMS * 2 + OTHER_TERMS)
        plain, grouped = observed(request)
        taken += plain is not None
        assert plain is None or plain == observe(read_contest(request))
        assert grouped is None or grouped == observe(read_contest(request))
    assert 100 < taken < 400


def test_the_stored_groups_of_answers_give_what_grouping_them_again_does():
    random, taken = Random(0), 0
    for _ in range(300):
        ballots = [{"voter": voter} | random.choice(ANSWERS * 3 + PLAIN[:1]) for voter in "wxyz"]
        request = {"rule": "plurality", "panel": "p", "profile": {"ballots": ballots}}
        request |= random.choice(TERMS * 2 + OTHER_TERMS)
        found = [each for each in observed(request) if each]
        taken += len(found)
        assert all(each == observe(read_contest(request)) for each in found), request
    assert taken > 350


def test_an_election_that_gives_its_time_is_plain():
    profile = {"candidates": ["A", "B"], "ballots": [{"voter": "x", "choice": "A"}]}
    request = {"rule": "plurality", "panel": "p", "profile": profile, "occurred_at": "2026-03-01t14:00:00+02:00"}
    plain = read_plain_choices(Raw(dumps(request)), Raw(dumps(count(read_contest(request)))))
    assert plain.occurred_at.isoformat() == "2026-03-01T12:00:00+00:00"
