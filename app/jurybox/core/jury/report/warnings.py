"""Writes the report's warnings, which say in plain words what a reader should act on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import log1p

import numpy as np

from jurybox.core.drift import describe
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.report import grade_warnings
from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.jury.report.grades import GradeSheet
from jurybox.core.jury.report.leanings import Leaning, LeaningsAudit
from jurybox.core.jury.report.pairs import independent_judges
from jurybox.core.jury.report.shapes import Judge, Report
from jurybox.core.record.arrays import Flags, Floats
from jurybox.core.record.fairness import Basis
from jurybox.core.stats.chance import is_free_text
from jurybox.core.stats.fairness_notes import fairness_notes
from jurybox.core.stats.intervals import Interval, Rate
from jurybox.core.stats.representative import is_presumed, is_unlike_the_rest

_MOST_OF_A_KIND = 10
_FEWEST_TO_JUDGE = 10
_ENOUGH_OUTCOMES = 100
_NEAR_CHANCE = 0.1
_DUPLICATE = 0.9
_ERRING_TOGETHER = 0.8
_NOTABLE_BIAS = 0.05
_NOTABLE_RATE = 0.1
_DOMINANT_LABEL = 0.9
_NOTABLE_LEAN = 0.2


@dataclass(frozen=True, slots=True)
class ReportWorkings:
    """A report's figures, and the working behind them."""

    report: Report
    ballots: Ballots
    sheet: GradeSheet
    plurality_credits: Floats
    unanimous: Flags
    leanings: Mapping[str, LeaningsAudit]
    calibration: Calibration | None

    @property
    def measured(self) -> int:
        """Return the number of outcomes on which the accuracies rest."""
        return int(self.sheet.record.elections.fair.sum())


def warnings(workings: ReportWorkings) -> list[str]:
    """Return the report's warnings: those about the panel, then those about its judges.

    A crowd could earn thousands, so each kind is cut short.
    """
    kinds = (
        _simulated,
        _drifted,
        _unreadable,
        _scores_as_choices,
        _too_few_outcomes,
        _outcomes_left_out,
        _accuracies_of_unfair_outcomes,
        _dominant_label,
        _no_better_than_a_constant,
        _no_better_than_its_best,
        _seldom_together,
        _at_chance,
        _leaning_to_a_label,
        _mixed_scales,
        _harsh_or_lenient,
        _uninformative,
        _near_duplicates,
        _failing,
        _swayed_by_order,
        _cyclic,
        _swayed_by_length,
        _favouring_itself,
    )
    said = []
    for kind in kinds:
        sentences = list(kind(workings))
        said += sentences[:_MOST_OF_A_KIND]
        if len(sentences) > _MOST_OF_A_KIND:
            said[-1] += f" The same goes for {len(sentences) - _MOST_OF_A_KIND:,} more."
    return said


def _simulated(workings: ReportWorkings) -> Iterator[str]:
    """Warn where some of the elections are simulated."""
    record = workings.ballots.record
    if count := int(record.elections.simulated.sum()):
        yield f"{count:,} of these {len(record):,} elections are simulated, and say nothing of any real judge."


def _drifted(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge whose votes have changed over time."""
    return map(describe, workings.report["drift"])


def _unreadable(workings: ReportWorkings) -> Iterator[str]:
    """Warn where agreement and accuracy leave out elections whose ballots do not read as one choice."""
    if count := int((workings.ballots.is_unreadable & ~workings.sheet.is_graded).sum()):
        yield (
            f"Agreement and accuracy leave out {count:,} of the {workings.report['elections']:,} elections, whose "
            "ballots do not read as one choice: estimates, approvals, judgements, or comparisons among three or more."
        )


def _scores_as_choices(workings: ReportWorkings) -> Iterator[str]:
    """Warn where score ballots were read as choices of the highest-scored candidate."""
    if count := int(workings.ballots.record.elections.has_scores.sum()):
        yield (
            f"In {count:,} of the {workings.report['elections']:,} elections, scores were read as choices of the "
            "highest-scored candidate, so a harsh and a lenient judge look alike. For grades, hold one election for "
            "each `criterion`, with a `scale` and `estimate` ballots."
        )


def _too_few_outcomes(workings: ReportWorkings) -> Iterator[str]:
    """Warn where there are no fair outcomes, or too few to tell judges apart."""
    fair = workings.measured
    kind = "outcomes" if fair == workings.report["labelled"] else "fair outcomes"
    if not fair:
        yield (
            f"There are no {kind}, so no accuracy is measured. High agreement does not show that the "
            "judges are right, since they can make the same mistakes."
        )
    elif fair < _ENOUGH_OUTCOMES:
        yield (
            f"There are too few {kind} ({fair}) to tell which judges are better. Comparing judges takes "
            f"at least {_ENOUGH_OUTCOMES}."
        )


def _outcomes_left_out(workings: ReportWorkings) -> Iterator[str]:
    """Warn where the figures leave out outcomes that are not fair."""
    return fairness_notes(workings.sheet.record)


def _accuracies_of_unfair_outcomes(workings: ReportWorkings) -> Iterator[str]:
    """Warn where accuracies are only of the labelled items, or are withheld since those are not typical."""
    record = workings.sheet.record
    if is_presumed(record):
        yield f"The judges are measured on {workings.measured:,} labelled items. They may do worse on the others."
    elif is_unlike_the_rest(record, record.elections.basis == Basis.UNKNOWN):
        yield (
            "Nobody has said how some labelled items were chosen, and their votes are clearly unlike the "
            "rest. So no accuracy is measured on them."
        )
    if examples := np.count_nonzero(record.elections.basis == Basis.OUTCOME):
        yield f"Accuracies and certificates leave out the {examples:,} examples that were chosen by outcome."


def _dominant_label(workings: ReportWorkings) -> Iterator[str]:
    """Warn where one label has nearly all the votes, so that agreement is high by chance."""
    for label, share in (workings.report["label_shares"] or {}).items():
        if (share["votes"] or 0) >= _DOMINANT_LABEL and workings.report["agreement"] is not None:
            yield (
                f"{share['votes']:.0%} of the votes are for {label!r}, and any other label is rare. So agreement is "
                "high by chance alone, and a few dissents can take alpha and kappa to 0."
            )


def _no_better_than_a_constant(workings: ReportWorkings) -> Iterator[str]:
    """Warn where plurality is no more accurate than always giving the commonest label."""
    report = workings.report
    constant, plurality = report["commonest_label_accuracy"], report["plurality_accuracy"]
    if (
        constant is not None
        and plurality is not None
        and plurality <= constant
        and workings.measured >= _FEWEST_TO_JUDGE
    ):
        label = next(name for name, share in (report["label_shares"] or {}).items() if share["outcomes"] == constant)
        yield (
            f"The judges' plurality adds nothing to the commonest label: it is right {plurality:.1%} of "
            f"the time, and always answering {label!r} is right {constant:.1%} of the time."
        )


def _no_better_than_its_best(workings: ReportWorkings) -> Iterator[str]:
    """Warn where plurality is no more accurate than the best regular judge, on that judge's elections."""
    report, ballots = workings.report, workings.ballots
    fewest = max(_FEWEST_TO_JUDGE, workings.measured / 2)
    regulars = [judge for judge in report["judges"] if judge["labelled"] >= fewest]
    if not regulars or report["agreement"] is None:
        return
    best = max(regulars, key=lambda judge: judge["accuracy"] or 0)
    record = ballots.record
    its_elections = record.seat_election[ballots.labelled_seats[record.names.voters.index(best["voter"])]]
    together = ballots.design[its_elections].mean(workings.plurality_credits[its_elections]) or 0
    if together <= (best["accuracy"] or 0) + 1e-9:
        yield (
            f"The best judge matches or beats a plain vote. On the same elections, {best['voter']} alone is right "
            f"{best['accuracy']:.1%} of the time, and a plain vote {together:.1%}. "
            f"{_advice_on_weights(workings.calibration)}"
        )


def _advice_on_weights(calibration: Calibration | None) -> str:
    """Return what to do about a plurality that is no better than one judge, as far as the calibration bears it out."""
    if calibration is None or calibration.held_out is None:
        return "Fit a jury to see whether giving the better judges more weight helps."
    low, high = calibration.held_out.gain_over_plurality
    if low > 0:
        gain = f"{100 * low:.1f} to {100 * high:.1f} percentage points"
        return (
            f"In place of the plain vote, use the rule `jury`, which weighs the judges. It beats that vote by {gain}."
        )
    return "Weighing the judges has not clearly helped either."


def _seldom_together(workings: ReportWorkings) -> Iterator[str]:
    """Warn where a typical election hears at most half of the judges, so that the effective size overstates it."""
    ballots, correlation = workings.ballots, workings.report["error_correlation"]
    if correlation is None:
        return
    turnout = ballots.record.turnout
    judges = sum(judge > 0 for judge in ballots.record.per_voter(ballots.is_labelled)[1:].tolist())
    seated = round(float(np.median(turnout[ballots.is_scored & (turnout > 0)])))
    if 2 * seated <= judges and (size := independent_judges(seated, correlation)):
        yield (
            f"The effective size is that of all {judges:,} judges together, but a typical election hears "
            f"{seated:,} of them, who are worth {size:.1f} independent voters."
        )


def _at_chance(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge that is not clearly more accurate than guessing.

    Where the candidates are whatever the voters said, a guess is among the panel's few labels, or else hopeless.
    """
    ballots, record = workings.ballots, workings.ballots.record
    if_open = 0.0 if ballots.classes is None else 1 / len(ballots.classes)
    guess = np.where(is_free_text(record), if_open, 1 / np.maximum(record.elections.candidates, 1))
    by_voter = [guess[record.seat_election[seats]].sum() for seats in ballots.labelled_seats]
    guessed = dict(zip(record.names.voters, by_voter, strict=True))
    for judge in sorted(workings.report["judges"], key=lambda judge: -judge["labelled"]):
        accuracy, interval = judge["accuracy"], judge["accuracy_interval"]
        if accuracy is None or interval is None or judge["labelled"] < _FEWEST_TO_JUDGE:
            continue
        chance = guessed[judge["voter"]] / judge["labelled"]
        if chance < 1 and interval[0] <= chance and accuracy < chance + _NEAR_CHANCE:
            only_leans = _overused_label(workings.report, judge) and _tells_labels_apart(judge)
            advice = (
                "It gives one label too often, which rule jury corrects."
                if only_leans
                else "Check its prompt, or drop it."
            )
            standing = "below chance" if interval[1] < chance else "not clearly better than chance"
            yield (
                f"{judge['voter']} is {standing}: right on {accuracy:.0%} of {judge['labelled']:,} ballots, where "
                f"guessing earns {chance:.0%}. {advice}"
            )


def _leaning_to_a_label(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge that gives some label far more often than the outcomes do."""
    for judge in workings.report["judges"]:
        if lean := _overused_label(workings.report, judge):
            label, given, deserved = lean
            yield (
                f"{judge['voter']} gives {label!r} too often. It votes {label!r} on {given:.0%} of the items, but that "
                f"is the right answer to only {deserved:.0%}."
            )


def _overused_label(report: Report, judge: Judge) -> tuple[str, float, float] | None:
    """Return a label that a judge gives far too often, with its shares of the judge's votes and of the outcomes, or
    None.
    """
    if not (shares := report["label_shares"]) or not judge["labels"] or judge["labelled"] < _ENOUGH_OUTCOMES / 2:
        return None
    leans = [(label, use["rate"] or 0, shares[label]["outcomes"] or 0) for label, use in judge["labels"].items()]
    label, given, deserved = max(leans, key=lambda lean: lean[1] - lean[2])
    return (label, given, deserved) if given - deserved >= _NOTABLE_LEAN else None


def _tells_labels_apart(judge: Judge) -> bool:
    """Tell whether a judge would beat chance if all labels were equally common."""
    recalls = [use["recall"] for use in (judge["labels"] or {}).values() if use["recall"] is not None]
    return sum(recalls) > 1 + _NEAR_CHANCE


def _mixed_scales(workings: ReportWorkings) -> Iterator[str]:
    """Warn where the grades are on several scales."""
    if workings.report["grades"]:
        yield from grade_warnings.mixed_scales(workings.sheet)


def _harsh_or_lenient(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge that grades clearly too low or too high."""
    if grades := workings.report["grades"]:
        yield from grade_warnings.harsh_or_lenient(workings.sheet, grades)


def _uninformative(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge whose grades say little about the items."""
    if grades := workings.report["grades"]:
        yield from grade_warnings.uninformative(workings.sheet, grades)


def _near_duplicates(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each pair of judges that nearly always agree, and err together.

    Two good judges agree as well, but they do not make the same mistakes. Of scores, too little is kept to tell.
    """
    if 2 * workings.ballots.record.elections.has_scores.sum() > workings.report["elections"]:
        return
    pairs = workings.report["pairs"]
    # Among the thousands of pairs in a crowd, some agree twenty times running by chance.
    fewest = _FEWEST_TO_JUDGE * max(2, log1p(len(pairs)))
    for pair in sorted(pairs, key=lambda pair: -pair["elections"]):
        correlation = pair["error_correlation"]
        is_alike = pair["elections"] >= fewest and (pair["kappa"] or 0) >= _DUPLICATE
        if is_alike and (correlation is None or correlation >= _ERRING_TOGETHER):
            yield (
                f"{pair['a']} and {pair['b']} are near-duplicates: they agree in {pair['agreement']:.0%} of "
                f"{pair['elections']:,} elections. Under plurality, one opinion gets two votes."
            )


def _failing(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge that clearly fails in over a tenth of its seats."""
    for judge in workings.report["judges"]:
        failures = Rate(judge["failed"], judge["failed"] + judge["ballots"] + judge["abstained"])
        if failures.trials >= _FEWEST_TO_JUDGE and _exceeds(failures.interval, _NOTABLE_RATE):
            yield (
                f"{judge['voter']} failed to vote in {failures.mean:.0%} of its elections. Its accuracy does "
                "not count those failures."
            )


def _swayed_by_order(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge that clearly favours what is shown first, or second."""
    for judge in workings.report["judges"]:
        rate, interval = judge["first_slot_rate"], judge["first_slot_rate_interval"]
        if rate is not None and interval and max(interval[0] - 0.5, 0.5 - interval[1]) > _NOTABLE_BIAS:
            yield (
                f"{judge['voter']} has a position bias: it picks what is shown "
                f"{'first' if rate > 0.5 else 'second'} in {max(rate, 1 - rate):.0%} of its comparisons. Show "
                "it each pair in both orders."
            )


def _cyclic(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge whose pairwise verdicts clearly form cycles in over a tenth of triples."""
    for judge in workings.report["judges"]:
        if _exceeds(judge["cycle_rate_interval"], _NOTABLE_RATE):
            yield (
                f"{judge['voter']} is intransitive on {judge['cycle_rate']:.0%} of triples: it prefers A to "
                "B, B to C, and C to A. Random verdicts would do that on 25%."
            )


def _swayed_by_length(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge that clearly picks the longer answer too often."""
    for judge in workings.report["judges"]:
        if _exceeds(judge["length_bias_interval"], _NOTABLE_BIAS):
            yardstick = "the outcomes" if workings.leanings[judge["voter"]].longer.over_outcomes.count else "the others"
            yield (
                f"{judge['voter']} has a length bias: it picks the longer answer "
                f"{100 * (judge['length_bias'] or 0):.0f} points more often than {yardstick} do."
            )


def _favouring_itself(workings: ReportWorkings) -> Iterator[str]:
    """Warn of each judge that clearly picks its own work too often, unless the outcomes bear it out."""
    for judge in workings.report["judges"]:
        is_notable = _exceeds(judge["self_preference_interval"], _NOTABLE_BIAS)
        if is_notable and not _is_borne_out(workings.leanings[judge["voter"]].own):
            yield (
                f"{judge['voter']} shows self-preference: it picks its own work "
                f"{100 * (judge['self_preference'] or 0):.0f} points too often. Do not let it judge what it wrote."
            )


def _is_borne_out(leaning: Leaning) -> bool:
    """Tell whether the outcomes side with the judge's leaning, against the other judges."""
    return leaning.over_outcomes.count >= _FEWEST_TO_JUDGE and (leaning.over_outcomes.mean or 0) <= _NOTABLE_BIAS


def _exceeds(interval: Interval | None, bar: float) -> bool:
    """Tell whether there is an interval, and all of it lies above `bar`."""
    return interval is not None and interval[0] > bar
