from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy.stats import binomtest

from jurybox.core.jury.certificate import Certificate, Step, fewest_decisions, fewest_outcomes
from jurybox.core.jury.confidence import ConfidenceCurves, Curve
from jurybox.core.jury.fitting.certify import ThresholdErrors, certify
from jurybox.core.jury.fitting.fit import fit as fit_record
from jurybox.core.jury.fitting.refit import compare_refit
from jurybox.core.jury.simulation import Juror
from jurybox.core.jury.stopping import ask_next, is_likely
from jurybox.core.jury.summary import summarise
from jurybox.core.stats.intervals import upper_bound
from tests.core.jury.panels import by_hand, decide, election, fit, polled, simulated, simulated_calibration
from tests.core.jury.populations import drawn, error_among_decided, labelled_by_every_means, verdicts
from tests.core.observations import record_of

JURORS = [Juror("a", 0.8), Juror("b", 0.75), Juror("c", 0.7, "twins"), Juror("d", 0.7, "twins"), Juror("e", 0.65)]
FLAWLESS = election({"a": "A", "b": "A", "c": "A"}, "A")


@pytest.fixture(scope="module")
def population():
    """Histories are drawn from these with replacement, so a calibration's true error can be counted exactly."""
    return [replace(record, topic=None) for record in simulated(5000, JURORS, candidates="AB", correlation=0.4)]


def true_error(calibration, max_error, population, *, early):
    """The error among decided elections; None where nothing is certified."""
    model, step = calibration.model_for(max_error)
    if step is None:
        return None
    order = ask_next(calibration, "abcde", None, max_error)
    verdicts = Counter()
    for record, copies in population.items():
        heard = polled(record, order, lambda so_far: is_likely(calibration, so_far, max_error)) if early else record
        call = model.call(model.weights.standing(heard.observation))
        if call.confidence >= step.threshold:
            verdicts[call.winner == record.truth] += copies
    return verdicts[False] / verdicts.total()


def certify_unseen(model, record):
    """Certify a model that saw none of the record."""
    return certify(model, record, [(model.weights, np.arange(len(record)))], record)


def assert_guarantee_holds(calibrations, population, max_error):
    for early in False, True:
        errors = [true_error(each, max_error, Counter(population), early=early) for each in calibrations]
        assert errors.count(None) < len(errors) / 2, "A guarantee that certifies nothing holds trivially."
        broken = sum(error > max_error for error in errors if error is not None)
        assert binomtest(broken, len(errors), 0.05, alternative="greater").pvalue > 0.05


@pytest.mark.slow
def test_the_guarantee_fails_in_at_most_one_calibration_in_twenty(population):
    random = Random(0)
    assert_guarantee_holds([fit(random.choices(population, k=300)) for _ in range(30)], population, max_error=0.24)


@pytest.mark.slow
def test_the_guarantee_holds_even_for_a_model_that_is_far_too_sure(population):
    random = Random(1)
    boastful = fit(simulated(200, [juror._replace(accuracy=0.9) for juror in JURORS], candidates="AB"))
    certificates = [certify_unseen(boastful.model, record_of(random.choices(population, k=200))) for _ in range(60)]
    assert_guarantee_holds([replace(boastful, certificate=each) for each in certificates], population, max_error=0.22)


@pytest.mark.parametrize(("wrong", "decided"), [(0, 59), (3, 100), (96, 1216)])
def test_the_bound_is_where_the_exact_binomial_test_just_rejects(wrong, decided):
    (bound,) = upper_bound(np.array([wrong]), np.array([decided]))
    assert binomtest(wrong, decided, bound, alternative="less").pvalue == pytest.approx(0.05)


@pytest.mark.slow
def test_the_bound_nearly_holds_where_a_few_large_groups_err_together():
    """With groups it is approximate. It fails 7% of the time here, and 9% if the design effect is taken as known."""
    random, error = np.random.default_rng(0), 0.1
    group = np.repeat(np.arange(40), np.ceil(random.lognormal(1.5, 1.2, 40)).astype(int))
    record = record_of(replace(FLAWLESS, group=str(at)) for at in group)
    wrong = random.random((len(group), 2000)) < random.beta(error / 4, (1 - error) / 4, (40, 2000))[group]
    assert np.mean(ThresholdErrors.of(record, np.ones_like(wrong), wrong).bounds < error) <= 0.075


def test_forty_outcomes_cannot_certify_five_percent():
    result = decide(fit([FLAWLESS] * 40), {"a": "A", "b": "A", "c": "A"}, max_error=0.05)
    assert (result["status"], result["reason"], result["winners"]) == ("escalate", "not_certified", ["A"])
    assert result["details"]["outcomes_needed"] == 132
    assert "at least 59 of them right" in result["note"]


def test_the_note_says_why_a_hundred_flawless_decisions_in_pairs_do_not_certify_five_percent():
    certificate = fit([replace(FLAWLESS, group=str(at // 2)) for at in range(100)]).certificate
    note = certificate.shortfall(0.05, 100, with_evidence=True)
    assert "tested on 100 items, and got 0 wrong. Those count as only 50 independent items" in note


def test_five_percent_takes_fifty_nine_decisions_that_the_weights_never_saw():
    assert fewest_decisions(0.05) == 59
    assert fit([FLAWLESS] * 58).certificate.step_for(0.05) is None
    assert fit([FLAWLESS] * 59).certificate.step_for(0.05).decided == 59


def test_every_fair_outcome_of_a_long_history_is_a_test():
    assert fewest_outcomes(0.01) == 299
    assert fit([FLAWLESS] * 298).certificate.step_for(0.01) is None
    assert fit([FLAWLESS] * 299).certificate.step_for(0.01).decided == 299


def test_early_stops_that_err_leave_the_certificate_to_whole_panels():
    model = by_hand({"a": 3.0, "b": 1.0, "c": 1.0}).model
    model = replace(model, scale=ConfidenceCurves((Curve(9, 0, 0, 0), Curve(1, 0, 0, 0))))  # Too sure of `a` alone.
    history = record_of([FLAWLESS] * 60 + [election({"a": "B", "b": "A", "c": "A"}, "A")] * 40)
    calibration = replace(by_hand({}), guarded=model, certificate=certify_unseen(model, history))
    assert decide(calibration, dict.fromkeys("abc", "A"), max_error=0.05)["status"] == "decided"
    assert not is_likely(calibration, election({"a": "A", "b": "?", "c": "?"}).observation, 0.05)
    assert decide(calibration, {"a": "A"}, unheard=["b", "c"], max_error=0.05)["reason"] == "not_certified"


@pytest.mark.parametrize(("wrong", "max_error"), [(1, 0.02), (3, 0.05), (10, 0.15), (25, 0.3)])
def test_the_outcomes_advised_usually_pass_the_exact_test(wrong, max_error):
    certificate = Certificate(100, (Step(0.9, 100, wrong, 1.0),), is_cross_fitted=True)
    tests = certificate.outcomes_to_certify(max_error)
    errors = np.random.default_rng(0).binomial(tests, wrong / 100, 2_000)
    assert 0.7 < np.mean(upper_bound(errors, np.full(len(errors), tests)) <= max_error) < 0.9


def test_a_looser_error_rate_never_decides_less():
    steps = [simulated_calibration().certificate.step_for(rate / 1000) for rate in range(1, 1000)]
    decided = [step.decided if step else 0 for step in steps]
    assert decided == sorted(decided)
    assert (decided[0], decided[-1]) == (0, 1500)
    assert len(set(decided)) > 5


def test_more_outcomes_are_not_promised_to_help_a_panel_that_errs_too_often():
    certificate = Certificate(1000, (Step(0.9, 500, 100, 0.23),))
    assert certificate.outcomes_missing(0.1, 2000) is None
    assert "unlikely to help" in certificate.shortfall(0.1, 2000)
    assert 0 < certificate.outcomes_missing(0.22, 2000) < certificate.outcomes_missing(0.21, 2000)


@pytest.mark.parametrize("max_error", [5e-324, 1e-300, 1e-9])
def test_an_absurdly_small_error_rate_is_merely_not_certified(max_error):
    assert decide(fit([FLAWLESS] * 4), {"a": "A"}, max_error=max_error)["details"]["outcomes_needed"] > 10**9


def test_a_guarantee_comes_with_its_condition():
    assert any("random sample" in note for note in summarise(simulated_calibration())["notes"])


def test_advice_never_falls_as_the_rate_tightens():
    certificate = Certificate(50, (Step(0.8, 25, 5, 0.38), Step(0.0, 50, 15, 0.42)))
    rates = 0.35, 0.3, 0.25, 0.21, 0.2, 0.1, 0.05
    missing = [certificate.outcomes_missing(rate, 100) for rate in rates]
    assert 0 < missing[0] < missing[1] < missing[2]
    assert missing[3:] == [None] * 4
    assert "too early to tell" in certificate.shortfall(0.1, 100)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["grouped", "selected"])
def test_the_guarantee_holds_for_lenient_judges_of_skewed_labels(kind):
    random, size = Random(0), 8 if kind == "grouped" else 1
    population = verdicts(8000, size=size)
    histories = (drawn(population, 800, random) for _ in range(20))
    records = (record_of(each) if size > 1 else labelled_by_every_means(each, 400, random) for each in histories)
    everything = record_of(population)
    errors = [error_among_decided(fit_record(record), 0.15, everything) for record in records]
    certified = [error for error in errors if error is not None]
    assert len(certified) > 10
    assert binomtest(sum(error > 0.15 for error in certified), 20, 0.05, alternative="greater").pvalue > 0.05


def test_stopping_early_is_certified_for_its_own_rates():
    certificate = Certificate(100, (Step(0.9, 100, 4, 0.09, early_bound=0.12),), is_cross_fitted=True)
    assert [certificate.step_for(rate).closes_early for rate in (0.1, 0.12)] == [False, True]


def test_each_label_shows_its_share_and_its_error():
    def unanimous(said, truth):
        return election(dict.fromkeys("abc", said), truth, candidates=("pass", "fail"))

    labelled = [unanimous("pass", "pass")] * 200 + [unanimous("fail", "fail")] * 70 + [unanimous("fail", "pass")] * 30
    certified = summarise(fit(labelled + [unanimous("fail", None)] * 100))["certified"]
    at_fifteen = next(each for each in certified if each["max_error"] == 0.15)
    assert (at_fifteen["coverage"], at_fifteen["error"]) == (1, 0.1)
    found = {label: (own["coverage"], own["error"]) for label, own in at_fifteen["labels"].items()}
    assert found == {"pass": (0.5, 0), "fail": (0.5, pytest.approx(0.3))}


def test_a_refit_that_certifies_much_less_is_worse_unless_the_old_guarantee_is_void():
    active, fresh = fit([FLAWLESS] * 100), np.arange(100, 150)
    uncertified = replace(active, certificate=Certificate(0, ()))
    sound = record_of([FLAWLESS] * 150)
    assert compare_refit(active, active, sound, fresh)["no_worse"]
    found = compare_refit(active, uncertified, sound, fresh)
    assert (found["certifies_less"][:2], found["no_worse"]) == ([0.05, 0.1], False)
    assert compare_refit(active.amended({}, ["a"]), uncertified, sound, fresh)["no_worse"]
    refuting = record_of([FLAWLESS] * 135 + [replace(FLAWLESS, truth=1)] * 15)
    assert compare_refit(active, uncertified, refuting, fresh)["certifies_less"] == [0.2, 0.25, 0.3, 0.4]
