"""Follows Inspect AI's reducers, which combine each sample's epochs into the one score that it averages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from jurybox.core.formats.recorded.logs.inspect_ai.scores import ScoreReader
from jurybox.core.formats.recorded.logs.inspect_ai.shapes import EpochReduction
from jurybox.core.formats.recorded.logs.runs import CREDIT, LoggedResponse, LoggedRun


def reduce_epochs(run: LoggedRun, reductions: Sequence[EpochReduction], reader: ScoreReader) -> None:
    """Set `run.reduced` from the log's own reductions, wherever the mean over all epochs is not the tool's figure.

    The two are equal where the reducer is the mean and every sample was scored equally often. Each epoch then stays
    an item, which a person can label. Otherwise the sample is the item, with the score that the reducer gave it.
    """
    uneven = _unevenly_scored(run.responses)
    needed = [each for each in reductions if each.reducer not in (None, "mean") or each.scorer in uneven]
    if not needed:
        return
    replaced = {each.scorer for each in needed} - {each.scorer for each in reductions if each not in needed}
    samples = _join_epochs(run.responses)
    for reduction in needed:
        for written in reduction.samples:
            for score in reader.read(reduction.scorer, written, reduction.reducer or "mean"):
                if score.parts:
                    run.unreproducible[score.metric] = "Its reducer gives a list for each sample, which has no mean."
                if sample := samples.get(f"{run.task}/{written.sample_id}"):
                    sample.scores.append(score)
    epochs = [
        replace(response, scores=[score for score in response.scores if score.scorer not in replaced])
        for response in run.responses
    ]
    run.reduced = [*epochs, *samples.values()]


def _unevenly_scored(responses: Sequence[LoggedResponse]) -> set[str]:
    """Return the scorers that gave numbers or verdicts to more epochs of some samples than of others."""
    epochs: defaultdict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for response in responses:
        for score in response.scores:
            if score.value in CREDIT or isinstance(score.value, int | float):
                epochs[score.scorer, score.metric][response.sample] += 1
    return {scorer for (scorer, _), counts in epochs.items() if len(set(counts.values())) > 1}


def _join_epochs(responses: Sequence[LoggedResponse]) -> dict[str, LoggedResponse]:
    """Return, by sample, one response with no scores whose text holds the different texts of all its epochs."""
    epochs: defaultdict[str, list[LoggedResponse]] = defaultdict(list)
    for response in responses:
        epochs[response.sample].append(response)
    return {
        sample: replace(own[0], epoch=1, scores=[], text="\n\n".join({each.text: None for each in own if each.text}))
        for sample, own in epochs.items()
    }
