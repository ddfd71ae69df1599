"""Learning an order and stopping points from prices, and choosing among them."""

from functools import cache
from math import inf

import numpy as np
import pytest

from jurybox.core.jury import stopping
from jurybox.core.jury.pricing.replay import EQUAL_STAKES, Replay, Stakes, with_all_of
from jurybox.core.jury.pricing.schedule import best_within, closest_to_whole_jury, split_budget
from jurybox.core.jury.pricing.search import Brief, last_asked, learn_cascades
from jurybox.core.jury.simulation import JURORS
from tests.core.jury.panels import calls, decide, polled, simulated, simulated_calibration
from tests.core.observations import record_of

PRICES = {juror.name: 1 + 3**place / 10 for place, juror in enumerate(sorted(JURORS, key=lambda each: each.accuracy))}
UNSEEN = simulated(3000, seed=5)


@cache
def cascades():
    return learn_cascades(simulated_calibration().model, record_of(simulated(1500)), Brief.of(PRICES))


def replay_of(elections, stakes=EQUAL_STAKES):
    return Replay(simulated_calibration().model, with_all_of(record_of(elections), PRICES), list(PRICES), stakes)


@pytest.mark.slow
def test_unseen_elections_keep_the_budget_and_more_of_it_buys_more_accuracy():
    replay, accuracies = replay_of(UNSEEN), []
    for budget in (1.5, 3, 8):
        cascade = best_within(cascades(), PRICES, budget)
        last, stops = last_asked(replay, cascade)
        assert np.array(cascade.spent(PRICES))[last].mean() < 1.05 * budget
        accuracies.append(np.choose(last, [stop.credit for stop in stops]).mean())
    assert accuracies == sorted(set(accuracies))


@pytest.mark.slow
def test_with_no_budget_a_cascade_seldom_differs_from_the_whole_jury():
    cascade = closest_to_whole_jury(cascades())
    last, stops = last_asked(replay_of(UNSEEN), cascade)
    assert np.choose(last, [stop.is_upset for stop in stops]).mean() < 0.035
    assert cascade.cost(PRICES) < 0.7 * sum(PRICES.values())


@pytest.mark.slow
def test_a_poll_stops_where_the_replay_does():
    cascade = best_within(cascades(), PRICES, 3)
    least = {stop.heard: stop.least_margin for stop in cascade.stops}

    def closes(election):
        heard = sum(seat.state != "unheard" for seat in election.seats())
        return election.is_complete or stopping.lead(simulated_calibration(), election) >= least.get(heard, inf)

    last, _ = last_asked(replay_of(UNSEEN[:200]), cascade)
    assert [calls(polled(election, cascade.order, closes)) for election in UNSEEN[:200]] == list(last + 1)


@pytest.mark.slow
def test_under_stakes_a_replays_margin_is_minus_the_rules_least_expected_cost():
    costs, heard = {"A": 9.0, "B": 1.0, "C": 2.0, "D": 3.0}, list(PRICES)[:3]
    elections = [each for each in UNSEEN[:40] if all(seat.shares for seat in each.votes)]
    margins = replay_of(elections, Stakes(tuple(costs.items()))).stops(range(3))[-1].margin
    for election, margin in zip(elections, margins, strict=True):
        votes = {seat.voter: "ABCD"[seat.shares[0][0]] for seat in election.votes if seat.voter in heard}
        result = decide(simulated_calibration(), votes, topic=election.topic, error_costs=costs)
        assert margin == pytest.approx(-min(result["details"]["expected_costs"].values()))


@pytest.mark.parametrize(
    ("budget", "share", "left"),
    [(2, 0.002, 1.8 / 0.998), (80, 0.05, 75 / 0.95), (1, 0, 1), (100, 0.05, inf)],
)
def test_polls_that_run_in_full_take_at_most_a_tenth_of_a_budget(budget, share, left):
    assert split_budget(budget, 0.05, least=1, whole=100) == pytest.approx((share, left))


def test_nearly_proportional_prices_share_what_is_learned():
    assert Brief.of({"a": 1, "b": 4, "c": 0}) == Brief.of({"c": 0, "b": 0.004, "a": 0.00101})
    assert Brief.of({"a": 1, "b": 4}) != Brief.of({"a": 2, "b": 4})
