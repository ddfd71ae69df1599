from dataclasses import replace

import numpy as np
import pytest

from jurybox.core.record import blocks, building
from jurybox.core.record.observation import decode_observation, encode_observation
from tests.core.observations import random_observations, record_of
from tests.core.record.reading_back import elections_in

OBSERVATIONS = random_observations(300)


@pytest.mark.parametrize("count", [0, 1, 300])
def test_columns_lose_nothing_whatever_the_pages(count, monkeypatch):
    monkeypatch.setattr(building, "_PAGE", 7)
    assert list(elections_in(record_of(OBSERVATIONS[:count]))) == OBSERVATIONS[:count]


def test_what_is_stored_reads_back():
    observations = [each.observation for each in OBSERVATIONS]
    assert [decode_observation(encode_observation(each)) for each in observations] == observations


def test_an_observation_gives_back_its_seats():
    assert [tuple(each.observation.seats()) for each in OBSERVATIONS] == [each.votes for each in OBSERVATIONS]


def test_taking_elections_keeps_their_side_tables():
    wanted = np.random.default_rng(0).integers(300, size=200)
    assert list(elections_in(record_of(OBSERVATIONS).take(wanted))) == [OBSERVATIONS[at] for at in wanted]


def test_seats_can_be_left_out():
    record = record_of(OBSERVATIONS)
    without = record.with_seats(record.seats.voter != record.names.voters.index("a"))
    assert list(elections_in(without)) == [
        replace(each, votes=tuple(vote for vote in each.votes if vote.voter != "a")) for each in OBSERVATIONS
    ]


@pytest.mark.parametrize("topic", ["law", "unheard of"])
def test_a_topic_is_filtered(topic):
    expected = [each for each in OBSERVATIONS if each.topic == topic]
    assert list(elections_in(record_of(OBSERVATIONS).filtered(topic))) == expected


def test_blocks_hold_each_election_with_a_choice_once(monkeypatch):
    monkeypatch.setattr(blocks, "_CELLS", 30)
    found = np.concatenate([block.elections for block in blocks.blocks(record_of(OBSERVATIONS))])
    assert sorted(found) == [at for at, each in enumerate(OBSERVATIONS) if any(vote.shares for vote in each.votes)]
