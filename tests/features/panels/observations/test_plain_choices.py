from random import Random

from msgspec import Raw

from jurybox.core.formats.strict_json import dumps
from jurybox.core.record.from_contest import observe
from jurybox.core.voting import read_contest
from jurybox.features.panels.observations.plain_choices import read_plain_choices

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


def test_it_gives_what_the_ordinary_way_does_or_declines():
    random, taken = Random(0), 0
    for _ in range(500):
        ballots = [{"voter": voter} | random.choice(PLAIN * 5 + OTHER) for voter in "wxyz"]
        request = {"rule": "plurality", "panel": "p", "profile": {"candidates": ["B", "A", "1"], "ballots": ballots}}
        request |= random.choice(TERMS) | random.choice(TERMS * 2 + OTHER_TERMS)
        if found := read_plain_choices(Raw(dumps(request))):
            taken += 1
            assert found == observe(read_contest(request))
    assert 100 < taken < 400
