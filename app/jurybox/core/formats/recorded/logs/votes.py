"""From attempts to recorded votes, with either the scorers or the models as the judges."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import RowBuilder
from jurybox.core.formats.recorded.logs.attempts import FAIL, PARTIAL, PASS, Log, ModelAttempt, Score
from jurybox.core.formats.recorded.logs.joining import join
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import counted, fold, listed

_CREDIT: dict[Score, float] = {PASS: 1, PARTIAL: 0.5, FAIL: 0}
_VERDICTS: dict[Score, str] = {1: PASS, 0: FAIL}
_LONGEST_TEXT = 5_000
"""Two such texts fit an election's metadata, whatever their characters."""


def rows_of(logs: Sequence[Log], options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    if options.columns:
        raise InvalidInput.at(["columns"], "A log has no columns. Choose its voters with judges, voters or ignore.")
    samples = join(logs, notes)
    attempts = [attempt for sample in samples.values() for attempt in sample]
    _refuse_unscored(logs, attempts, options, notes)
    scorers = {scorer for attempt in attempts for scores in attempt.scores.values() for scorer in scores}
    models = {attempt.model for attempt in attempts}
    left_out = _left_out(scorers, models, options)
    for attempt in attempts:
        for scores in attempt.scores.values():
            for scorer in left_out & scores.keys():
                del scores[scorer]
            scores |= {scorer: None for scorer, score in scores.items() if options.is_missing(score)}
    kept = [[attempt for attempt in sample if attempt.model not in left_out] for sample in samples.values()]
    kept = list(filter(None, kept))
    if options.judges != "models" and not any(any(each.scores.values()) for sample in kept for each in sample):
        raise InvalidInput.at(["ignore"], "That leaves no scores.")
    judges = options.judges or _default_judges(kept, notes)
    if judges == "scorers":
        notes.read_as |= dict.fromkeys(sorted(scorers - left_out), "voter") | {"model": "system", "sample": "group"}
        for warning in filter(None, (log.scorer_warning for log in logs)):
            notes.warn(warning)
        rows = _by_scorers([attempt for sample in kept for attempt in sample], options, notes)
    else:
        notes.read_as |= {"model": "voter", "sample": "item", "target": "gold"}
        rows = _by_models(kept, notes)
    builder, unscaled = RowBuilder(options, notes, {}), RowBuilder(replace(options, scale=None), notes, {})
    for number, fields in enumerate(rows, start=1):
        is_verdict = judges == "scorers" and "scale" not in fields
        try:
            row = (unscaled if is_verdict else builder).build(number, fields, is_sample=True)
        except InvalidInput as error:
            raise error.under("sample", fields["item"]) from None
        yield row


def _refuse_unscored(logs: Sequence[Log], attempts: list[ModelAttempt], options: ReadOptions, notes: Notes) -> None:
    scored = {attempt.model for attempt in attempts if attempt.scores}
    for log in logs:
        if log.attempts and not any(attempt.model in scored for attempt in log.attempts):
            if options.judges != "models":
                message = "The log is unscored: no sample has a score."
                unscored = Suggestion.of("To vote on the models' answers without scoring it", judges="models")
                raise InvalidInput.at([log.file] if log.file else [], message, unscored)
            notes.warn("A log is unscored, so its models' whole responses were read as their answers.")


def _left_out(scorers: set[str], models: set[str], options: ReadOptions) -> set[str]:
    """`voters` and `ignore` may name scorers or models."""
    for option, names in (("voters", options.voters), ("ignore", options.ignore)):
        if unknown := [name for name in names if name not in scorers | models]:
            message = f"The log has no scorer or model {quote(unknown[0])}. It has {listed(sorted(scorers | models))}."
            raise InvalidInput.at([option], message)
    unchosen = (kind - set(options.voters) for kind in (scorers, models) if kind.intersection(options.voters))
    left_out = set(options.ignore).union(*unchosen)
    if models <= left_out:
        raise InvalidInput.at(["ignore"], "That leaves no model.")
    return left_out


def _default_judges(samples: list[list[ModelAttempt]], notes: Notes) -> str:
    scorers = max((len(scores) for sample in samples for each in sample for scores in each.scores.values()), default=0)
    models = max(map(len, samples))
    if scorers > 1 and models > 1:
        raise InvalidInput.at(
            ["judges"],
            f"A sample has {scorers} scorers, and {models} answers from models or epochs.",
            [
                Suggestion.of("To weigh the graders", judges="scorers"),
                Suggestion.of("To vote on the answers", judges="models"),
            ],
        )
    if scorers <= 1 and models == 1:
        notes.warn("There is one scorer and one model, so each election has one voter: the scorer.")
    return "models" if models > 1 else "scorers"


def _by_scorers(attempts: list[ModelAttempt], options: ReadOptions, notes: Notes) -> Iterator[dict[str, Any]]:
    given: dict[str | None, dict[str, set[Score]]] = defaultdict(lambda: defaultdict(set))
    for attempt in attempts:
        for criterion, scores in attempt.scores.items():
            for scorer, score in scores.items():
                given[criterion][scorer].add(score)
    answers = {
        criterion: _allowed_answers(by_scorer, criterion, options, notes) for criterion, by_scorer in given.items()
    }
    if unscored := sum(not any(attempt.scores.values()) for attempt in attempts):
        notes.warn(f"No scorer judged {counted(unscored, 'answer')}, as happens after an error. They were left out.")
    for attempt in attempts:
        for criterion, scores in attempt.scores.items():
            if not scores:
                continue
            is_graded = "scale" in answers[criterion]
            respelt: dict[Score, Any] = _CREDIT if is_graded else _VERDICTS
            yield answers[criterion] | {
                "item": f"{attempt.sample}/{attempt.model}/{attempt.epoch}",
                "system": attempt.model,
                "group": attempt.sample,
                "criterion": criterion,
                "topic": attempt.topic,
                "votes": {scorer: respelt.get(score, score) for scorer, score in scores.items()},
                "metadata": _texts(notes, question=attempt.question, response=attempt.response),
            }


def _allowed_answers(
    by_scorer: dict[str, set[Score]], criterion: str | None, options: ReadOptions, notes: Notes
) -> dict[str, Any]:
    """The candidates or the scale that a criterion's scores call for."""
    scores = set[Score]().union(*by_scorer.values()) - {None}
    # One log may hold verdicts on one criterion and grades on another.
    scale = options.scale or options.task_scale(criterion)
    if scale and (scale == (0, 1) or not all(isinstance(score, str) for score in scores)):
        return {"scale": scale}
    if scores <= {*_CREDIT, *_VERDICTS}:
        return {"candidates": (PASS, PARTIAL, FAIL) if PARTIAL in scores else (PASS, FAIL)}
    if all(isinstance(score, str) for score in scores):
        return {}
    odd = [scorer for scorer, own in by_scorer.items() if not all(map(_is_credit, own))]
    if odd:
        message = f"Not every score of {listed(odd)} is a verdict, or a number from 0 to 1."
        graded = Suggestion.of("If they are grades, give their scale. For 1 to 5", scale="1,5")
        raise InvalidInput.at(
            ["scale"], message, [graded, Suggestion.of("To leave that out", ignore=[*options.ignore, *odd])]
        )
    notes.warn("The scores were read as grades from 0 to 1, with a pass as 1. If the scale is another, give it.")
    return {"scale": (0, 1)}


def _is_credit(score: Score) -> bool:
    return score is None or score in _CREDIT or (not isinstance(score, str) and 0 <= score <= 1)


def _by_models(samples: list[list[ModelAttempt]], notes: Notes) -> Iterator[dict[str, Any]]:
    repeated = {model for sample in samples for model, times in Counter(a.model for a in sample).items() if times > 1}
    for sample in samples:
        first = next((attempt for attempt in sample if attempt.targets), sample[0])
        if any(attempt.targets not in ((), first.targets) for attempt in sample):
            message = "The logs give this sample different targets. Were its options shuffled, or its data changed?"
            raise InvalidInput.at(["sample", first.sample], message)
        votes = {
            f"{attempt.model} (epoch {attempt.epoch})" if attempt.model in repeated else attempt.model: _answer(
                attempt.answer, first.targets, notes
            )
            for attempt in sample
        }
        are_options = {*votes.values(), *first.targets} <= {None, *(first.candidates or ())}
        yield {
            "item": first.sample,
            "topic": first.topic,
            "gold": first.targets[0] if first.targets else None,
            "candidates": first.candidates if are_options else None,
            "votes": votes,
            "metadata": _texts(notes, question=first.question),
        }


def _answer(answer: str | None, targets: tuple[str, ...], notes: Notes) -> str | None:
    if answer is None:
        return None
    if len(targets) > 1 and fold(answer) in map(fold, targets):
        notes.warn("Where a sample accepts several targets, an answer that gives any of them was read as the first.")
        return targets[0]
    if len(answer) > DEFAULT_LIMITS.text_length:
        notes.warn(f"Of a longer answer, only the last {DEFAULT_LIMITS.text_length:,} characters were read.")
    return _encodable(answer[-DEFAULT_LIMITS.text_length :])


def _texts(notes: Notes, **texts: str) -> dict[str, str]:
    if any(len(text) > _LONGEST_TEXT for text in texts.values()):
        notes.warn(f"A question or a response of over {_LONGEST_TEXT:,} characters was kept without its middle.")
    half = _LONGEST_TEXT // 2
    cut = {name: f"{text[:half]} […] {text[-half:]}" for name, text in texts.items() if len(text) > _LONGEST_TEXT}
    return {name: _encodable(text) for name, text in (texts | cut).items() if text}


def _encodable(text: str) -> str:
    """A response that was cut short may end in half a character."""
    return text.encode(errors="replace").decode()
