"""Rows in which scorers judge each system's responses: as the tool counts them, or together with `judges=scorers`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.logs.runs import FAIL, PASS, LoggedResponse, LoggedRun, LoggedScore, ScoreValue
from jurybox.core.formats.recorded.logs.scales import VoteFormat, are_credits, vote_format
from jurybox.core.formats.recorded.logs.selection import LogSelection
from jurybox.core.formats.recorded.logs.texts import item_metadata, shortened
from jurybox.core.voting.names import counted, listed


@dataclass(slots=True)
class _ScoredItem:
    """One system's response with its scores on one criterion, by scorer, which becomes one row."""

    run: LoggedRun
    response: LoggedResponse
    criterion: str | None
    scores: dict[str, LoggedScore] = field(default_factory=dict)


def rows_by_scores(selection: LogSelection, options: ReadOptions, notes: Notes) -> Iterator[dict[str, Any]]:
    """Yield the fields of a row for each response and criterion, as `RowBuilder.build` takes them."""
    is_pooled = options.judges == "scorers"
    if not is_pooled:
        _refuse_unreproducible(selection, options)
    items = _scored_items(selection, notes, is_pooled=is_pooled)
    if not items:
        raise InvalidInput.at(["ignore"] if options.ignore else [], "No response is left with a score.")
    formats = _vote_formats(items, options, notes)
    for item in items:
        form, response = formats[item.criterion], item.response
        scores = [judge for score in item.scores.values() for judge in _judges_of(score, form)]
        notes.read_as |= {score.scorer: "voter" for score in scores}
        yield {
            "item": response.sample if response.epoch == 1 else f"{response.sample} (epoch {response.epoch})",
            "system": item.run.system,
            "group": response.sample,
            "criterion": item.criterion,
            "topic": item.run.task,
            "votes": {score.scorer: form.vote(score.value) for score in scores},
            "reasons": {score.scorer: shortened(score.reason, notes) for score in scores if score.reason},
            "metadata": item_metadata(
                {"question": response.question, "response": response.text}, response.metadata, notes
            ),
        } | ({"scale": form.scale} if form.scale else {"candidates": form.candidates})


def _refuse_unreproducible(selection: LogSelection, options: ReadOptions) -> None:
    """Raise InvalidInput if a metric is kept whose figure would differ from the one that the tool reports."""
    faults = [
        (run, metric)
        for run in selection.runs
        for metric in run.unreproducible
        if metric and selection.keeps_metric(metric, run)
    ]
    if not faults:
        return
    (run, metric), metrics = faults[0], dict.fromkeys(metric for _, metric in faults)
    scores = [score for run in selection.runs for response in run.counted for score in selection.scores(response)]
    suggestions = []
    if any(score.metric not in metrics for score in scores):
        suggestions.append(Suggestion.of("To read the other metrics", ignore=[*options.ignore, *metrics]))
    if any(score.metric in metrics for score in scores):
        suggestions.append(Suggestion.of("To count the samples' scores as they are", judges="scorers"))
    message = f"The tool's own figure for {quote(metric)} cannot be reproduced. {run.unreproducible[metric]}"
    raise InvalidInput.at([run.file] if run.file else [], message, suggestions)


def _scored_items(selection: LogSelection, notes: Notes, *, is_pooled: bool) -> list[_ScoredItem]:
    """Gather the kept scores by system, response and criterion, and warn of the responses that have none.

    Each metric is a criterion or, if `is_pooled`, the scorers share one. The tools report each task apart, so several
    tasks' metrics are told apart by the task's name.
    """
    has_tasks = not is_pooled and len({run.task for run in selection.runs}) > 1
    items: dict[tuple[str, str, int, str | None], _ScoredItem] = {}
    for run in selection.runs:
        for response in run.responses if is_pooled else run.counted:
            for score in selection.parts(response) if is_pooled else selection.scores(response):
                criterion = score.criterion if is_pooled else score.metric
                if has_tasks and run.task:
                    criterion = f"{run.task}/{criterion}"
                if is_pooled or score.value is not None:
                    key = run.system, response.sample, response.epoch, criterion
                    items.setdefault(key, _ScoredItem(run, response, criterion)).scores[score.scorer] = score
    read = selection.parts if is_pooled else selection.scores
    responses = (response for run in selection.runs for response in run.responses)
    if unscored := sum(all(score.value is None for score in read(response)) for response in responses):
        notes.warn(f"No scorer judged {counted(unscored, 'response')}, as after an error. No figure counts them.")
    return list(items.values())


def _vote_formats(items: list[_ScoredItem], options: ReadOptions, notes: Notes) -> dict[str | None, VoteFormat]:
    """Decide the form of each criterion's votes, from all the values that it was given.

    Where one scorer gives grades and another verdicts, `scale` alone does not say whether both are on that scale, so
    InvalidInput asks.
    """
    given: defaultdict[str | None, defaultdict[str, set[ScoreValue]]] = defaultdict(lambda: defaultdict(set))
    whole_scorers: defaultdict[str, set[ScoreValue]] = defaultdict(set)
    metrics: dict[str, None] = {}
    for item in items:
        for score in item.scores.values():
            values = {score.value} - {None}
            given[item.criterion][score.scorer if options.judges else score.metric or score.scorer] |= values
            metrics[score.criterion or score.scorer] = None
            if score.criterion is None and not options.judges and not options.criteria:
                whole_scorers[score.scorer] |= values
    verdicts = [scorer for scorer, values in whole_scorers.items() if are_credits(values)]
    apart = {"criteria": list(metrics)} if 0 < len(verdicts) < len(whole_scorers) else {}
    if apart and options.scale:
        suggestions = [
            Suggestion.of("To keep each scorer's own figure", **apart),
            Suggestion.of("To pool them, with a pass at the top of the scale", judges="scorers"),
        ]
        raise InvalidInput.at(
            ["scale"], f"{listed(verdicts)} gave verdicts, and not grades on this scale.", suggestions
        )
    return {criterion: vote_format(own, criterion, options, notes, apart) for criterion, own in given.items()}


def _judges_of(score: LoggedScore, form: VoteFormat) -> tuple[LoggedScore, ...]:
    """Return a panel's graders where their plurality is sure to be the tool's verdict, or else the score itself."""
    parts = score.parts or ()
    are_verdicts = all(form.vote(part.value) in (PASS, FAIL, None) for part in parts)
    return parts if score.is_majority and form.candidates and are_verdicts else (score,)
