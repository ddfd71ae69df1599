"""Puts a request for an election into its panel's vocabulary, before it is counted and stored."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.tasks.task import Criterion, Task
from jurybox.core.tasks.vocabulary import Vocabulary, are_booleans, label_keys
from jurybox.core.voting import Contest
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.names import fold, listed
from jurybox.core.voting.reading.text import as_text

Request = dict[str, Any]
Respell = Callable[[Any], Any]


class Completed(NamedTuple):
    """A request with its task's candidates or scale, and with each vote spelt as the label that it means."""

    request: Request
    respelt: dict[str, str]
    """The label that took the place of each word that was changed."""
    profile_as_sent: object = None
    """The request's own profile, where any word was changed."""


def read_in_vocabulary(
    request: Any, get_task: Callable[[], Task | None], read: Callable[[Any], Contest]
) -> tuple[Completed, Contest]:
    """Complete a request from its panel's task, and read it with `read`.

    Most requests declare their candidates and spell them exactly. `get_task` is not called for those, since on a server
    it costs a query.
    """
    if not _is_well_formed(request):
        return Completed(request, {}), read(request)
    contest = None
    if _declares_answers(request):
        try:
            contest = read(request)
            if not contest.profile.free_text:
                return Completed(request, {}), contest
        except InvalidInput:
            pass  # The vocabulary may know the word. If not, the second reading raises this again.
    completed = complete(request, get_task())
    if contest is None or completed.respelt:
        contest = read(completed.request)
    if respelt := completed.respelt:
        labels = dict.fromkeys(respelt.values())
        said = [f"{listed([w for w in respelt if respelt[w] == label])} counted as {quote(label)}." for label in labels]
        contest.profile = replace(contest.profile, conventions=[*contest.profile.conventions, *said])
    return completed, contest


def complete(request: Request, task: Task | None) -> Completed:
    """Give a request the task's labels or scale where it declares none, and respell its votes as labels.

    The request has not been validated. Whatever is malformed in it is left as it is, for `read_contest` to refuse.
    """
    name, profile_as_sent = request.get("criterion"), request["profile"]
    criterion = task.criterion(name if isinstance(name, str) else None) if task else None
    if task and not _declares_answers(request):
        request = _with_answers_of(request, criterion or _refuse_criterion(name, task))
    vocabulary = _vocabulary_of(request, criterion)
    if vocabulary is None:
        return Completed(request, {})
    respelt: dict[str, str] = {}
    as_declared = set(map(fold, vocabulary.labels))

    def respell(value: Any) -> Any:
        """Return the label that a vote means and record the change, or return the vote if it needs no change."""
        word = _word_in(value)
        if word is None or fold(word) in as_declared or (label := vocabulary.label_of(word)) is None:
            return value
        return respelt.setdefault(word, label)

    def respell_answer(value: Any) -> Any:
        """Respell a free-text answer, unless the count would match it anyway: its own wording is then stored."""
        label = (word := _word_in(value)) and vocabulary.label_of(word)
        return value if not word or not label or answer_key(word) == answer_key(label) else respell(value)

    ballots = [_respelt_ballot(ballot, respell, respell_answer) for ballot in request["profile"]["ballots"]]
    changed = request | {"profile": request["profile"] | {"ballots": ballots}}
    if isinstance(veto := request.get("veto"), dict) and "against" in veto:
        changed["veto"] = veto | {"against": respell(veto["against"])}
    return Completed(changed, respelt, profile_as_sent) if respelt else Completed(request, {})


def outcome_in_vocabulary(outcome: object, contest: Contest, task: Task | None) -> object:
    """Return the candidate or label that an outcome means by the panel's vocabulary, or else the outcome as it is."""
    word, profile = _word_in(outcome), contest.profile
    if word is None or word in profile.candidates or contest.rule.reads == "estimate":
        return outcome
    criterion = (task and task.criterion(contest.request.criterion)) or Criterion()
    if profile.declared:
        return Vocabulary(profile.candidates, criterion.aliases).label_of(word) or outcome
    if criterion.labels:  # The election was held before the task was set.
        word = Vocabulary(criterion.labels, criterion.aliases).label_of(word) or word
    if are_booleans([word, *profile.candidates]):
        word = Vocabulary(profile.candidates).label_of(word) or word
    return outcome if word == _word_in(outcome) else word


def _is_well_formed(request: Any) -> bool:
    """Tell whether a request has the least shape needed to respell it: a `profile` with a list of `ballots`."""
    profile = request.get("profile") if isinstance(request, dict) else None
    return isinstance(profile, dict) and isinstance(profile.get("ballots"), list)


def _declares_answers(request: Request) -> bool:
    """Tell whether a request gives its own candidates or scale."""
    return request["profile"].get("candidates") is not None or request.get("scale") is not None


def _refuse_criterion(name: object, task: Task) -> Criterion:
    """Refuse a request whose criterion the task lacks, since its votes would silently be taken for free text."""
    fault = "must be named" if name is None else f"{quote(name)} is not in the panel's task"
    raise InvalidInput.at(("criterion",), f"The criterion {fault}.{suggest(str(name), task.criteria or ())}")


def _with_answers_of(request: Request, criterion: Criterion) -> Request:
    """Return the request with the criterion's scale, or with the criterion's labels as its candidates."""
    if criterion.scale:
        return request | {"scale": list(criterion.scale)}
    if criterion.labels:
        return request | {"profile": request["profile"] | {"candidates": list(criterion.labels)}}
    return request


def _vocabulary_of(request: Request, criterion: Criterion | None) -> Vocabulary | None:
    """Return the labels that the request's votes may mean. Free text has none, unless every vote is a boolean."""
    options = request.get("options")
    if isinstance(options, dict) and (options.get("matching") == "exact" or options.get("same")):
        return None  # The caller has said how to match answers.
    candidates = request["profile"].get("candidates")
    if candidates is not None:
        is_valid = isinstance(candidates, list) and all(isinstance(name, str) for name in candidates)
        return Vocabulary(candidates, criterion.aliases if criterion else None) if is_valid else None
    words = []
    for word in _plain_votes(request["profile"]["ballots"]):
        if not are_booleans([word]):
            return None
        words.append(word)
    # Reversed, so that the first spelling of each boolean is the one that stays.
    return Vocabulary(list(dict(zip(label_keys(words[::-1]), words[::-1], strict=True)).values())) if words else None


def _plain_votes(ballots: list[Any]) -> Iterator[str]:
    """Yield the text of each ballot that is one choice or one answer."""
    for ballot in ballots:
        if isinstance(ballot, dict) and (word := _word_in(ballot.get("choice", ballot.get("answer")))) and word.strip():
            yield word


def _respelt_ballot(ballot: Any, respell: Respell, respell_answer: Respell) -> Any:
    """Return a copy of a ballot in which `respell` has been applied to every name of a candidate."""
    if not isinstance(ballot, dict):
        return ballot
    changed = dict(ballot)
    for field, vote in ballot.items():
        if field == "choice":
            changed[field] = respell(vote)
        elif field == "answer":
            changed[field] = respell_answer(vote)
        elif field in ("ranking", "approved") and isinstance(vote, list):
            changed[field] = [list(map(respell, tier)) if isinstance(tier, list) else respell(tier) for tier in vote]
        elif field in ("distribution", "scores") and isinstance(vote, dict):
            by_label = {respell(name): value for name, value in vote.items()}
            changed[field] = by_label if len(by_label) == len(vote) else vote  # Two words for a label are refused.
    return changed


def _word_in(value: object) -> str | None:
    """Return a vote or an outcome as text, or None where it is no text, number or boolean."""
    if isinstance(value, str):
        return value
    try:
        text = as_text(value)
    except InvalidInput:
        return None
    return text if isinstance(text, str) else None
