"""Scores every rule that applies, on the same rows, against plurality."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from jurybox.core.rule_comparison import learners
from jurybox.core.rule_comparison.bootstrap import RESAMPLES, Bootstrap
from jurybox.core.rule_comparison.cases import Case, read_cases
from jurybox.core.rule_comparison.credit import NO_WINNER, Mark, mark_all, objection, shape_of
from jurybox.core.rule_comparison.findings import LABELS, summarise
from jurybox.core.rule_comparison.learners import FOLDS, LEARNERS
from jurybox.core.rule_comparison.report import BASELINE, BEST_JUDGE, NotApplicable, Origin, Report, RuleScore
from jurybox.core.rule_comparison.rows import ScoredRow, Sheet, gather
from jurybox.core.rule_comparison.samples import MOST_SAMPLES, are_samples, samples_curve
from jurybox.core.voting import RULES, InvalidInput
from jurybox.core.voting.names import counted

Progress = Callable[[float], object]
"""Told the share of the work that is done, from 0 to 1, a few dozen times. What it raises stops the work."""

_READ, _COUNTED, _LEARNED = 0.1, 0.4, 0.95
_TOO_SPARSE = (
    "A typical row seats under half of the voters, so the best judge is one who was asked often, and no fair rival."
)


def score_file(data: bytes, origin: Origin, *, seed: int = 0, progress: Progress | None = None) -> Report:
    """Score a recorded-votes file. InvalidInput names its first faulty line."""
    return _score(gather(read_cases(data)), hashlib.sha256(data).hexdigest(), origin, seed, progress or _unwatched)


def score_cases(cases: Iterable[Case], origin: Origin, *, seed: int = 0, progress: Progress | None = None) -> Report:
    """Score a panel's elections. The same cases and seed give the same figures; with no outcomes, InvalidInput."""
    sheet = gather(cases)
    return _score(sheet, sheet.digest(), origin, seed, progress or _unwatched)


def _score(sheet: Sheet, digest: str, origin: Origin, seed: int, progress: Progress) -> Report:
    rows = sheet.rows
    progress(_READ)
    excused = _objections(rows)
    marks = _count([name for name in RULES if name not in {*excused, *LEARNERS, "dictator"}], rows, progress)
    learned, best_judges = _learn([name for name in LEARNERS if name not in excused], rows, seed, progress)
    marks |= learned
    if not marks:
        raise InvalidInput.at((), f"No rule can read all of these ballots. {excused[BASELINE]}")

    column = {name: position for position, name in enumerate(marks)}
    resampled = Bootstrap([[mark.credit for mark in own] for own in marks.values()], seed)
    results = [_rule_score(name, own, resampled, column) for name, own in marks.items()]
    results.sort(key=lambda result: -result["accuracy"])
    curve = samples_curve(rows, seed) if are_samples(rows) else None
    notes = sheet.notes + _notes(marks)
    over_judge = None
    if BEST_JUDGE in column and sheet.is_crowd:
        notes.append(_TOO_SPARSE)
    elif BEST_JUDGE in column:
        over_judge = resampled.difference(column["jury"], over=column[BEST_JUDGE])
    if curve and any(len(row.record.votes) > MOST_SAMPLES for row in rows):
        notes.append(f"The curve reads only the first {MOST_SAMPLES} samples of a row.")
    progress(1.0)
    return Report(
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
        resamples=RESAMPLES,
        folds=FOLDS,
        version=origin.version,
        created_at=origin.created_at,
    )


def _objections(rows: Sequence[ScoredRow]) -> dict[str, str]:
    """`dictator` is neither scored nor excused under its own name: it is the row `best_judge`."""
    fixed = (rule for name, rule in RULES.items() if name not in {*LEARNERS, "dictator"})
    return {rule.name: reason for rule in fixed if (reason := objection(rule, rows))} | learners.objections(rows)


def _count(names: Sequence[str], rows: Sequence[ScoredRow], progress: Progress) -> dict[str, list[Mark]]:
    shapes = [shape_of(row) for row in rows]
    marks = {}
    for name in names:
        marks[name] = list(mark_all(RULES[name], rows, shapes))
        progress(_READ + (_COUNTED - _READ) * len(marks) / len(names))
    return marks


def _learn(
    names: Sequence[str], rows: Sequence[ScoredRow], seed: int, progress: Progress
) -> tuple[dict[str, list[Mark]], list[str]]:
    marks = {name: [NO_WINNER] * len(rows) for name in names}
    judges: Counter[str | None] = Counter()
    for lesson in learners.cross_fit(rows, names, seed) if names else ():
        for name in names:
            for position, mark in zip(lesson.positions, lesson.marks[name], strict=True):
                marks[name][position] = mark
        judges[lesson.best_judge] += 1
        progress(_COUNTED + (_LEARNED - _COUNTED) * judges.total() / FOLDS)
    return marks, [judge for judge, _ in judges.most_common() if judge]


def _rule_score(name: str, marks: Sequence[Mark], resampled: Bootstrap, column: Mapping[str, int]) -> RuleScore:
    difference = resampled.difference(column[name], over=column[BASELINE]) if BASELINE in column else None
    return RuleScore(
        rule=name,
        accuracy=resampled.mean(column[name]),
        interval=resampled.interval(column[name]),
        delta=difference["delta"] if difference else None,
        delta_interval=difference["delta_interval"] if difference else None,
        standing=difference["standing"] if difference and name != BASELINE else None,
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
