"""What stays of an election without its text, and what can still be done with it."""

import random

import pytest
from msgspec.structs import replace

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.observation import decode_observation
from jurybox.core.voting import RULES, InvalidInput, count
from jurybox.features.elections.entries import NO_LIMITS, PendingElection, stored_contest
from jurybox.features.panels.observations.log_page import Logged
from jurybox.features.panels.observations.reducing import LoggedElection
from jurybox.infra import clock
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.text_erasure import erase_text_of
from tests.features.labelling.sheets import draw, sheet_of, verdicts
from tests.features.panels.histories import calibrate, imported, report
from tests.support.compute import compute_in_threads
from tests.support.elections import election, listed

OPERATOR = Caller("cli:operator")
LONG = [f"Secret {name} is far too long to be a label, since it has over sixty-four characters." for name in "abc"]


@pytest.fixture(autouse=True)
def _in_threads(monkeypatch):
    compute_in_threads(monkeypatch)


def entry_of(request):
    return PendingElection.read(request, NO_LIMITS).count({("p", None): None})


def answers(*texts, **fields):
    ballots = [{"voter": f"j{seat}", "answer": text} for seat, text in enumerate(texts)]
    return {"rule": "plurality", "profile": {"ballots": ballots}, **fields}


async def held_and_erased(api, request):
    held = (await api.post("/v1/elections", json=request)).json()
    await erase_text_of(api.runtime.log, OPERATOR, held["id"])
    return (await api.get(f"/v1/elections/{held['id']}")).json()


@pytest.mark.parametrize(
    "request_",
    [
        election("spam", "ham", item="i", panel="p", options={"matching": "exact"}, metadata={"simulated": True}),
        answers("pass", "fail", None),
        {"rule": "estimate_mean", "scale": [1, 5], "profile": {"ballots": [{"estimate": 2.5}, {"failed": True}]}},
    ],
)
def test_an_election_with_no_text_stores_nothing_more(request_):
    assert entry_of(request_).textless is None


def test_under_every_rule_what_stays_has_no_text_and_is_observed_and_counted_alike():
    a, b, c = LONG
    kinds = [
        [{"answer": a}, {"answer": a.upper()}, {"answer": "Secret"}, {"answer": " "}],
        [{"ranking": [a, [b, c]]}, {"ranking": [b, a.upper(), c]}, {"ranking": [a, c, b]}],
        [{"scores": {a: 2, b: 1}}, {"scores": {a: 3, c: 1}}],
        [{"approved": [a, b]}, {"approved": [a]}],
        [{"distribution": {a: 0.7, b: 0.3}}, {"distribution": {a: 0.6, c: 0.4}}],
        [{"comparisons": [{"first": a, "second": b, "winner": a}, {"first": b, "second": a, "winner": None}]}],
        [{"estimate": 1}, {"estimate": 4}],
        [{"judgements": {"p": True, "q": False}}],
    ]
    accuracy = {f"j{seat}": 0.8 for seat in range(4)}
    options = [
        {},
        {"voter": "j0"},
        {"min_weight": 1},
        {"accuracy": accuracy},
        {"agenda": LONG},
        {"conclusion": {"all": ["p", "q"]}},
    ]
    counted_by = set()
    for rule, ballots, option in ((rule, each, option) for rule in RULES for each in kinds for option in options):
        named = [ballot | {"voter": f"j{seat}", "reason": "Secret"} for seat, ballot in enumerate(ballots)]
        request = {"rule": rule, "options": option, "panel": "p", "item": "i", "profile": {"ballots": named}}
        try:
            entry = entry_of(request | {"metadata": {"question": "Secret", "response": " "}})
        except InvalidInput:
            continue
        counted_by.add(rule)
        whole, textless = loads_stored(entry.payload), loads_stored(entry.textless)
        assert b"secret" not in entry.textless.lower(), rule
        assert (whole["result"].keys(), whole["result"]["details"].keys()) == (
            textless["result"].keys(),
            textless["result"]["details"].keys(),
        )
        now = clock.now()
        rows = [
            LoggedElection(Logged(1, "election", "id", now, each)).row("p") for each in (entry.payload, entry.textless)
        ]
        before, after = (row | {"packed": replace(decode_observation(row["packed"]), candidates=())} for row in rows)
        assert after == before, rule
        if rule != "consensus":
            assert count(stored_contest(textless))["winners"] == sorted(textless["result"]["winners"]), rule
    assert counted_by == set(RULES)


async def test_a_panels_erased_answer_takes_its_outcome_in_words(sqlite_api):
    erased = await held_and_erased(sqlite_api, answers("Paris", "paris.", "Lyon", panel="p"))
    outcome = await sqlite_api.put(f"/v1/elections/{erased['id']}/outcome", json={"truth": "PARIS"})
    assert outcome.json()["truth"] == erased["winner"] != "Paris"
    assert [judge["accuracy"] for judge in (await report(sqlite_api))["judges"]] == [1, 1, 0]


async def test_an_answer_on_no_record_keeps_nothing_that_confirms_a_guess(sqlite_api):
    erased = await held_and_erased(sqlite_api, answers("Lyon", "Paris", "paris.", metadata={"question": "Where?"}))
    assert erased["details"]["groups"] == {"erased_1": [0], "erased_2": [1, 2]}
    path = f"/v1/elections/{erased['id']}/outcome"
    assert (await sqlite_api.put(path, json={"truth": "Paris"})).status_code == 422
    assert (await sqlite_api.put(path, json={"truth": "erased_2"})).status_code == 200


async def test_a_recount_keeps_the_groups_and_cannot_read_the_wording(sqlite_api):
    erased = await held_and_erased(sqlite_api, answers("Paris", "paris.", "Lyon", panel="p"))
    path = f"/v1/elections/{erased['id']}/recount"
    recount = (await sqlite_api.post(path, json={"rule": "majority"})).json()
    assert (recount["winner"], recount["text_erased"]) == (erased["winner"], True)
    for body in ({"rule": "consensus"}, {"rule": "plurality", "options": {"matching": "exact"}}):
        assert (await sqlite_api.post(path, json=body)).status_code == 410


@pytest.mark.slow
@pytest.mark.parametrize("different_answers", [8, 60, 2_000])
async def test_erasing_some_of_a_panels_answers_changes_no_figure(sqlite_api, different_answers):
    chance = random.Random(0)

    def word(number):
        return chance.choice(["Town {}x", "town {}x", "Town {}x."]).format(number)

    def row(number):
        right = chance.randrange(different_answers)
        said = (right if chance.random() < skill else chance.randrange(different_answers) for skill in (0.8, 0.6, 0.4))
        return {"id": str(number), "gold": word(right), "votes": dict(zip("abc", map(word, said), strict=True))}

    async def figures():
        fit, found = await calibrate(sqlite_api), await report(sqlite_api)
        return fit["weights"], fit["accuracy"], [each["coverage"] for each in fit["certified"]], found["pairs"]

    for start in range(0, 600, 5 if different_answers == 8 else 600):  # Small files show no shared labels.
        await imported(sqlite_api, [row(start + number) for number in range(5 if different_answers == 8 else 600)])
    before = await figures()
    await erase_text_of(sqlite_api.runtime.log, OPERATOR, *(await listed(sqlite_api, limit=500))[::2])
    assert await figures() == before


@pytest.mark.slow
async def test_erased_items_are_not_offered_for_labelling_and_make_one_slice(sqlite_api):
    await imported(sqlite_api, verdicts(6, source="web"))
    earlier = await draw(sqlite_api, 6)
    erased = [each["election"] for each in earlier["items"] if each["item"] in ("q0", "q1", "q4")]
    await erase_text_of(sqlite_api.runtime.log, OPERATOR, *erased)
    later = await draw(sqlite_api, 6)
    for items in (await sheet_of(sqlite_api, earlier), later["items"]):
        assert sorted(each["item"] for each in items) == ["q2", "q3", "q5"]
    estimate = (await sqlite_api.get("/v1/panels/p/estimate", params={"label": "pass", "by": "source"})).json()
    assert [(each["slice"], each["items"]) for each in estimate["slices"]] == [("(text erased)", 3), ("web", 3)]
    listing = (await sqlite_api.get("/v1/panels/p/items")).json()["items"]
    assert sorted(each["item"] for each in listing if each.get("text_erased")) == ["q0", "q1", "q4"]
    assert (await sqlite_api.get("/ui/panels/p/items")).text.count("Its text was erased.") == 3
