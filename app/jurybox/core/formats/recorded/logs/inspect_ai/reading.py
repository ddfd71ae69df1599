"""Reads an Inspect AI log into a run."""

import re
from collections.abc import Iterable

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.recorded.logs.archive import Archive
from jurybox.core.formats.recorded.logs.inspect_ai.epochs import reduce_epochs
from jurybox.core.formats.recorded.logs.inspect_ai.scores import ScoreReader
from jurybox.core.formats.recorded.logs.inspect_ai.shapes import (
    EpochReduction,
    EvalPlan,
    EvalResults,
    InspectLog,
    InspectMessage,
    InspectSample,
)
from jurybox.core.formats.recorded.logs.naming import option_letters, system_name
from jurybox.core.formats.recorded.logs.parsing import convert, parse_json
from jurybox.core.formats.recorded.logs.runs import EvaluationLog, LoggedResponse, LoggedRun
from jurybox.core.voting.names import listed

_TOOL = "Inspect AI"
_HEADERS = ("header.json", "_journal/start.json")
"""The members that may describe the run. One that has not ended has only the second."""
_REDUCTIONS = "reductions.json"
_SAMPLE = re.compile(r"samples/.*_epoch_[0-9]+(?:/sample)?\.json", re.DOTALL)
_CONNECTION_SETTING = re.compile(r".*(connections|retries|timeout)|batch|cache.*")
"""The settings for generation that change how a model is reached, and not what it answers."""


def is_log(archive: Archive) -> bool:
    """Say whether a zip archive is a `.eval` log."""
    return any(name in archive.names for name in _HEADERS)


def read_json(name: str, document: object) -> EvaluationLog:
    """Read a log that was written with `--log-format json`."""
    log = convert(document, InspectLog, _TOOL)
    return _read_run(name, log, log.samples or [])


def read_archive(name: str, archive: Archive) -> EvaluationLog:
    """Read a `.eval` log, unpacking one sample at a time."""
    headers = [header for header in _HEADERS if header in archive.names]
    if not headers:
        raise InvalidInput.at((), "This archive is not a log of Inspect AI.")
    members = archive.read([headers[0], *filter(_SAMPLE.fullmatch, archive.names)])
    log = convert(parse_json(next(members)[1]), InspectLog, _TOOL)
    if _REDUCTIONS in archive.names:
        ((_, reductions),) = archive.read([_REDUCTIONS])
        log.reductions = convert(parse_json(reductions), list[EpochReduction], _TOOL)
    return _read_run(name, log, (convert(parse_json(contents), InspectSample, _TOOL) for _, contents in members))


def _read_run(name: str, log: InspectLog, samples: Iterable[InspectSample]) -> EvaluationLog:
    """Build the run from a log's header and samples, and check its scores against the figures that it reports."""
    spec, status = log.eval, f"Its run's status is {quote(log.status)}"
    # Samples finish in any order, so they are sorted as Inspect AI sorts them.
    found = {(s.epoch, str(s.id).zfill(20), str(s.id)): (_response(spec.task, s), s.scores or {}) for s in samples}
    scored = [found[key] for key in sorted(found)]
    if not scored:
        raise InvalidInput.at((), f"The log has no samples. {status}.")
    reader = ScoreReader(spec, (scores for _, scores in scored))
    for response, scores in scored:
        response.scores = [each for scorer, score in scores.items() for each in reader.read(scorer, score)]
    run = LoggedRun(name, spec.task_id or name, spec.model, _system(log), spec.task, [each for each, _ in scored])
    run.recency = spec.created, log.status == "success"
    if log.status != "success":
        run.warnings.append(f"A log may lack samples. {status}.")
    if reader.has_unknown_verdicts:
        run.has_own_result = False
    else:
        reduce_epochs(run, log.reductions or [], reader)
        _check_results(run, log.results or EvalResults(), reader)
    return EvaluationLog([run])


def _check_results(run: LoggedRun, results: EvalResults, reader: ScoreReader) -> None:
    """Compare the run's scores with each reported accuracy or mean, and warn of scorers that report neither."""
    reported: dict[str | None, float] = {}
    others: dict[str, None] = {}
    for score in results.scores:
        scorer = score.scorer or score.name
        metric = reader.metric_name(scorer, None if score.name == scorer else score.name, score.reducer)
        figure = score.metrics.get("accuracy") or score.metrics.get("mean")
        if figure and figure.value is not None:
            reported[metric] = figure.value
        else:
            others[metric] = None
    run.check_figures(reported)
    if unchecked := [metric for metric in others if metric not in reported]:
        run.warnings.append(
            f"Inspect AI reports no accuracy or mean for {listed(unchecked)}. Its other metrics are not reproduced."
        )


def _system(log: InspectLog) -> str:
    """Name the run's system by its model, its task's arguments, its solvers and its settings for generation."""
    spec, plan = log.eval, log.plan or EvalPlan()
    config = spec.model_generate_config | plan.config
    config = {key: value for key, value in config.items() if not _CONNECTION_SETTING.fullmatch(key)}
    numbers = {key: value for key, value in config.items() if isinstance(value, int | float)}
    solvers = [step.solver for step in plan.steps] or [spec.solver or "generate"]
    arguments = [step.params for step in plan.steps if step.params not in ({}, {"tool_calls": "loop"})]
    hidden = {
        "config": {key: value for key, value in config.items() if key not in numbers},
        "solvers": arguments or spec.solver_args,
        "model": spec.model_args,
    }
    steps = [] if solvers == ["generate"] else solvers
    return system_name(spec.model, steps, numbers | spec.task_args, hidden)


def _response(task: str, sample: InspectSample) -> LoggedResponse:
    """Read a sample's question, response and targets. Its scores are added once all the samples are known."""
    asked = [InspectMessage(sample.input, "user")] if isinstance(sample.input, str) else sample.input
    question = "\n\n".join(sample.text_of(message) for message in asked if message.role != "system")
    targets = tuple(filter(None, map(str.strip, [sample.target] if isinstance(sample.target, str) else sample.target)))
    options = option_letters(len(sample.choices or ()))
    if options and len(targets) > 1:  # The choice scorer wants all of them.
        targets = (", ".join(sorted(targets)),)
    return LoggedResponse(
        sample=f"{task}/{sample.id}",
        epoch=sample.epoch,
        question=question + "".join(f"\n{a}) {text}" for a, text in zip(options, sample.choices or (), strict=True)),
        text=sample.text_of(sample.output.choices[0].message) if sample.output and sample.output.choices else "",
        scores=[],
        has_failed=bool(sample.error),
        targets=targets,
        candidates=options or None,
        metadata=sample.metadata or {},
    )
