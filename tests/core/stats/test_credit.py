from collections import Counter

import pytest

from jurybox.core.stats.best_judge import best_judge, credits_alone
from jurybox.core.stats.credit import plurality_credits, seat_credits
from tests.core.jury.panels import election, share_of
from tests.core.observations import random_observations, record_of

OBSERVATIONS = random_observations(400)


def test_plurality_earns_its_share_of_a_tie():
    def by_hand(observation):
        totals = sum((Counter(dict(vote.shares)) for vote in observation.votes), Counter())
        winners = [candidate for candidate, total in totals.items() if total == max(totals.values())]
        return 1 / len(winners) if observation.truth in winners else 0

    assert plurality_credits(record_of(OBSERVATIONS)) == pytest.approx(list(map(by_hand, OBSERVATIONS)))


def test_a_seat_earns_what_it_gave_the_truth():
    expected = [share_of(vote, each.truth) for each in OBSERVATIONS for vote in each.votes]
    assert seat_credits(record_of(OBSERVATIONS)) == pytest.approx(expected)


def test_the_best_judge_has_a_name_and_earns_nothing_where_it_is_absent():
    assert (best_judge({"": 9, "b": 2, "a": 2, "c": 1}), best_judge({"": 9})) == ("a", None)
    record = record_of([election({"a": "A"}, "A"), election({"a": None, "b": "A"}, "A")])
    assert credits_alone(record, "a").tolist() == [1, 0]
