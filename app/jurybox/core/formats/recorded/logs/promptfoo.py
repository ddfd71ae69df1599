"""The results that `promptfoo eval -o results.json` writes, or `-o results.jsonl` with one on each line."""

import json
from collections import Counter
from hashlib import sha256
from typing import Any

from msgspec import Struct

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded.logs.attempts import FAIL, PASS, Log, ModelAttempt, Score, as_text, each_line, shaped

_TOOL = "promptfoo"
_SPLIT_ASSERTIONS = (
    "Each assertion is a voter, and their plurality decides. promptfoo's own pass rate, which wants them all, differs."
)
_PROVIDER_ERROR = 2
_LONGEST_LABEL = 60


class _Assertion(Struct):
    type: str = ""
    value: Any = None
    metric: str | None = None
    provider: Any = None
    weight: float | None = None


class _Grading(Struct, rename={"passed": "pass", "components": "componentResults"}):
    passed: bool = False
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


class _Result(Struct, rename="camel"):
    provider: _Provider
    prompt: _Prompt
    test_idx: int = 0
    prompt_idx: int = 0
    vars: dict[str, Any] = {}
    test_case: _Test | None = None
    response: _Response | None = None
    grading_result: _Grading | None = None
    failure_reason: int = 0


class _Summary(Struct):
    results: list[_Result]


class _Output(Struct, rename="camel"):
    results: _Summary
    eval_id: str | None = None


def read_results(name: str, document: object) -> Log:
    output = shaped(document, _Output, _TOOL)
    return _log(name, output.eval_id or name, output.results.results)


def read_result_lines(name: str, text: str) -> Log:
    """They are written as they finish, so they are put in the order of the other file."""
    results = each_line(text, lambda document: shaped(document, _Result, _TOOL))
    return _log(name, name, sorted(results, key=lambda result: (result.test_idx, result.prompt_idx)))


def _log(name: str, run: str, results: list[_Result]) -> Log:
    """A provider with one prompt is a model, an assertion is a scorer, and a repeat is an epoch."""
    if not results:
        raise InvalidInput.at((), "The log has no samples.")
    models, repeats, attempts = _models(results), Counter[tuple[str, str]](), []
    for result in results:
        test = result.test_case or _Test()
        sample, model = _sample(result, test), models[_column(result)]
        repeats[sample, model] += 1
        response = as_text(result.response and result.response.output)
        has_failed = result.failure_reason == _PROVIDER_ERROR
        scores = {} if has_failed or not result.grading_result else _scores(result.grading_result)
        targets = tuple(as_text(assertion.value) for assertion in test.assertions if assertion.type == "equals")
        attempts.append(
            ModelAttempt(
                sample,
                model,
                repeats[sample, model],
                question=result.prompt.raw,
                response=response,
                answer=None if has_failed else response or None,
                scores={None: scores} if scores else {},
                targets=tuple(_rendered(target, result.vars) for target in targets[:1] if _is_literal(target, result)),
            )
        )
    are_split = any({PASS, FAIL} <= set(scores.values()) for attempt in attempts for scores in attempt.scores.values())
    return Log(name, run, attempts, scorer_warning=_SPLIT_ASSERTIONS if are_split else None)


def _sample(result: _Result, test: _Test) -> str:
    """A test has no id, and its position changes with the configuration. So it goes by what it says."""
    given = {name: value for name, value in result.vars.items() if not name.startswith("__")}
    return sha256(json.dumps([test.description, given], sort_keys=True).encode()).hexdigest()[:12]


def _column(result: _Result) -> tuple[int, str, str]:
    return result.prompt_idx, result.provider.label or result.provider.id, result.prompt.label


def _models(results: list[_Result]) -> dict[tuple[int, str, str], str]:
    columns = sorted(set(map(_column, results)))
    has_prompts = len({prompt for _, _, prompt in columns}) > 1
    names = [f"{provider}: {prompt[:_LONGEST_LABEL]}" if has_prompts else provider for _, provider, prompt in columns]
    return dict(zip(columns, _numbered(names), strict=True))


def _scores(grading: _Grading) -> dict[str, Score]:
    """A set's members are listed beside it. An assertion of weight 0 only measures, and always passes."""
    checks = [(check, check.assertion) for check in grading.components or [grading] if check.assertion]
    checks = [(check, assertion) for check, assertion in checks if assertion.weight != 0]
    verdicts = [
        None if (check.metadata or {}).get("graderError") else PASS if check.passed else FAIL for check, _ in checks
    ]
    return dict(zip(_numbered([_scorer(assertion) for _, assertion in checks]), verdicts, strict=True))


def _scorer(assertion: _Assertion) -> str:
    provider = assertion.provider
    grader = provider.get("label") or provider.get("id") if isinstance(provider, dict) else provider
    name = assertion.metric or assertion.type
    return f"{name} ({grader})" if isinstance(grader, str) else name


def _numbered(names: list[str]) -> list[str]:
    uses: Counter[str] = Counter()
    numbered = []
    for name in names:
        uses[name] += 1
        numbered.append(name if uses[name] == 1 else f"{name} #{uses[name]}")
    return numbered


def _is_literal(target: str, result: _Result) -> bool:
    """A value may also be a template or a file, which only promptfoo can work out."""
    text = _rendered(target, result.vars)
    return bool(text) and "{{" not in text and not text.startswith(("file://", "package:"))


def _rendered(target: str, variables: dict[str, Any]) -> str:
    """`{{ answer }}` is the usual way to give every test its own target."""
    name = target.strip().removeprefix("{{").removesuffix("}}").strip()
    return as_text(variables[name]) if target.lstrip().startswith("{{") and name in variables else target
