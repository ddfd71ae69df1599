"""A poll stops where the replay that taught it did, however differently its history was framed."""

from dataclasses import replace
from functools import cache
from statistics import fmean
from unittest.mock import patch

import pytest

from jurybox.core.jury.leans import Leans
from jurybox.core.jury.pricing.schedule import Schedule, best_within
from jurybox.core.jury.pricing.search import Cascade, learn_cascades
from jurybox.core.jury.simulation import Juror, simulate
from jurybox.core.voting import read_contest
from jurybox.features.polls.closing import reason_to_close
from jurybox.features.polls.scheduling import Asking, brief_for, make_schedule
from tests.core.jury.panels import election, fit
from tests.core.observations import record_of

JURORS = Juror("dear", 0.9), Juror("cheap", 0.85), Juror("plain", 0.8), Juror("weak", 0.7)
PRICES = {"dear": 20, "cheap": 1, "plain": 2, "weak": 3}
LABELS = ["approve", "reject"]
ROWS = list(simulate(300, JURORS, candidates=LABELS))
HISTORY = [election(row["votes"], row["gold"], candidates=LABELS, topic=row["topic"]) for row in ROWS]
ASKING = Asking("when_likely", 0, PRICES, budget=4)


@cache
def calibration():
    """Return a calibration with weights for each topic, base rates, and terms for one system."""
    fitted = fit(HISTORY)
    assert "law" in fitted.model.weights.topics
    leans = Leans(tuple(LABELS), (0.3, -0.3), {}, systems={"new": (-0.5, 0.5)})
    return replace(fitted, model=replace(fitted.model, weights=replace(fitted.model.weights, leans=leans)))


def contest_of(votes, candidates, **fields):
    names = dict(zip(LABELS, candidates or LABELS, strict=True))
    ballots = [{"voter": voter, "choice": names[vote]} for voter, vote in votes.items()]
    profile = {"ballots": ballots} | ({"candidates": candidates} if candidates else {})
    request = {"rule": "jury", "electorate": list(PRICES), "profile": profile} | fields
    return read_contest(request, unheard=[voter for voter in PRICES if voter not in votes])


@pytest.mark.slow
@pytest.mark.parametrize("budget", [4, 25])
@pytest.mark.parametrize("has_topics", [False, True])
@pytest.mark.parametrize(
    "framing",
    [
        {"candidates": LABELS},
        {"candidates": LABELS, "system": "New"},
        {"candidates": LABELS, "system": "New", "options": {"error_costs": {"approve": 5, "reject": 1}}},
        {"candidates": None},
        {"candidates": ["left", "right"]},
        {"candidates": ["A", "B"], "candidate_info": {"A": {"label": "approve"}, "B": {"label": "reject"}}},
    ],
)
def test_polls_on_the_historys_votes_cost_what_the_replay_did(framing, has_topics, budget):
    asking = ASKING._replace(budget=budget)
    opened = contest_of({}, topic="law" if has_topics else None, **framing)
    cascades = learn_cascades(calibration().model, record_of(HISTORY), brief_for(opened, calibration(), asking))
    schedule = make_schedule(opened, calibration(), asking, cascades)

    @cache
    def cost(topic, *votes):
        heard = 0
        while True:
            heard += schedule.batch_size(heard)
            so_far = contest_of(dict(zip(schedule.order, votes[:heard], strict=False)), topic=topic, **framing)
            if reason_to_close(so_far, "when_likely", calibration(), schedule):
                return sum(map(PRICES.get, schedule.order[:heard]))

    spent = fmean(cost(row["topic"] if has_topics else None, *map(row["votes"].get, schedule.order)) for row in ROWS)
    # A generous budget stops mostly where the winner is settled, which does depend on the system.
    tolerance = 0.1 if "system" in framing and budget > 4 else None
    assert spent == pytest.approx(best_within(cascades, PRICES, budget).cost(PRICES), rel=tolerance)
    assert spent <= budget


def test_polls_on_every_system_and_on_every_known_topic_share_one_replay():
    one, *_, other = calibration().model.weights.topics
    first, second = contest_of({}, LABELS, topic=one), contest_of({}, LABELS, topic=other, system="new")
    assert brief_for(first, calibration(), ASKING) == brief_for(second, calibration(), ASKING)


def test_polls_on_topics_that_the_calibration_does_not_know_share_one_replay():
    plain, other = contest_of({}, LABELS), contest_of({}, LABELS, topic="cookery")
    assert brief_for(plain, calibration(), ASKING) == brief_for(other, calibration(), ASKING)


def test_audits_do_not_push_every_poll_down_to_a_far_cheaper_way_of_asking():
    def cascade(order, regret):
        return Cascade(order, (), (0.0,) * (len(order) - 1) + (1.0,), regret, regret, 300)

    cascades = [cascade(("cheap",), 0.1), cascade(("cheap", "plain", "weak"), 0.01)]
    opened, lots = contest_of({}, LABELS), [(at + 0.5) / 400 for at in range(400)]

    def spent(audit_share):
        """Return what the polls of all the lots spend on a budget of 6, which is just what the better way costs."""
        asking = Asking("when_likely", audit_share, PRICES, budget=6)
        with patch.object(Schedule, "of", lambda cascade, _, share: (cascade.cost(PRICES), share)):
            drawn = [make_schedule(opened, calibration(), asking, cascades, lot) for lot in lots]
        return [sum(PRICES.values()) if lot < share else cost for lot, (cost, share) in zip(lots, drawn, strict=True)]

    assert set(spent(0)) == {6}
    assert fmean(spent(0.05)) == pytest.approx(6, abs=0.05)
    assert spent(0.05).count(6) > 0.85 * len(lots)
