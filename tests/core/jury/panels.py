"""Histories and elections for the tests of the statistics."""

from dataclasses import replace
from functools import cache

import numpy as np

from jurybox.core.jury import plan as planning
from jurybox.core.jury import report as reporting
from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.certificate import Certificate, Step
from jurybox.core.jury.confidence import ConfidenceCurves, Curve
from jurybox.core.jury.fitting import fit as fitting
from jurybox.core.jury.fitting import refit
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.simulation import JURORS, simulate
from jurybox.core.jury.weighted_vote import JudgeWeight
from jurybox.core.jury.weights import Weights
from jurybox.core.record.cases import read_cases
from jurybox.core.record.observation import ObservedSeat
from jurybox.core.stats.credit import plurality_credits, tiers
from jurybox.core.voting import count, read_contest
from tests.core.observations import Election, election_of, record_of


def fit(observations):
    return fitting.fit(record_of(observations))


def plan(observations, costs=None):
    return planning.plan_subsets(record_of(observations), costs)


def whole_plan(observations, costs=None):
    return planning.plan(record_of(observations), costs)


def report(observations):
    return reporting.report(record_of(observations))


def effective_size(observations):
    return reporting.effective_size(record_of(observations))


def compare_refit(active, seen, fresh, method="joint"):
    return refit.compare_refit(
        active,
        replace(active, model=replace(active.model, method=method)),
        record_of([*fresh, *seen]),
        np.arange(len(fresh)),
    )


def leaders(scores):
    return sorted(tiers(scores)[0])


def share_of(vote, candidate):
    return dict(vote.shares).get(candidate, 0.0)


def plurality_accuracy(observations):
    return plurality_credits(record_of(observations)).mean()


def election(votes, truth=None, *, candidates="ABCD", topic=None):
    """A record from each voter's letter; None is a failed seat, and "?" an unheard one."""
    seats = tuple(
        ObservedSeat(voter, "failed" if choice is None else "unheard")
        if choice in (None, "?")
        else ObservedSeat(voter, shares=((candidates.index(choice), 1.0),))
        for voter, choice in votes.items()
    )
    return Election(tuple(candidates), seats, None if truth is None else candidates.index(truth), topic)


def simulated(elections, jurors=JURORS, **settings):
    rows = simulate(elections, jurors, **settings)
    return [election(row["votes"], row["gold"], candidates=row["candidates"], topic=row["topic"]) for row in rows]


def recorded(path):
    return [election_of(case.contest, case.truth) for case in read_cases(path.read_bytes())]


@cache
def simulated_calibration():
    return fit(simulated(1500)).numbered(3)


def by_hand(judges, *, safe_lead=0.5, threshold=0.8, correctors=()):
    """A calibration whose probabilities are the softmax of the scores, and which certifies 10% error."""
    scale = ConfidenceCurves((Curve(slope=1, anchor=0, bend=0, elsewhere=0),) * 2)
    seated = {
        voter: JudgeWeight(weight, solo=1.0 if voter in correctors else weight) for voter, weight in judges.items()
    }
    model = ChoiceModel("joint", Weights(seated, sum(map(abs, judges.values()))), scale, safe_lead)
    return Calibration(1000, model, model, Certificate(500, (Step(threshold, 200, 10, 0.09),)), None, version=1)


def decide(calibration, votes, *, candidates="ABCD", unheard=0, topic=None, **options):
    """The result of rule `jury`. A vote is a choice, or a whole ballot."""
    ballots = [{"voter": voter} | (vote if type(vote) is dict else {"choice": vote}) for voter, vote in votes.items()]
    profile = {"ballots": ballots} | ({"candidates": list(candidates)} if candidates else {})
    request = {"rule": "jury", "profile": profile, "options": options, "topic": topic}
    if unheard:
        request["electorate"] = [*votes, *unheard]
    return count(read_contest(request, unheard=unheard), calibration=calibration)


def accuracy(calibration, records):
    return jury_credits(calibration.model.weights, record_of(records)).mean()


def polled(record, order, closes):
    """The record as it stands when a poll that asks in this order closes."""
    by_voter = {vote.voter: vote for vote in record.votes}
    votes = [ObservedSeat(voter, "unheard") for voter in order]
    for position, voter in enumerate(order):
        votes[position] = by_voter[voter]
        if closes((so_far := replace(record, votes=tuple(votes))).observation):
            return so_far
    raise AssertionError("A full poll must close.")


def calls(record):
    return sum(vote.state != "unheard" for vote in record.votes)


def calibration_error(model, records):
    """Expected calibration error, in ten bins of equal count."""
    standings = [model.weights.standing(record.observation) for record in records]
    confidences = [max(model.scale.probabilities(standing)) for standing in standings]
    pairs = sorted(
        zip(confidences, jury_credits(model.weights, record_of(records)), strict=True), key=lambda pair: pair[0]
    )
    bins = [pairs[part * len(pairs) // 10 : (part + 1) * len(pairs) // 10] for part in range(10)]
    return sum(abs(sum(stated - right for stated, right in part)) for part in bins) / len(pairs)
