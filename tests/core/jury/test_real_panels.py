"""Calibrated on the first half of real models' votes, and judged on the second."""

from functools import cache, partial
from statistics import fmean

import pytest

from jurybox.core.jury.stopping import ask_next, is_likely
from tests.core.jury.panels import accuracy, calibration_error, calls, fit, polled, recorded

read_once = cache(recorded)


@cache
def calibrated(folder, name, history=None):
    records = read_once(folder / "votes" / f"{name}.jsonl")
    half = len(records) // 2
    return fit(records[: history or half]), records[half:]


@pytest.mark.parametrize(
    ("name", "history", "least"),
    [
        ("mmlu_pro_9", None, 0.730),
        ("mmlu_pro_9", 300, 0.713),
        ("lsat_stated_11", None, 0.930),
        ("llmbar_6", None, 0.855),
        ("preferences_8", None, 0.740),
        ("crowd_rte", None, 0.920),
    ],
)
def test_the_jury_is_accurate(shared_data, name, history, least):
    assert accuracy(*calibrated(shared_data, name, history)) >= least


def test_confidence_is_calibrated(shared_data):
    calibration, unseen = calibrated(shared_data, "mmlu_pro_9", None)
    assert calibration_error(calibration.model, unseen) <= 0.025


def test_a_third_of_elections_are_decided_at_ten_percent_error(shared_data):
    calibration, unseen = calibrated(shared_data, "mmlu_pro_9", None)
    model, step = calibration.model_for(0.1)
    verdicts = [(model.call(model.weights.standing(record.observation)), record.truth) for record in unseen]
    wrong = [call.winner != truth for call, truth in verdicts if call.confidence >= step.threshold]
    assert len(wrong) >= 0.35 * len(unseen)
    assert fmean(wrong) <= 0.1


def test_a_third_of_the_calls_lose_little(shared_data):
    calibration, unseen = calibrated(shared_data, "mmlu_pro_9", None)
    voters, closes = list(calibration.model.weights.judges), partial(is_likely, calibration)
    early = [polled(record, ask_next(calibration, voters, record.topic), closes) for record in unseen]
    assert fmean(map(calls, early)) <= 3.5
    assert accuracy(calibration, early) >= 0.725
    assert calibration_error(calibration.model, early) <= 0.04
