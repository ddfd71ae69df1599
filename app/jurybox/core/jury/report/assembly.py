"""Putting the report together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from jurybox.core.jury.records import Observation
from jurybox.core.jury.report.agreement import Agreement
from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.jury.report.contribution import Plurality
from jurybox.core.jury.report.dawid_skene import Estimate, dawid_skene
from jurybox.core.jury.report.leanings import audit_leanings
from jurybox.core.jury.report.pairs import MOST_PAIRED, Pairs
from jurybox.core.jury.report.shapes import EffectiveSize, Judge, Report, Track
from jurybox.core.jury.report.sittings import SittingsAudit
from jurybox.core.jury.report.tallies import Difference, Rate
from jurybox.core.jury.report.warnings import Evidence, warnings

MOST_LISTED_JUDGES = 5_000


def report(history: Iterable[Observation]) -> Report:
    """Everything that a history, which may be empty, shows about its panel. The same history gives the same report."""
    ballots = Ballots(list(history))
    agreement, pairs, plurality = Agreement(ballots), Pairs(ballots), Plurality(ballots.history)
    estimate = dawid_skene(ballots)
    sittings, leanings = _audit_sittings(ballots.history), audit_leanings(ballots.history)
    judges: list[Judge] = [
        {**track, **sittings[track["voter"]].figures(), **leanings[track["voter"]].figures()}
        for track in _tracks(ballots, agreement, plurality, estimate)
    ]
    credits, unanimous = np.array(plurality.credits), agreement.unanimous()
    accuracy = Rate(float(credits.sum()), int(ballots.has_outcome.sum()))
    tested = unanimous & ballots.has_outcome
    blunders = Rate(float((1 - credits[tested]).sum()), int(tested.sum()))
    listed_pairs, more_pairs = pairs.listed()
    whole: Report = {
        "elections": len(ballots.history),
        "labelled": accuracy.trials,
        "agreement": agreement.overall(),
        "alpha": agreement.alpha(),
        **pairs.effective_size(),
        "plurality_accuracy": accuracy.mean,
        "plurality_accuracy_interval": accuracy.interval,
        "dawid_skene_accuracy": estimate.accuracy,
        "unanimous": blunders.trials,
        "wrong_when_unanimous": blunders.mean,
        "wrong_when_unanimous_interval": blunders.interval,
        "warnings": [],
        "judges": judges,
        "pairs": listed_pairs,
    }
    whole["warnings"] += warnings(Evidence(whole, ballots, credits, unanimous, leanings))
    whole["warnings"] += _omissions(len(ballots.voters) - len(judges), pairs.omitted, more_pairs)
    return whole


def effective_size(history: Iterable[Observation]) -> EffectiveSize:
    """That part of the report alone."""
    return Pairs(Ballots(list(history))).effective_size()


def _tracks(ballots: Ballots, agreement: Agreement, plurality: Plurality, estimate: Estimate) -> Iterator[Track]:
    """Those of the busiest voters, by name."""
    voters, seats, agreements = ballots.voters, ballots.seats, agreement.by_voter()
    right, labelled = ballots.per_voter(ballots.credit), ballots.per_voter(ballots.is_labelled)
    busiest = sorted(range(len(voters)), key=lambda at: -seats[voters[at], "counted"])[:MOST_LISTED_JUDGES]
    for at in sorted(busiest):
        voter, accuracy = voters[at], Rate(float(right[at]), int(labelled[at]))
        contribution = plurality.contribution(voter) if accuracy.trials else Difference()
        yield Track(
            voter=voter,
            ballots=seats[voter, "counted"],
            failed=seats[voter, "failed"],
            abstained=seats[voter, "abstained"],
            labelled=accuracy.trials,
            accuracy=accuracy.mean,
            accuracy_interval=accuracy.interval,
            agreement=agreements[at],
            estimated_accuracy=estimate.by_voter[at],
            contribution=contribution.mean,
            contribution_interval=contribution.interval,
        )


def _audit_sittings(history: Sequence[Observation]) -> defaultdict[str, SittingsAudit]:
    audits: defaultdict[str, SittingsAudit] = defaultdict(SittingsAudit)
    for record in history:
        for vote in record.votes:
            if vote.sittings:
                audits[vote.voter].add(vote.sittings, record.truth)
    return audits


def _omissions(judges: int, unpaired: int, pairs: int) -> Iterator[str]:
    if judges:
        yield f"The {judges:,} judges with the fewest ballots are counted, but not listed."
    if unpaired:
        yield f"Pairs and the error correlation cover the {MOST_PAIRED} busiest judges; {unpaired:,} are left out."
    if pairs:
        yield f"The {pairs:,} pairs that met least often are counted, but not listed."
