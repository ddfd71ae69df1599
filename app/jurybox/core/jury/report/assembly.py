"""Puts the report together."""

from collections.abc import Iterator

import numpy as np

from jurybox.core.drift import find_drift
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.report.agreement import BallotAgreement
from jurybox.core.jury.report.annotators import annotators_report
from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.jury.report.contribution import Contributions
from jurybox.core.jury.report.dawid_skene import InferredAccuracy, dawid_skene
from jurybox.core.jury.report.grades import GradeSheet, grades_report
from jurybox.core.jury.report.labels import LabelUses
from jurybox.core.jury.report.leanings import audit_leanings
from jurybox.core.jury.report.next_steps import next_steps
from jurybox.core.jury.report.pairs import MOST_PAIRED, JudgePairs
from jurybox.core.jury.report.shapes import EffectiveSize, Judge, Report, Track
from jurybox.core.jury.report.sittings import audit_sittings
from jurybox.core.jury.report.warnings import ReportWorkings, warnings
from jurybox.core.record.arrays import Floats
from jurybox.core.record.fairness import Basis
from jurybox.core.record.panel_record import ABSTAINED, FAILED, NO_CHOICE, PanelRecord
from jurybox.core.stats.credit import plurality_credits
from jurybox.core.stats.representative import measurable

MOST_LISTED_JUDGES = 5_000


def report(record: PanelRecord, calibrated_at: float | None = None, calibration: Calibration | None = None) -> Report:
    """Return everything that a record, which may be empty, shows about its panel. One record always gives one report.

    `calibration` is the active one, if there is one, and `calibrated_at` its time.
    """
    measured = measurable(record)
    ballots, sheet = Ballots(measured), GradeSheet(measured)
    fair, labels = ballots.record, LabelUses(ballots)
    agreement, credits, inferred = BallotAgreement(ballots), plurality_credits(fair), dawid_skene(ballots)
    sittings = audit_sittings(fair)
    leanings = audit_leanings(fair)
    tracks, unlisted = _tracks(ballots, agreement, credits, inferred)
    judges: list[Judge] = [
        {
            **track,
            **sittings[track["voter"]].figures(),
            **leanings[track["voter"]].figures(),
            "labels": labels.of_voter(at),
        }
        for at, track in tracks.items()
    ]
    unanimous = agreement.unanimous & ballots.is_scored
    accuracy = ballots.design[ballots.is_scored].rate(credits[ballots.is_scored])
    blunders = ballots.design[unanimous].rate(1 - credits[unanimous])
    pairs = JudgePairs(ballots)
    listed_pairs, more_pairs = pairs.listed()
    is_calibrated = calibration is not None or calibrated_at is not None
    drift = find_drift(record, calibrated_at)
    whole: Report = {
        "simulated": bool(record.elections.simulated.any()),
        "elections": len(record),
        "labelled": int(record.has_outcome.sum()),
        "fair": int(record.elections.fair.sum()),
        "unexplained": int(np.count_nonzero(record.elections.basis == Basis.UNKNOWN)),
        "label_shares": labels.shares,
        "commonest_label_accuracy": labels.commonest_accuracy(),
        "agreement": agreement.overall(),
        "alpha": agreement.alpha(),
        **pairs.effective_size(),
        "plurality_accuracy": accuracy.mean,
        "plurality_accuracy_interval": accuracy.interval,
        "dawid_skene_accuracy": inferred.accuracy,
        "unanimous": int(unanimous.sum()),
        "wrong_when_unanimous": blunders.mean,
        "wrong_when_unanimous_interval": blunders.interval,
        "warnings": [],
        "next_steps": list(next_steps(record, drift, calibration, is_calibrated=is_calibrated)),
        "judges": judges,
        "pairs": listed_pairs,
        "grades": grades_report(sheet, MOST_LISTED_JUDGES),
        "annotators": annotators_report(record),
        "drift": drift,
    }
    workings = ReportWorkings(whole, ballots, sheet, credits, agreement.unanimous, leanings, calibration)
    whole["warnings"] += warnings(workings)
    whole["warnings"] += _omissions(unlisted, pairs.omitted, more_pairs)
    return whole


def effective_size(record: PanelRecord) -> EffectiveSize:
    """Return how many independent voters the judges are worth, without working out the rest of the report."""
    return JudgePairs(Ballots(measurable(record))).effective_size()


def _tracks(
    ballots: Ballots, agreement: BallotAgreement, plurality: Floats, inferred: InferredAccuracy
) -> tuple[dict[int, Track], int]:
    """Return the track records of the busiest named voters, in order of name, and how many more voters there are."""
    record, choice = ballots.record, ballots.record.seats.choice
    counted, failed, abstained = map(record.per_voter, (choice >= NO_CHOICE, choice == FAILED, choice == ABSTAINED))
    contributions = Contributions(ballots, plurality)
    seated = np.flatnonzero((counted + failed + abstained)[1:]) + 1  # The first voter is the anonymous one.
    tracks = {}
    for at in np.sort(seated[np.argsort(-counted[seated], kind="stable")[:MOST_LISTED_JUDGES]]).tolist():
        seats = ballots.labelled_seats[at]
        accuracy = ballots.design[record.seat_election[seats]].rate(ballots.credit[seats])
        contribution = contributions.of(seats)
        tracks[at] = Track(
            voter=record.names.voters[at],
            ballots=int(counted[at]),
            failed=int(failed[at]),
            abstained=int(abstained[at]),
            labelled=len(seats),
            accuracy=accuracy.mean,
            accuracy_interval=accuracy.interval,
            agreement=agreement.of_voter(at),
            estimated_accuracy=inferred.by_voter[at],
            contribution=contribution.mean,
            contribution_interval=contribution.interval,
        )
    return tracks, len(seated) - len(tracks)


def _omissions(judges: int, unpaired: int, pairs: int) -> Iterator[str]:
    """Yield a note for each thing that a large panel's report leaves out: judges, judges' pairings, and pairs."""
    if judges:
        yield f"The {judges:,} judges with the fewest ballots are counted, but not listed."
    if unpaired:
        yield f"Pairs and the error correlation cover the {MOST_PAIRED} busiest judges; {unpaired:,} are left out."
    if pairs:
        yield f"The {pairs:,} pairs that met least often are counted, but not listed."
