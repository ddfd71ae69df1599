"""Reads what `promptfoo eval -o results.json` writes, or `-o results.jsonl` with one result on each line."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded.logs.naming import number_repeats, short_digest, system_name
from jurybox.core.formats.recorded.logs.parsing import convert, parse_json_lines, text_or_json
from jurybox.core.formats.recorded.logs.runs import FAIL, PASS, EvaluationLog, LoggedResponse, LoggedRun, LoggedScore

_TOOL = "promptfoo"
_PROVIDER_ERROR = 2
"""The `failureReason` of a test that could not be run."""


class _Assertion(Struct):
    type: str = ""
    value: Any = None
    metric: str | None = None
    provider: Any = None
    weight: float | None = None


class _Grading(Struct, rename={"passed": "pass", "components": "componentResults"}):
    passed: bool = False
    reason: Any = None
    assertion: _Assertion | None = None
    components: list["_Grading"] | None = None
    metadata: dict[str, Any] | None = None


class _Provider(Struct):
    id: str = ""
    label: str | None = None


class _Prompt(Struct):
    raw: str = ""
    label: str = ""


class _Response(Struct):
    output: Any = None


class _Test(Struct, rename={"assertions": "assert"}):
    description: str | None = None
    assertions: list[_Assertion] = []
    metadata: dict[str, Any] | None = None


class _Result(Struct, rename="camel"):
    provider: _Provider
    prompt: _Prompt
    id: str = ""
    test_idx: int = 0
    prompt_idx: int = 0
    vars: dict[str, Any] = {}
    test_case: _Test | None = None
    response: _Response | None = None
    success: bool | None = None
    error: Any = None
    grading_result: _Grading | None = None
    failure_reason: int = 0

    @property
    def test(self) -> _Test:
        """The test that this is a result of, which is empty where the log leaves it out."""
        return self.test_case or _Test()

    @property
    def variables(self) -> dict[str, Any]:
        """The test's variables, without those that promptfoo adds for one run."""
        return {name: value for name, value in self.vars.items() if not name.startswith("__") and name != "sessionId"}


class _Summary(Struct):
    results: list[_Result]


class _Config(Struct):
    providers: Any = None


class _Output(Struct, rename="camel"):
    results: _Summary
    eval_id: str | None = None
    config: _Config | None = None


def read_results(name: str, document: object) -> EvaluationLog:
    """Read a `results.json`."""
    output = convert(document, _Output, _TOOL)
    providers = output.config and output.config.providers
    return _read_runs(name, output.eval_id, output.results.results, providers if isinstance(providers, list) else [])


def read_result_lines(name: str, text: str) -> EvaluationLog:
    """Read a `results.jsonl`, which does not hold the providers' settings."""
    return _read_runs(name, None, list(parse_json_lines(text, lambda line: convert(line, _Result, _TOOL))), [])


def _read_runs(name: str, eval_id: str | None, results: list[_Result], providers: list[Any]) -> EvaluationLog:
    """Make a run of each column of promptfoo's table, which is one provider with one prompt. A repeat is an epoch."""
    if not results:
        raise InvalidInput.at((), "The log has no samples.")
    results.sort(key=lambda result: (result.test_idx, result.prompt_idx))  # They are written as they finish.
    columns: defaultdict[tuple[int, str, str], list[LoggedResponse]] = defaultdict(list)
    epochs: Counter[object] = Counter()
    for result, sample in zip(results, _sample_ids(results), strict=True):
        column = result.prompt_idx, result.provider.label or result.provider.id, result.prompt.label
        epochs[column, sample] += 1
        columns[column].append(_response(result, sample, epochs[column, sample]))
    # The first result's id is in both kinds of file, so it tells that two files are copies of one run.
    log_id = results[0].id or eval_id or name
    runs = []
    for column in sorted(columns):
        _, provider, prompt = column
        system = _system(provider, prompt, providers)
        runs.append(LoggedRun(name, f"{log_id}/{column}", provider, system, None, columns[column]))
    if any(result.failure_reason == _PROVIDER_ERROR for result in results):
        runs[0].warnings.append("Some tests ended in an error. promptfoo's own verdict counts those as not passed.")
    return EvaluationLog(runs)


def _system(provider: str, prompt: str, providers: list[Any]) -> str:
    """Name a column's system by its provider and its prompt, and by the provider's config if the log has it."""
    entries = [
        each for each in providers if isinstance(each, dict) and provider == (each.get("label") or each.get("id"))
    ]
    config = entries[0]["config"] if len(entries) == 1 and isinstance(entries[0].get("config"), dict) else {}
    numbers = {key: value for key, value in config.items() if isinstance(value, int | float)}
    return system_name(provider, [prompt] if prompt else [], numbers, config | dict.fromkeys(numbers))


def _sample_ids(results: list[_Result]) -> Iterator[str]:
    """Yield an id for each result's test, from its description and variables, since its position may change.

    Tests that differ only in their assertions are numbered.
    """
    variants: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for result in results:
        digest = short_digest([result.test.description, result.variables], 12)
        number = variants[digest].setdefault(repr(result.test.assertions), len(variants[digest]) + 1)
        yield digest if number == 1 else f"{digest} #{number}"


def _response(result: _Result, sample: str, epoch: int) -> LoggedResponse:
    """Read one result. Its one score is promptfoo's own verdict, whose parts are its assertions."""
    grading, has_failed = result.grading_result or _Grading(), result.failure_reason == _PROVIDER_ERROR
    has_passed = grading.passed if result.success is None else result.success
    verdict = LoggedScore(
        _TOOL,
        PASS if has_passed else FAIL,
        reason=text_or_json(grading.reason or result.error),
        parts=() if has_failed else _assertion_scores(grading),
    )
    return LoggedResponse(
        sample,
        epoch,
        question=result.prompt.raw,
        text=text_or_json(result.response and result.response.output),
        scores=[verdict],
        has_failed=has_failed,
        targets=_targets(result),
        metadata=result.variables | (result.test.metadata or {}),
    )


def _assertion_scores(grading: _Grading) -> tuple[LoggedScore, ...]:
    """Return a score for each of a test's assertions, except those of weight 0, which only measure and always pass."""
    checks = [(check, _assertion_of(check)) for check in _outermost(grading.components or [grading])]
    voting = [(check, assertion) for check, assertion in checks if assertion and assertion.weight != 0]
    return tuple(
        LoggedScore(
            name,
            None if (check.metadata or {}).get("graderError") else PASS if check.passed else FAIL,
            reason=text_or_json(check.reason),
        )
        for name, (check, _) in zip(number_repeats(_scorer_name(each) for _, each in voting), voting, strict=True)
    )


def _outermost(checks: list[_Grading]) -> Iterator[_Grading]:
    """Yield the checks that are no part of another. promptfoo lists a check's components again just after it."""
    position = 0
    while position < len(checks):
        yield (check := checks[position])
        position += 1
        components = check.components or []
        following = checks[position : position + len(components)]
        if [(each.passed, each.reason) for each in following] == [(each.passed, each.reason) for each in components]:
            position += len(components)


def _assertion_of(check: _Grading) -> _Assertion | None:
    """Return the assertion that a check is the result of. That of an `assert-set` is in the check's metadata."""
    if check.assertion or not (written := (check.metadata or {}).get("assertionSet")):
        return check.assertion or (_Assertion("assert-set") if check.components else None)
    return convert(written, _Assertion, _TOOL)


def _scorer_name(assertion: _Assertion) -> str:
    """Name an assertion by its metric or its type, with the model that grades it, if any."""
    provider = assertion.provider
    grader = provider.get("label") or provider.get("id") if isinstance(provider, dict) else provider
    name = assertion.metric or assertion.type
    return f"{name} ({grader})" if isinstance(grader, str) else name


def _targets(result: _Result) -> tuple[str, ...]:
    """Return the value of the test's first `equals`, unless it is a file or a template that only promptfoo can read.

    A template that is one variable, as in `{{ answer }}`, is filled in.
    """
    target = next((text_or_json(each.value) for each in result.test.assertions if each.type == "equals"), "")
    variable = target.strip().removeprefix("{{").removesuffix("}}").strip()
    if target.lstrip().startswith("{{") and variable in result.vars:
        target = text_or_json(result.vars[variable])
    return (target,) if target and "{{" not in target and not target.startswith(("file://", "package:")) else ()
