"""Turns logs into recorded rows, in the reading that the option `judges` asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import RowBuilder
from jurybox.core.formats.recorded.logs.by_models import rows_by_models
from jurybox.core.formats.recorded.logs.by_scores import rows_by_scores
from jurybox.core.formats.recorded.logs.joining import join_logs
from jurybox.core.formats.recorded.logs.runs import EvaluationLog, LoggedRun
from jurybox.core.formats.recorded.logs.selection import LogSelection, part_names
from jurybox.core.formats.recorded.row import RecordedRow


def rows_of(logs: Sequence[EvaluationLog], options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield the rows of logs that are read together. By default, each run's figures are the tool's own."""
    if options.columns:
        raise InvalidInput.at(["columns"], "A log has no columns. Choose its voters with judges, voters or ignore.")
    if options.criteria and options.judges:
        raise InvalidInput.at(
            ["criteria"], "'criteria' keeps a log's scorers apart, so it cannot be used with 'judges'."
        )
    selection = LogSelection(join_logs(logs, notes), options)
    _check_scored(selection.runs, options, notes)
    if options.judges == "models":
        notes.read_as |= {"model": "voter", "sample": "item", "target": "gold"}
        rows, builder = rows_by_models(selection, notes), RowBuilder(options, notes, {})
    else:
        options = _with_default_judges(selection.runs, options, notes)
        notes.read_as |= {"model": "system", "sample": "group"}
        # These rows bring their own scales, since a log may hold verdicts beside its grades.
        rows, builder = rows_by_scores(selection, options, notes), RowBuilder(replace(options, scale=None), notes, {})
    for number, fields in enumerate(rows, start=1):
        try:
            row = builder.build(number, fields, is_sample=True)
        except InvalidInput as error:
            raise error.under("sample", fields["item"]) from None
        yield row


def _check_scored(runs: Sequence[LoggedRun], options: ReadOptions, notes: Notes) -> None:
    """Refuse a run that has no scores, or only warn of it where the models are the judges."""
    scored = {run.id for run in runs if run.unreproducible or any(response.scores for response in run.responses)}
    for run in runs:
        if run.id in scored:
            continue
        if options.judges != "models":
            by_models = Suggestion.of("To vote on the models' answers without scoring it", judges="models")
            raise InvalidInput.at(
                [run.file] if run.file else [], "The log is unscored: no sample has a score.", by_models
            )
        notes.warn("A log is unscored, so its models' whole responses were read as their answers.")


def _with_default_judges(runs: Sequence[LoggedRun], options: ReadOptions, notes: Notes) -> ReadOptions:
    """Return the options, with `judges=scorers` where none was given and the tool has no result of its own to follow.

    InvalidInput is raised where `voters` or `ignore` names a part of a score that the tool's own result needs whole.
    """
    if options.judges:
        return options
    if not options.criteria and not all(run.has_own_result for run in runs):
        notes.warn(
            "Inspect AI counts a list, or a verdict such as 'PASS', as 0. So its figures were set aside, and the "
            "scorers were read as the judges of one question."
        )
        return replace(options, judges="scorers")
    if named := sorted(part_names(runs).intersection([*options.voters, *options.ignore])):
        message = f"{quote(named[0])} is only a part of the tool's own verdict."
        raise InvalidInput.at(["judges"], message, Suggestion.of("To choose among the parts", judges="scorers"))
    return options
