"""Reads Inspect AI's scores: its words for verdicts, objects of several scores, and panels of graders."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from jurybox.core.formats.cells import read_grade
from jurybox.core.formats.recorded.logs.inspect_ai.shapes import EvalSpec, InspectScore
from jurybox.core.formats.recorded.logs.naming import number_repeats
from jurybox.core.formats.recorded.logs.runs import FAIL, PARTIAL, PASS, LoggedScore, ScoreValue, as_score_value
from jurybox.core.tasks.vocabulary import is_non_answer

_INSPECTS_LETTERS = ("C", "P", "I", "N")
_INSPECTS_WORDS = ("yes", "no", "true", "false")
"""With the letters, the only words that Inspect AI turns into numbers. It counts any other word, or a list, as 0."""
_VERDICTS = {
    **dict.fromkeys(["c", "y", "yes", "true", "pass", "passed", "correct", "right", "success"], PASS),
    **dict.fromkeys(["p", "partial", "partially correct"], PARTIAL),
    **dict.fromkeys(["i", "n", "no", "false", "fail", "failed", "incorrect", "wrong", "failure"], FAIL),
}


class ScoreReader:
    """A reader of one log's scores, which first looks at all of them to learn what each scorer's words mean.

    Attributes:
        has_unknown_verdicts: Whether a scorer gives verdicts in a form that Inspect AI itself counts as 0.
    """

    def __init__(self, spec: EvalSpec, scores: Iterable[Mapping[str, InspectScore]]) -> None:
        self._spec = spec
        self._scorers_with_keys: set[str] = set()
        self.has_unknown_verdicts = False
        words: defaultdict[tuple[str, str | None], set[str]] = defaultdict(set)
        for by_scorer in scores:
            for scorer, score in by_scorer.items():
                for key, value in _values_by_key(score.value):
                    if key is not None:
                        self._scorers_with_keys.add(scorer)
                    self.has_unknown_verdicts |= isinstance(value, list)
                    words[scorer, key].update(filter(_is_word, value if isinstance(value, list) else [value]))
        # Among the labels A, B and C, the last is no verdict.
        self._labelled = {source for source, own in words.items() if not all(map(_verdict_of, own))}
        verdicts = {word for source, own in words.items() if source not in self._labelled for word in own}
        self.has_unknown_verdicts |= any(
            word not in _INSPECTS_LETTERS and word.lower() not in _INSPECTS_WORDS for word in verdicts
        )

    def metric_name(self, scorer: str, key: str | None, reducer: str | None = None) -> str:
        """Name the figure of a scorer, or of one key of its scores, as in `match`, `tone` or `match (max)`."""
        name = scorer if key is None else f"{scorer}/{key}" if len(self._scorers_with_keys) > 1 else key
        return name if reducer in (None, "mean") else f"{name} ({reducer})"

    def read(self, scorer: str, score: InspectScore, reducer: str | None = None) -> Iterator[LoggedScore]:
        """Yield a scorer's score, or one for each key where its value is an object."""
        for key, written in _values_by_key(score.value):
            value, metric = self._value(scorer, key, written), self.metric_name(scorer, key, reducer)
            whole = LoggedScore(scorer, value, metric, key, score.explanation, score.answer)
            votes = written if isinstance(written, list) else None if reducer else _panel_votes(score, key)
            yield self._with_parts(whole, votes) if votes else whole

    def _with_parts(self, whole: LoggedScore, votes: list[Any]) -> LoggedScore:
        """Return a score with its graders' votes as its parts. The one explanation goes to those that agree with it."""
        values = [self._value(whole.scorer, whole.criterion, vote) for vote in votes]
        parts = tuple(
            replace(whole, scorer=name, value=value, reason=whole.reason if whole.value in (value, None) else None)
            for name, value in zip(self._grader_names(whole.scorer, len(votes)), values, strict=True)
        )
        return replace(whole, parts=parts, is_majority=2 * values.count(whole.value) > len(values))

    def _grader_names(self, scorer: str, count: int) -> list[str]:
        """Name a panel's graders by their models where the log lists those, and otherwise by their positions."""
        options = next((spec.options for spec in self._spec.scorers or () if spec.name == scorer), None) or {}
        models = options.get("model") or (self._spec.model_roles or {}).get(str(options.get("model_role", "grader")))
        if isinstance(models, list) and len(models) == count:
            names = [model.get("model") if isinstance(model, dict) else model for model in models]
            if all(isinstance(name, str) for name in names):
                return number_repeats(f"{scorer} ({name})" for name in names)
        return [f"{scorer} #{position}" for position in range(1, count + 1)]

    def _value(self, scorer: str, key: str | None, written: object) -> ScoreValue:
        """Convert one written value into a verdict, a number or a label."""
        if not isinstance(written, str):
            return as_score_value(written)
        if (number := read_grade(written)) is not None:
            return as_score_value(number if isinstance(number, int) else float(number))
        return written if (scorer, key) in self._labelled else _verdict_of(written) or written


def _values_by_key(value: object) -> Iterable[tuple[str | None, Any]]:
    """Return the members of a score's value that is an object, or else the value itself under the key None."""
    return value.items() if isinstance(value, dict) else [(None, value)]


def _panel_votes(score: InspectScore, key: str | None) -> list[Any] | None:
    """Return the votes that a panel of graders recorded in a score's `metadata.panel.votes`, if there are any."""
    match score.metadata:
        case {"panel": {"votes": list(votes)}}:
            return [vote.get(key) if isinstance(vote, dict) else vote for vote in votes]
    return None


def _is_word(value: object) -> bool:
    """Say whether a value is text other than a number or a word for no answer, such as `ERROR`."""
    return isinstance(value, str) and read_grade(value) is None and not is_non_answer(value)


def _verdict_of(word: str) -> str | None:
    """Return `pass`, `partial` or `fail` for a word that means one of them, in any letter case."""
    return _VERDICTS.get(word.strip().rstrip(".").lower().replace("_", " "))
