"""Applies the options `voters`, `ignore` and `missing` to a log's runs and scores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.logs.runs import LoggedResponse, LoggedRun, LoggedScore
from jurybox.core.voting.names import listed


class LogSelection:
    """The runs and scores that the options keep. `voters` and `ignore` may name models, systems, scorers or metrics.

    Attributes:
        runs: The runs that are kept.
    """

    def __init__(self, runs: Sequence[LoggedRun], options: ReadOptions) -> None:
        """Choose among `runs`, or raise InvalidInput where an option names nothing in them or leaves no run."""
        self._options = options
        models = {name for run in runs for name in (run.model, run.system)}
        scorers = {name for run in runs for name in _scorer_names(run) if name}
        known = models | scorers
        for option in ("voters", "ignore", "criteria"):
            if unknown := [name for name in getattr(options, option) if name not in known]:
                message = f"The log has no scorer or model {quote(unknown[0])}. It has {listed(sorted(known))}."
                raise InvalidInput.at([option], message)
        self._chosen_scorers = scorers.intersection([*options.voters, *options.criteria])
        chosen_models = models.intersection(options.voters)
        self.runs = [run for run in runs if self._keeps({run.model, run.system}, chosen_models)]
        if not self.runs:
            raise InvalidInput.at(["ignore"], "Every model in the logs is ignored, so nothing is left to read.")

    def keeps_metric(self, metric: str | None, run: LoggedRun) -> bool:
        """Say whether one of a run's metrics is kept, by its own name or by that of its scorer."""
        scores = (score for response in run.counted for score in response.scores if score.metric == metric)
        return self._keeps({metric, *next(map(_names_of, scores), ())}, self._chosen_scorers)

    def scores(self, response: LoggedResponse) -> Iterator[LoggedScore]:
        """Yield the response's scores that are kept, with None for each value that `missing` names."""
        for score in response.scores:
            if self._keeps(_names_of(score), self._chosen_scorers):
                yield self._without_missing(score)

    def parts(self, response: LoggedResponse) -> Iterator[LoggedScore]:
        """Yield what `scores` does, but with the kept parts of a combined score in its place."""
        for score in response.scores:
            for part in [score] if score.parts is None else score.parts:
                if self._keeps(_names_of(score) | _names_of(part), self._chosen_scorers):
                    yield self._without_missing(part)

    def _keeps(self, names: set[str | None], chosen: Iterable[str]) -> bool:
        """Say whether a thing with these names is kept: none is ignored and, if any are `chosen`, one is among them."""
        return names.isdisjoint(self._options.ignore) and not (chosen and names.isdisjoint(chosen))

    def _without_missing(self, score: LoggedScore) -> LoggedScore:
        """Return the score, with None for its value if `missing` names that."""
        return replace(score, value=None) if self._options.is_missing(score.value) else score


def part_names(runs: Iterable[LoggedRun]) -> set[str]:
    """Return the names of the assertions and graders that the runs' scores were combined from."""
    scores = (score for run in runs for response in run.responses for score in response.scores)
    return {part.scorer for score in scores for part in score.parts or ()}


def _names_of(score: LoggedScore) -> set[str | None]:
    """Return the names by which an option may refer to a score."""
    return {score.scorer, score.metric, score.criterion}


def _scorer_names(run: LoggedRun) -> set[str | None]:
    """Return every name by which an option may refer to one of the run's scores or metrics."""
    scores = (score for response in (*run.responses, *(run.reduced or ())) for score in response.scores)
    return {*run.unreproducible, *part_names([run])}.union(name for score in scores for name in _names_of(score))
