import json
import math
import pickle
from dataclasses import replace
from random import Random
from statistics import fmean

import numpy as np
import pytest
from pydantic import TypeAdapter

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting import design_matrix, joint, softmax
from jurybox.core.jury.fitting.methods import Trial, choose
from jurybox.core.jury.simulation import Juror
from jurybox.core.jury.summary import CalibrationSummary, summarise
from jurybox.core.record.observation import ELSEWHERE, ObservedSeat
from jurybox.core.stats.sampling import Design
from jurybox.core.voting import InvalidInput
from tests.core.jury.panels import (
    accuracy,
    calibration_error,
    compare_refit,
    election,
    fit,
    plurality_accuracy,
    share_of,
    simulated,
    simulated_calibration,
)
from tests.core.observations import Election, record_of


def test_judges_who_err_together_share_one_weight():
    jurors = [Juror("loner", 0.7), Juror("other", 0.7), *(Juror(f"twin-{n}", 0.7, "twins") for n in range(4))]
    weights = summarise(fit(simulated(800, jurors, correlation=0.1)))["weights"]
    assert max(weights[f"twin-{n}"] for n in range(4)) < 0.6 * weights["loner"]


def test_an_uneven_panel_beats_plurality_and_its_best_judge():
    unseen = simulated(3000, seed=1)
    best = fmean(share_of(record.votes[0], record.truth) for record in unseen)
    assert accuracy(simulated_calibration(), unseen) > max(best, plurality_accuracy(unseen))
    assert calibration_error(simulated_calibration().model, unseen) < 0.025


def test_a_panel_of_equals_keeps_to_plurality_and_says_there_is_no_gain():
    jurors = [Juror(f"judge-{n}", 0.65) for n in range(9)]
    calibration = fit(simulated(100, jurors, candidates="AB"))
    unseen = simulated(2000, jurors, candidates="AB", seed=1)
    assert accuracy(calibration, unseen) > plurality_accuracy(unseen) - 0.01
    assert any("not clearly more accurate than a plain vote" in note for note in summarise(calibration)["notes"])


@pytest.mark.parametrize(("accuracies", "is_ruled_out"), [([0.6] * 5, False), ([0.3, 0.5, 0.6, 0.9], True)])
def test_ruling_out_that_judges_are_alike_changes_no_weight(monkeypatch, accuracies, is_ruled_out):
    jurors = [Juror(f"judge-{n}", each) for n, each in enumerate(accuracies)]
    matrices, verdicts = design_matrix.fold_of(record_of(simulated(2000, jurors))), []
    weights, rules_out = joint.joint(matrices), joint._rules_out_all_but
    monkeypatch.setattr(joint, "_rules_out_all_but", lambda *given: verdicts.append(rules_out(*given)))
    assert joint.joint(matrices) == weights
    assert verdicts == [is_ruled_out]


def test_equals_who_hedge_are_not_drowned_out_by_one_who_is_sure():
    def hedged(record):
        sure, *rest = record.votes
        stated = (vote._replace(distribution=(0.4, 0.6) if share_of(vote, 1) else (0.6, 0.4)) for vote in rest)
        return replace(record, votes=(sure, *stated))

    jurors = [Juror(f"judge-{n}", 0.72) for n in range(5)]
    history, unseen = simulated(50, jurors, candidates="AB"), simulated(1000, jurors, candidates="AB", seed=1)
    assert accuracy(fit(map(hedged, history)), [*map(hedged, unseen)]) > plurality_accuracy(unseen) - 0.01


def test_each_topic_listens_to_its_own_expert():
    def history(topic, lawyer, doctor):
        jurors = [Juror("lawyer", lawyer), Juror("doctor", doctor)]
        return [replace(record, topic=topic) for record in simulated(150, jurors)]

    weights = fit(history("law", 0.9, 0.5) + history("medicine", 0.5, 0.9)).model.weights
    assert weights.judge("lawyer", "law").weight > 2 * weights.judge("doctor", "law").weight
    assert weights.judge("doctor", "medicine").weight > 2 * weights.judge("lawyer", "medicine").weight
    assert weights.judge("doctor", "a new topic").weight == weights.judges["doctor"].weight


def test_a_judge_below_chance_is_heard_in_reverse():
    jurors = [Juror("good", 0.7), Juror("fair", 0.7), Juror("contrary", 0.1)]
    assert summarise(fit(simulated(200, jurors, candidates="AB", correlation=0)))["weights"]["contrary"] < -1


def test_three_of_three_gives_a_finite_weight_and_no_veto():
    newcomer = ObservedSeat("lucky", shares=((0, 1.0),))
    history = simulated(300, [Juror(f"judge-{n}", 0.75) for n in range(3)], correlation=0)
    lucky = [replace(record, votes=(*record.votes, newcomer)) for record in history if record.truth == 0][:3]
    weights = summarise(fit(history + lucky))["weights"]
    assert 0 < weights.pop("lucky") < sum(weights.values())


def test_three_outcomes_give_a_wide_interval():
    summary = summarise(fit([election({"a": "A", "b": "B"}, "A")] * 3))
    low, high = summary["accuracy_interval"]
    assert high - low > 0.5
    assert summary["certified"] == []


def test_held_out_accuracy_is_not_flattered_by_memorising():
    guessers = [Juror(f"guesser-{n}", 0.5) for n in range(60)]
    history = simulated(120, guessers, candidates="AB", correlation=0)
    summary = summarise(fit(history))
    assert max(*summary["methods"].values(), summary["best_judge_accuracy"]) < 0.62


def test_a_crowd_is_weighed_by_its_records_and_welcomes_newcomers(monkeypatch):
    monkeypatch.setattr(joint, "MOST_JUDGES", 10)
    random = Random(0)
    crowd = [Juror(f"worker-{n}", 0.9 if n % 2 else 0.5) for n in range(60)]
    history = simulated(400, crowd, candidates="AB", correlation=0)
    calibration = fit([replace(record, votes=tuple(random.sample(record.votes, 5))) for record in history])
    weights = calibration.model.weights
    careless, careful = (fmean(weights.judges[f"worker-{n}"].weight for n in range(odd, 60, 2)) for odd in (0, 1))
    assert careless < weights.newcomer.weight < careful
    assert summarise(calibration)["best_judge_accuracy"] is None


def undeclared(record, voters=None, prefix=""):
    """The election with only the candidates that its first voters named."""
    given = list(dict.fromkeys(vote.shares[0][0] for vote in record.votes[:voters]))
    votes = tuple(ObservedSeat(v.voter, shares=((given.index(v.shares[0][0]), 1.0),)) for v in record.votes[:voters])
    truth = given.index(record.truth) if record.truth in given else ELSEWHERE
    candidates, elsewhere = tuple(f"{prefix}{at}" for at in given), f"{prefix}{record.truth}" if truth < 0 else None
    return Election(candidates, votes, truth, record.topic, open_ended=True, truth_elsewhere=elsewhere)


def test_confidence_allows_for_an_answer_that_nobody_gave():
    jurors = [Juror(f"judge-{n}", 0.5) for n in range(4)]
    history = enumerate(simulated(1000, jurors, candidates="ABCDEFGH"))
    model = fit([undeclared(record, prefix=f"question {number}: ") for number, record in history]).model
    unseen = simulated(2000, jurors, candidates="ABCDEFGH", seed=1)
    assert model.scale.candidates is None
    assert calibration_error(model, [undeclared(record, 4) for record in unseen]) < 0.04
    assert calibration_error(model, [undeclared(record, 2) for record in unseen]) < 0.05


def test_confidence_is_the_same_whether_or_not_a_few_labels_are_declared():
    jurors = [Juror(f"judge-{n}", accuracy) for n, accuracy in enumerate((0.8, 0.7, 0.6, 0.1))]
    history = simulated(200, jurors)
    models = fit(history).model, fit(map(undeclared, history)).model
    for record in simulated(20, jurors, seed=1):
        forms = record, undeclared(record)
        first, *others = (
            model.call(model.weights.standing(form.observation)).confidence for model in models for form in forms
        )
        assert others == pytest.approx([first] * 3)


@pytest.mark.parametrize(
    "history",
    [
        [election({"a": "A"}, "A")],
        [election({"a": "A", "b": "A"}, "B")] * 30,
        [election({"a": "A", "b": "A"}, "A")] * 30,
        [election({"a": "A"}, "A", candidates="A")] * 5,
        [election({f"one-off-{n}": "A"}, "AB"[n % 2]) for n in range(20)],
        [election({"a": "A", "b": "B"}, truth, candidates="AB") for truth in "AB" * 10],
        [replace(election({"a": "A"}, candidates="A"), truth=ELSEWHERE, open_ended=True)] * 5,
        [election({"a": "A", "b": None}, "A", candidates="ABCDEFG"[: 2 + n]) for n in range(6)],
    ],
    ids=["one", "always wrong", "always right", "one candidate", "one-offs", "split", "never given", "growing"],
)
def test_degenerate_histories_give_finite_figures(history):
    calibration = fit(history)
    json.dumps([calibration.to_data(), summarise(calibration)], allow_nan=False)
    standing = calibration.model.weights.standing(history[0].observation)
    assert all(math.isfinite(chance) for chance in calibration.model.scale.probabilities(standing))


@pytest.mark.parametrize("history", [[], [election({"a": "A"})], [election({"a": None}, "A")]])
def test_a_history_with_nothing_to_learn_from_is_refused(history):
    with pytest.raises(InvalidInput, match="needs outcomes"):
        fit(history)


def test_another_method_must_be_clearly_better_than_the_joint_fit():
    def chosen(extra, groups=None):
        credits = {"joint": [1] * 70 + [0] * 30, "equal": [1] * (70 + extra) + [0] * (30 - extra)}
        trials = {method: Trial(method, [], np.array(earned), {}) for method, earned in credits.items()}
        return choose(trials, Design(np.ones(100), groups)).method

    assert (chosen(3), chosen(12)) == ("joint", "equal")
    assert chosen(12, groups=np.arange(100) // 10) == "joint"


def test_the_shortcuts_for_a_long_history_reach_the_same_weights(monkeypatch):
    monkeypatch.setattr(design_matrix, "_ELECTIONS_A_MATRIX", 100)
    matrices = design_matrix.fold_of(record_of(simulated(600)), "ABCD")
    exact = joint.joint(matrices)
    monkeypatch.setattr(softmax, "_MOST_MERGED_ROWS", 1)
    monkeypatch.setattr(softmax, "_FEW_ROWS", 0)
    for voter, judge in joint.joint(matrices).judges.items():
        assert judge.weight == pytest.approx(exact.judges[voter].weight, abs=0.03)


def test_fitting_is_deterministic():
    assert fit(simulated(80)) == fit(iter(simulated(80)))


def test_a_calibration_survives_json_and_pickle():
    calibration = simulated_calibration()
    assert Calibration.from_data(json.loads(json.dumps(calibration.to_data()))) == calibration
    assert pickle.loads(pickle.dumps(calibration)) == calibration
    assert TypeAdapter(CalibrationSummary).validate_python(summarise(calibration))["version"] == 3


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match="format"):
        Calibration.from_data(simulated_calibration().to_data() | {"format": 4})


def test_a_refit_wins_once_the_best_judge_has_decayed():
    before = simulated(100, [Juror("a", 0.95), Juror("b", 0.6), Juror("c", 0.6)])
    after = simulated(300, [Juror("a", 0.3), Juror("b", 0.9), Juror("c", 0.6)], seed=1)
    comparison = compare_refit(fit(before), before, after)
    assert comparison["no_worse"]
    assert comparison["gain_interval"][0] > 0.3


def test_a_refit_on_spoilt_outcomes_loses():
    good, bad = [Juror("a", 0.9), Juror("b", 0.4)], [Juror("a", 0.3), Juror("b", 0.9)]
    comparison = compare_refit(fit(simulated(100, good)), simulated(400, bad), simulated(50, good, seed=1))
    assert not comparison["no_worse"]


def test_a_refit_with_no_new_outcomes_cannot_be_judged():
    comparison = compare_refit(simulated_calibration(), simulated(10), [])
    assert (comparison["no_worse"], comparison["refit_accuracy"]) == (False, None)


def test_a_refit_is_compared_by_the_method_that_would_become_active():
    history, fresh = (
        simulated(200, [Juror("a", 0.95), *(Juror(name, 0.4) for name in "bc")], seed=seed) for seed in (0, 1)
    )
    assert compare_refit(fit(history), history, fresh, "equal")["refit_accuracy"] == pytest.approx(
        plurality_accuracy(fresh)
    )
