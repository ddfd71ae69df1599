"""Rows in which the models vote with their answers, and a sample's target is its outcome: `judges=models`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.recorded.logs.runs import PASS, LoggedResponse, LoggedRun, LoggedScore
from jurybox.core.formats.recorded.logs.selection import LogSelection
from jurybox.core.formats.recorded.logs.texts import encodable, item_metadata
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import fold


def rows_by_models(selection: LogSelection, notes: Notes) -> Iterator[dict[str, Any]]:
    """Yield the fields of a row for each sample, as `RowBuilder.build` takes them."""
    samples: defaultdict[str, dict[str, LoggedResponse]] = defaultdict(dict)
    topics: dict[str, str | None] = {}
    for run, voter in zip(selection.runs, _voter_names(selection.runs), strict=True):
        has_epochs = any(response.epoch > 1 for response in run.responses)
        for response in run.responses:
            samples[response.sample].setdefault(f"{voter} (epoch {response.epoch})" if has_epochs else voter, response)
            topics[response.sample] = run.task
    scores = (score for run in selection.runs for response in run.responses for score in response.scores)
    graded = {score.metric for score in scores if isinstance(score.value, int | float) and score.value > 1}
    for sample, responses in samples.items():
        first = next((each for each in responses.values() if each.targets), next(iter(responses.values())))
        if any(response.targets not in ((), first.targets) for response in responses.values()):
            message = "The logs give this sample different targets. Were its options shuffled, or its data changed?"
            raise InvalidInput.at(["sample", sample], message)
        votes = {
            voter: _vote(response, list(selection.scores(response)), first.targets, graded, notes)
            for voter, response in responses.items()
        }
        are_options = {*votes.values(), *first.targets} <= {None, *(first.candidates or ())}
        yield {
            "item": sample,
            "topic": topics[sample],
            "gold": encodable(first.targets[0]) if first.targets else None,
            "candidates": first.candidates if are_options else None,
            "votes": votes,
            "metadata": item_metadata({"question": first.question}, first.metadata, notes),
        }


def _voter_names(runs: Sequence[LoggedRun]) -> list[str]:
    """Name each run's voter by its model alone, unless the model has several systems for one task."""
    systems = Counter((model, task) for model, task, _ in {(run.model, run.task, run.system) for run in runs})
    ambiguous = {model for (model, _), count in systems.items() if count > 1}
    return [run.system if run.model in ambiguous else run.model for run in runs]


def _vote(
    response: LoggedResponse, scores: list[LoggedScore], targets: tuple[str, ...], graded: set[str | None], notes: Notes
) -> str | None:
    """Return a model's vote: the first target if the log scored it right, or else its answer, or None if it has none.

    The deciding score is the first that extracted an answer, or else the first of all. A 1 is right, except from
    the metrics that are `graded` on a longer scale.
    """
    if response.has_failed:
        return None
    score = next((each for each in scores if each.answer), scores[0] if scores else None)
    if targets and score and score.value in (PASS, 1) and score.metric not in graded:
        return encodable(targets[0])
    answer = response.text if score is None or score.answer is None else score.answer
    if len(targets) > 1 and fold(answer) in map(fold, targets):
        notes.warn("Where a sample accepts several targets, an answer that gives any of them was read as the first.")
        return encodable(targets[0])
    if len(answer) > DEFAULT_LIMITS.text_length:
        notes.warn(f"Of a longer answer, only the last {DEFAULT_LIMITS.text_length:,} characters were read.")
    return encodable(answer[-DEFAULT_LIMITS.text_length :]) or None
