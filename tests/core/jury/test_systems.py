"""A calibration learns how common each label is for each system, where that helps."""

from dataclasses import replace
from functools import cache

import pytest

from jurybox.core.jury.block_vote import predictions
from jurybox.core.jury.jury_file import read_jury_file, write_jury_file
from jurybox.core.jury.stopping import is_likely
from jurybox.core.jury.summary import summarise
from jurybox.core.voting import count, read_contest
from tests.core.jury.panels import election, fit
from tests.core.jury.populations import LABELS, LENIENT, verdicts
from tests.core.observations import record_of


def history(strong_passes, weak_passes):
    systems = ("Strong", strong_passes, 1), ("weak", weak_passes, 2)
    return [
        replace(each, system=system)
        for system, passing, seed in systems
        for each in verdicts(200, passing=passing, skill=1.0, seed=seed)
    ]


@cache
def calibration():
    return fit(history(0.9, 0.1))


def decide(system, **options):
    ballots = [{"voter": voter, "choice": "pass"} for voter in LENIENT]
    profile = {"candidates": list(LABELS), "ballots": ballots}
    request = {"rule": "jury", "profile": profile, "options": options, "system": system}
    return count(read_contest(request), calibration=calibration())


def test_the_same_votes_pass_a_strong_system_and_fail_a_weak_one_in_any_case():
    assert [decide(system)["winner"] for system in ("Strong", "STRONG", "weak")] == ["pass", "pass", "fail"]
    terms = summarise(calibration())["labels"]["systems"]
    assert terms["strong"]["pass"] > 0 > terms["weak"]["pass"]


def test_systems_that_are_alike_get_no_terms():
    assert fit(history(0.25, 0.25)).model.weights.leans.systems == {}


@pytest.mark.parametrize("system", ["new", None])
def test_a_certificate_that_leant_on_systems_does_not_decide_a_doubtful_item_of_another(system):
    assert calibration().certificate.step_for(0.2).threshold == 0
    assert decide("weak", max_error=0.2)["status"] == "decided"
    result = decide(system, max_error=0.2)
    assert (result["reason"], result["details"]["threshold"]) == ("low_confidence", 0.8)


def test_a_poll_on_another_system_hears_every_seat():
    first, *rest = sorted(LENIENT, key=lambda voter: calibration().model.weights.precedence(voter, None))
    so_far = election({first: "fail"} | dict.fromkeys(rest, "?"), candidates=LABELS)
    closes = [is_likely(calibration(), replace(so_far, system=system).observation, 0.2) for system in ("weak", "new")]
    assert closes == [True, False]


def test_the_fit_and_the_count_agree_on_each_system():
    model = read_jury_file(write_jury_file(calibration())).model
    elections = [replace(each, system=system) for each in verdicts(5) for system in ("strong", "Weak", "new", None)]
    counted = [model.call(model.weights.standing(each.observation)).confidence for each in elections]
    assert predictions(model, record_of(elections))[1] == pytest.approx(counted)
