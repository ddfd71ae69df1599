"""Shuffling the rows of a history changes no calibration."""

import json
from dataclasses import replace
from random import Random

import pytest

import jurybox
from jurybox.core.jury.fitting import fit as fitting
from jurybox.core.jury.jury_file import write_jury_file
from jurybox.core.stats.content_order import in_content_order
from tests.core.jury.panels import fit, simulated
from tests.core.jury.populations import grades, showing, verdicts
from tests.core.observations import random_observations, record_of


def partly_labelled(elections):
    return [each if at % 3 else replace(each, truth=None) for at, each in enumerate(elections)]


@pytest.mark.parametrize(
    "history",
    [
        verdicts(200),
        partly_labelled(verdicts(240, size=4)),
        simulated(150),
        grades(80),
        random_observations(60),
    ],
    ids=["alike rows", "groups", "topics", "grades", "every kind of vote"],
)
def test_any_order_of_the_rows_gives_the_same_file(history):
    files = {write_jury_file(fit(Random(seed).sample(history, len(history)))) for seed in range(3)}
    assert len(files) == 1


def test_the_items_that_are_ranked_do_not_depend_on_the_order_where_there_are_too_many(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_RANKED", 50)
    history = partly_labelled(verdicts(200))
    assert fit(history) == fit(history[::-1])


def test_selected_outcomes_do_not_change_the_order_of_fair_ones():
    record, fair = record_of(simulated(80)), range(1, 60, 2)

    def order(selected):
        known = in_content_order(showing(record, selected, fair).labelled()).elections
        return known.key[known.fair].tolist()

    assert order([0, 10, 64, 70]) == order([])


@pytest.mark.parametrize("population", [60, 100, 300])
def test_a_sample_has_the_order_of_a_file_with_the_same_labels(population):
    history = simulated(300)[:population]
    sampled = in_content_order(showing(record_of(history), [], range(50)).labelled()).elections
    from_file = in_content_order(record_of(history[:50])).elections
    assert sampled.weight == pytest.approx(from_file.weight * population / 50)
    assert sampled.key.tolist() == from_file.key.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["verdicts/nq301_3", "verdicts/hanna_pass_5", "votes/llmbar_6", "grades/hanna_5"])
def test_a_real_file_gives_one_jury_however_it_is_shuffled(shared_data, tmp_path, name):
    rows = [json.loads(line) for line in (shared_data / f"{name}.jsonl").read_text().splitlines()[:1000]]
    for seed in range(2):
        jurybox.Panel(Random(seed).sample(rows, len(rows))).fit().save(tmp_path / str(seed))
    assert (tmp_path / "0").read_bytes() == (tmp_path / "1").read_bytes()
