"""Scores every rule that applies, on the same rows, against plurality."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from jurybox.core.record.arrays import Floats
from jurybox.core.record.cases import Case, read_cases
from jurybox.core.rule_comparison import learners
from jurybox.core.rule_comparison.differences import accuracy_of, difference
from jurybox.core.rule_comparison.findings import LABELS, summarise
from jurybox.core.rule_comparison.fixed_rules import NO_WINNER, Mark, credits_of, mark_all, objection, shape_of
from jurybox.core.rule_comparison.learners import LEARNERS
from jurybox.core.rule_comparison.report import BASELINE, BEST_JUDGE, BenchmarkReport, NotApplicable, Origin, RuleScore
from jurybox.core.rule_comparison.rows import ScoredRow, Sheet, gather
from jurybox.core.rule_comparison.samples import MOST_SAMPLES, are_samples, samples_curve
from jurybox.core.stats.folds import FOLDS
from jurybox.core.voting import RULES, InvalidInput
from jurybox.core.voting.names import counted

Progress = Callable[[float], object]
"""Told the share of the work that is done, from 0 to 1, a few dozen times. What it raises stops the work."""

_READ, _COUNTED, _LEARNED = 0.1, 0.4, 0.95
_TOO_SPARSE = (
    "A typical row seats under half of the voters, so the best judge is one who was asked often, and no fair rival."
)


def score_file(data: bytes, origin: Origin, *, seed: int = 0, progress: Progress | None = None) -> BenchmarkReport:
    """Score a recorded-votes file. InvalidInput names its first faulty line."""
    return _score(gather(read_cases(data)), hashlib.sha256(data).hexdigest(), origin, seed, progress or _unwatched)


def score_cases(
    cases: Iterable[Case], origin: Origin, *, seed: int = 0, progress: Progress | None = None
) -> BenchmarkReport:
    """Score a panel's elections. The same cases and seed give the same figures; with no outcomes, InvalidInput."""
    sheet = gather(cases)
    return _score(sheet, sheet.digest(), origin, seed, progress or _unwatched)


def _score(sheet: Sheet, digest: str, origin: Origin, seed: int, progress: Progress) -> BenchmarkReport:
    rows = sheet.rows
    progress(_READ)
    excused = _objections(sheet)
    marks = _count([name for name in RULES if name not in {*excused, *LEARNERS, "dictator"}], rows, progress)
    learned, best_judges = _learn([name for name in LEARNERS if name not in excused], sheet, seed, progress)
    marks |= learned
    if not marks:
        raise InvalidInput.at((), f"No rule can read all of these ballots. {excused[BASELINE]}")

    credits = {name: credits_of(own) for name, own in marks.items()}
    results = [_rule_score(name, own, credits) for name, own in marks.items()]
    results.sort(key=lambda result: -result["accuracy"])
    curve = samples_curve(sheet.record) if are_samples(sheet) else None
    notes = sheet.notes + _notes(marks)
    over_judge = None
    if BEST_JUDGE in credits and sheet.is_crowd:
        notes.append(_TOO_SPARSE)
    elif BEST_JUDGE in credits:
        over_judge = difference(credits["jury"], over=credits[BEST_JUDGE])
    if curve and sheet.record.elections.seats.max() > MOST_SAMPLES:
        notes.append(f"The curve reads only the first {MOST_SAMPLES} samples of a row.")
    progress(1.0)
    return BenchmarkReport(
        source=origin.source,
        nature=sheet.nature,
        summary=" ".join(filter(None, [LABELS.get(sheet.nature), *summarise(results, len(rows), over_judge, curve)])),
        results=results,
        not_applicable=[NotApplicable(rule=name, reason=reason) for name, reason in excused.items()],
        best_judges=best_judges,
        jury_over_best_judge=over_judge,
        samples=curve,
        notes=notes,
        rows=len(rows),
        voters=sheet.voters,
        data_sha256=digest,
        seed=seed,
        resamples=0,
        folds=FOLDS,
        version=origin.version,
        created_at=origin.created_at,
    )


def _objections(sheet: Sheet) -> dict[str, str]:
    """`dictator` is neither scored nor excused under its own name: it is the row `best_judge`."""
    fixed = (rule for name, rule in RULES.items() if name not in {*LEARNERS, "dictator"})
    return {rule.name: reason for rule in fixed if (reason := objection(rule, sheet.rows))} | learners.objections(sheet)


def _count(names: Sequence[str], rows: Sequence[ScoredRow], progress: Progress) -> dict[str, list[Mark]]:
    shapes = [shape_of(row) for row in rows]
    marks = {}
    for name in names:
        marks[name] = list(mark_all(RULES[name], rows, shapes))
        progress(_READ + (_COUNTED - _READ) * len(marks) / len(names))
    return marks


def _learn(
    names: Sequence[str], sheet: Sheet, seed: int, progress: Progress
) -> tuple[dict[str, list[Mark]], list[str]]:
    marks = {name: [NO_WINNER] * len(sheet.rows) for name in names}
    judges: Counter[str | None] = Counter()
    for fold in learners.cross_fit(sheet, names, seed) if names else ():
        for name in names:
            for position, mark in zip(fold.positions, fold.marks[name], strict=True):
                marks[name][position] = mark
        judges[fold.best_judge] += 1
        progress(_COUNTED + (_LEARNED - _COUNTED) * judges.total() / FOLDS)
    return marks, [judge for judge, _ in judges.most_common() if judge]


def _rule_score(name: str, marks: Sequence[Mark], credits: Mapping[str, Floats]) -> RuleScore:
    accuracy, interval = accuracy_of(credits[name])
    gain = difference(credits[name], over=credits[BASELINE]) if BASELINE in credits else None
    return RuleScore(
        rule=name,
        accuracy=accuracy,
        interval=interval,
        delta=gain["delta"] if gain else None,
        delta_interval=gain["delta_interval"] if gain else None,
        standing=gain["standing"] if gain and name != BASELINE else None,
        no_winner_rate=fmean([not mark.winners for mark in marks]),
        tie_rate=fmean([mark.winners > 1 for mark in marks]),
        learned=name in LEARNERS,
    )


def _notes(marks: Mapping[str, Sequence[Mark]]) -> list[str]:
    refusals = {name: sum(mark.refused for mark in own) for name, own in marks.items()}
    return [
        f"Rule {name} passed its work limit on {counted(count, 'row')}, scored as having no winner."
        for name, count in refusals.items()
        if count
    ]


def _unwatched(_: float) -> None:
    pass
