"""Scores every rule that applies, on the same rows, against plurality."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from jurybox.core.errors import OptionWriter, as_parameters
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.core.jury.fitting.labels import commonest_label, fixed_labels, with_labels_declared
from jurybox.core.record.arrays import Floats
from jurybox.core.record.cases import Case, read_cases
from jurybox.core.rule_comparison import learners
from jurybox.core.rule_comparison.differences import FEWEST_ROWS, accuracy_of, difference
from jurybox.core.rule_comparison.findings import LABELS, on_commonest_label, on_grades, summarise
from jurybox.core.rule_comparison.fixed_rules import NO_WINNER, RowMark, credits_of, mark_all, objection, shape_of
from jurybox.core.rule_comparison.grades import score_grades
from jurybox.core.rule_comparison.learners import LEARNERS
from jurybox.core.rule_comparison.report import (
    BASELINE,
    BEST_JUDGE,
    BenchmarkReport,
    CommonestLabelScore,
    NotApplicable,
    Origin,
    RuleScore,
)
from jurybox.core.rule_comparison.rows import ScoredRow, Sheet, gather
from jurybox.core.rule_comparison.samples import MOST_SAMPLES, are_samples, samples_curve
from jurybox.core.stats.folds import FOLDS
from jurybox.core.stats.sampling import Design
from jurybox.core.voting import RULES, InvalidInput
from jurybox.core.voting.names import counted

Progress = Callable[[float], object]
"""A callback that is given the share of the work done, from 0 to 1, a few dozen times. What it raises stops the work.
"""

_UNSCORED = ("dictator", "consensus")
"""The rules with no row of their own. The first is the row `best_judge`, and the second judges wording, not votes."""
_READ, _COUNTED, _LEARNED = 0.1, 0.4, 0.95
_TOO_SPARSE = (
    "A typical row has votes from under half of the voters. So the best judge is merely one who "
    "was asked often, and comparing the jury with it says little."
)


def score_file(
    data: bytes,
    origin: Origin,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    options: ReadOptions = NO_OPTIONS,
    write_options: OptionWriter = as_parameters,
) -> BenchmarkReport:
    """Score a recorded-votes file. InvalidInput names its first faulty line.

    `write_options` spells the options that a warning suggests.
    """
    notes = Notes()
    sheet = gather(read_cases(data, options, notes))
    report = _score_sheet(sheet, hashlib.sha256(data).hexdigest(), origin, seed, progress or _ignore_progress)
    report["notes"] += notes.describe_warnings(write_options)
    report["reading"] = notes.reading
    return report


def score_cases(
    cases: Iterable[Case], origin: Origin, *, seed: int = 0, progress: Progress | None = None
) -> BenchmarkReport:
    """Score a panel's elections. The same cases and seed give the same figures; with no outcomes, InvalidInput."""
    sheet = gather(cases)
    return _score_sheet(sheet, sheet.digest(), origin, seed, progress or _ignore_progress)


def _score_sheet(sheet: Sheet, digest: str, origin: Origin, seed: int, progress: Progress) -> BenchmarkReport:
    """Score every rule on a sheet's choices and grades, and return the whole report."""
    progress(_READ)
    report = BenchmarkReport(
        source=origin.source,
        nature=sheet.nature,
        summary="",
        results=[],
        not_applicable=[],
        best_judges=[],
        jury_over_best_judge=None,
        samples=None,
        notes=list(sheet.notes),
        rows=len(sheet.rows),
        voters=sorted({*sheet.voters, *sheet.grades.names.voters[1:]}),
        data_sha256=digest,
        seed=seed,
        folds=FOLDS,
        version=origin.version,
        created_at=origin.created_at,
    )
    findings = _add_choices(report, sheet, seed, progress) if sheet.rows else []
    if sheet.grades.elections.fair.any():
        report["grades"] = grades = score_grades(sheet.grades, sheet.grade_items, seed)
        report["rows"] += grades["rows"]
        findings += on_grades(grades)
    report["summary"] = " ".join(filter(None, [LABELS.get(sheet.nature), *findings]))
    progress(1.0)
    return report


def _add_choices(report: BenchmarkReport, sheet: Sheet, seed: int, progress: Progress) -> list[str]:
    """Fill in the report's figures for the rows that are not grades, and return sentences that sum them up."""
    rows, design, excused = sheet.rows, Design.of(sheet.record), _objections(sheet)
    marks = _mark_fixed_rules([name for name in RULES if name not in {*excused, *LEARNERS, *_UNSCORED}], rows, progress)
    learned, report["best_judges"] = _mark_learners(
        [name for name in LEARNERS if name not in excused], sheet, seed, progress
    )
    marks |= learned
    if not marks:
        raise InvalidInput.at((), f"No rule can read all of these ballots. {excused[BASELINE]}")

    credits = {name: credits_of(own) for name, own in marks.items()}
    results = [_rule_score(name, own, credits, design) for name, own in marks.items()]
    report["results"] = sorted(results, key=lambda result: -result["accuracy"])
    report["not_applicable"] = [NotApplicable(rule=name, reason=reason) for name, reason in excused.items()]
    report["samples"] = curve = samples_curve(sheet.record) if are_samples(sheet) else None
    report["notes"] += _notes_on_work_limits(marks)
    if BEST_JUDGE in credits and sheet.is_crowd:
        report["notes"].append(_TOO_SPARSE)
    elif BEST_JUDGE in credits:
        report["jury_over_best_judge"] = difference(credits["jury"], credits[BEST_JUDGE], design)
    if curve and sheet.record.elections.seats.max() > MOST_SAMPLES:
        report["notes"].append(f"The curve reads only the first {MOST_SAMPLES} samples of a row.")
    findings = summarise(report["results"], len(rows), report["jury_over_best_judge"], curve)
    if commonest := _score_commonest_label(sheet, credits.get("jury"), design):
        report["commonest_label"] = commonest
        findings += [on_commonest_label(commonest)] if len(rows) >= FEWEST_ROWS and not curve else []
    return findings


def _score_commonest_label(sheet: Sheet, jury: Floats | None, design: Design) -> CommonestLabelScore | None:
    """Score always giving the commonest label, and the jury's gain over that.

    Return None where labels are not fixed.
    """
    record = with_labels_declared(sheet.record)
    if not (labels := fixed_labels(record)):
        return None
    label, credits = commonest_label(record, labels)
    accuracy, interval = accuracy_of(credits, design)
    gain = None if jury is None else difference(jury, credits, design)
    return CommonestLabelScore(label=label, accuracy=accuracy, interval=interval, jury_gain=gain)


def _objections(sheet: Sheet) -> dict[str, str]:
    """Return the rules that cannot be scored on these rows, each with the reason."""
    fixed = (rule for name, rule in RULES.items() if name not in {*LEARNERS, *_UNSCORED})
    return {rule.name: reason for rule in fixed if (reason := objection(rule, sheet.rows))} | learners.objections(sheet)


def _mark_fixed_rules(names: Sequence[str], rows: Sequence[ScoredRow], progress: Progress) -> dict[str, list[RowMark]]:
    """Count every row by each of these rules that learn nothing, and return each rule's marks."""
    shapes = [shape_of(row) for row in rows]
    marks = {}
    for name in names:
        marks[name] = list(mark_all(RULES[name], rows, shapes))
        progress(_READ + (_COUNTED - _READ) * len(marks) / len(names))
    return marks


def _mark_learners(
    names: Sequence[str], sheet: Sheet, seed: int, progress: Progress
) -> tuple[dict[str, list[RowMark]], list[str]]:
    """Cross-fit the rules that learn. Return each one's marks, and the judges that the folds chose as best, the usual
    first.
    """
    marks = {name: [NO_WINNER] * len(sheet.rows) for name in names}
    judges: Counter[str | None] = Counter()
    for fold in learners.cross_fit(sheet, names, seed) if names else ():
        for name in names:
            for position, mark in zip(fold.positions, fold.marks[name], strict=True):
                marks[name][position] = mark
        judges[fold.best_judge] += 1
        progress(_COUNTED + (_LEARNED - _COUNTED) * judges.total() / FOLDS)
    return marks, [judge for judge, _ in judges.most_common() if judge]


def _rule_score(name: str, marks: Sequence[RowMark], credits: Mapping[str, Floats], design: Design) -> RuleScore:
    """Return one rule's accuracy, its difference from plurality, and its rates of ties and of no winner."""
    accuracy, interval = accuracy_of(credits[name], design)
    gain = difference(credits[name], credits[BASELINE], design) if BASELINE in credits else None
    return RuleScore(
        rule=name,
        accuracy=accuracy,
        interval=interval,
        delta=gain["delta"] if gain else None,
        delta_interval=gain["delta_interval"] if gain else None,
        standing=gain["standing"] if gain and name != BASELINE else None,
        no_winner_rate=float(np.average([not mark.winners for mark in marks], weights=design.weights)),
        tie_rate=float(np.average([mark.winners > 1 for mark in marks], weights=design.weights)),
        learned=name in LEARNERS,
    )


def _notes_on_work_limits(marks: Mapping[str, Sequence[RowMark]]) -> list[str]:
    """Return a note for each rule that passed its work limit on some rows."""
    refusals = {name: sum(mark.refused for mark in own) for name, own in marks.items()}
    return [
        f"Rule {name} exceeded its work limit on {counted(count, 'row')}, scored as having no winner."
        for name, count in refusals.items()
        if count
    ]


def _ignore_progress(_: float) -> None:
    """Do nothing, for a caller that does not watch the progress."""
