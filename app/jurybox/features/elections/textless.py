"""Works out what stays of an election and of its outcomes once their text is erased.

Every field that stays is named here, and all others go. What stays is still an election that can be read and counted:
its labels keep their names, and each free-text answer is replaced by a stand-in.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from msgspec import to_builtins

from jurybox.core.record.text_facts import TextFacts
from jurybox.core.voting import Contest, InvalidInput, Item
from jurybox.core.voting.reading.text import as_text
from jurybox.core.voting.stand_ins import (
    LONGEST_LABEL,
    is_numbered,
    is_stand_in,
    is_verdict_word,
    numbered_stand_in,
    stand_in_for,
)
from jurybox.features.elections.choices import choice_labels
from jurybox.infra.storage.records import only

Rename = Callable[[str], str]
"""A function that returns the name under which a candidate is kept."""

_ERASED_CHOICE = "erased"

_CONTENTS = frozenset(
    {"engine", "on_record", "unheard", "replaces", "aliases", "stale"}
    | {"needs_same_content", "inherits_outcome", "has_labels", "text_facts"}
)
_SETTINGS = frozenset(
    {
        *Item.__struct_fields__,
        "panel",
        "rule",
        "tie_break",
        "seed",
        "electorate",
        "quorum",
        "top",
        "occurred_at",
        "scale",
    }
)
_OPTIONS = frozenset(
    {"matching", "by_field", "internal_ties", "min_weight", "min_share", "conclusion", "accuracy", "floor", "voter"}
    | {"calibration", "max_error", "coverage", "escalation_cost", "early_confidence"}
)
_OPTIONS_THAT_NAME = frozenset({"same", "agenda", "error_costs"})
_BALLOT = frozenset({"voter", "weight", "kind", "estimate", "judgements"})
_VOTES_THAT_NAME = frozenset({"choice", "ranking", "approved", "scores", "distribution"})
_RESULT = frozenset({"rule", "status", "reason", "tie_break", "turnout", "value", "interval", "confidence", "seed"})
_RESULTS_THAT_NAME = frozenset({"winners", "winner", "ranking", "tiers", "scores"})
_DETAILS = frozenset({"overruled", "weights", "calibration", "premises", "dilemma", "threshold", "outcomes_needed"})
_DETAILS_THAT_NAME = frozenset({"pairwise", "cycle", "expected_costs", "groups"})
_SHOWN = frozenset(
    {"drift", "inherited", "inherited_from", "recount_of", "text_erased", "closed_by", "usage", "voted_on"}
)
_EXCHANGE = frozenset({"voter", "model_id", "served_model", "cached"})
_POLL_ACCOUNT = frozenset({"closed_by", "on_record", "cast_by"})

_PLAIN_CONTENTS = _CONTENTS | {"request", "result", "shown"}
_PLAIN_REQUEST = _SETTINGS | {"profile", "options"}
_PLAIN_BALLOT = _BALLOT | _VOTES_THAT_NAME | {"comparisons", "answer", "abstain", "failed"}
_ERASED_NOTE = "The note was erased with the election's text."


class KeptNames:
    """The names under which one election's candidates, and the answers that people give it, are kept.

    A label keeps its name. That is a verdict word, or a short name that was declared, chosen by name, or is known to be
    a label. Any other name gets a stand-in, which holds digests only where a panel's statistics need them.
    """

    def __init__(self, contest: Contest, *, on_record: bool = True, has_labels: bool = False) -> None:
        profile = contest.profile
        self._candidates = profile.candidates
        self._is_estimate = contest.rule.reads == "estimate"
        self._keeps_short = has_labels or profile.declared or (bool(profile.candidates) and not profile.free_text)
        self._needs_digests = on_record and contest.request.panel is not None
        self._stand_ins: dict[str, str] = {}
        for name in profile.candidates:
            self(name)  # So that stand-ins are numbered in the order of the candidates.

    @classmethod
    def stored_in(cls, contents: Mapping[str, Any], contest: Contest) -> Self:
        """Return the names of the election that has these contents."""
        return cls(contest, on_record=contents["on_record"], has_labels=contents.get("has_labels", False))

    def __call__(self, name: str) -> str:
        """Return the name under which a candidate or an answer is kept: its own, or a stand-in."""
        if (self._keeps_short and len(name) <= LONGEST_LABEL) or self._is_estimate:
            return name
        if name not in self._stand_ins:
            if is_verdict_word(name) or is_stand_in(name):
                return name
            number = len(self._stand_ins) + 1
            self._stand_ins[name] = stand_in_for(name) if self._needs_digests else numbered_stand_in(number)
        return self._stand_ins[name]

    @property
    def has_stand_ins(self) -> bool:
        """Tell whether any name so far had to be replaced."""
        return bool(self._stand_ins)

    def stand_in_of(self, truth: str) -> str | None:
        """Return the stand-in for a person's answer, or None where that keeps its name.

        An answer that is no candidate always has digests, since nothing else would show whether two people agree.
        """
        if (kept := self(truth)) == truth:
            return None
        return kept if truth in self._candidates else stand_in_for(truth)

    def refuse_unmatched(self, truth: str) -> None:
        """Refuse an outcome that may well be one of the erased answers, where nothing is left to compare it with."""
        if truth not in self._candidates and any(map(is_numbered, self._candidates)):
            message = (
                "The text of this election's answers was erased, and each answer was replaced by a "
                "stand-in that begins with 'erased_'. Read the election, and give the stand-in of the "
                "right answer."
            )
            raise InvalidInput.at(["truth"], message)


def text_facts(request: Mapping[str, Any], asked: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Return the field `text_facts` for an election's or a poll's request, or nothing where it names no panel."""
    if request.get("panel") is None:
        return {}
    facts = TextFacts.of(request.get("metadata"), asked, has_id=request.get("item") is not None)
    return {"text_facts": to_builtins(facts)}


def textless_election(contents: Mapping[str, Any], contest: Contest) -> dict[str, Any] | None:
    """Return what stays of the contents of an election's record, or None where they hold no text."""
    names, request = KeptNames.stored_in(contents, contest), contents["request"]
    if len(scores := contents["result"]["scores"] or ()) > len(contest.profile.candidates):
        for name in scores:
            names(name)  # A calibration has added labels that nobody chose, which may be free text too.
    profile, has_plain_votes = (
        request["profile"],
        not names.has_stand_ins and _has_plain_votes(request["profile"], contest),
    )
    if has_plain_votes and _has_only_votes(contents):
        return None
    spelt = _by_candidate(contest, names)
    kept_profile = (
        profile if has_plain_votes else _textless_profile(profile, contest, spelt if names.has_stand_ins else None)
    )
    kept_request = textless_settings(request, spelt) | {"profile": kept_profile}
    if (guarded := contest.guarded) is not None:
        kept_request["veto"] = kept_request["veto"] | {"against": names(contest.profile.candidates[guarded])}
    parts = {
        "request": kept_request,
        "result": _textless_result(contents["result"], names),
        "shown": _textless_shown(contents.get("shown", {}), spelt),
        "kept": _textless_kept(contents.get("kept", {})),
    }
    textless = only(contents, _CONTENTS) | {name: part for name, part in parts.items() if part}
    if textless == contents:
        return None
    if contents["on_record"] and "text_facts" not in textless:
        textless |= text_facts(request, contents.get("kept", {}).get("asked"))
    return textless


def textless_settings(request: Mapping[str, Any], rename: Rename) -> dict[str, Any]:
    """Return what stays of the settings in the request for an election or a poll. Of its metadata, only `simulated`."""
    kept = only(request, _SETTINGS)
    if (request.get("metadata") or {}).get("simulated") is True:
        kept["metadata"] = {"simulated": True}
    if options := request.get("options"):
        kept["options"] = only(options, _OPTIONS) | _renamed_fields(options, _OPTIONS_THAT_NAME, rename)
    if veto := request.get("veto"):
        kept["veto"] = {"voters": veto["voters"], "against": rename(veto["against"])}
    if described := request.get("candidate_info"):
        kept["candidate_info"] = {rename(name): _textless_info(info) for name, info in described.items()}
    return kept | {name: value for name, value in request.items() if value is None or value == {}}


def textless_ballot(ballot: Mapping[str, Any], rename: Rename | None, answer: str | None) -> dict[str, Any]:
    """Return a ballot without its reasons, and with its candidates renamed. `answer` replaces any free-text answer."""
    kept: dict[str, Any] = {}
    for field, value in ballot.items():
        if field in _BALLOT or value is None:
            kept[field] = value
        elif field in _VOTES_THAT_NAME:
            kept[field] = _renamed(as_text(value), rename) if rename else value
        elif field == "comparisons":
            kept[field] = [_renamed_fields(sitting, sitting, rename) for sitting in value] if rename else value
        elif field == "answer":
            kept[field] = answer
        elif field in ("abstain", "failed"):
            kept[field] = True
    return kept


def _has_only_votes(contents: Mapping[str, Any]) -> bool:
    """Tell quickly whether an election's record has only fields that stay as they are, apart from its votes."""
    request = contents["request"]
    return (
        contents.keys() <= _PLAIN_CONTENTS
        and request.keys() <= _PLAIN_REQUEST
        and _OPTIONS.issuperset(request.get("options") or ())
        and _SHOWN.issuperset(contents.get("shown", ()))
    )


def _has_plain_votes(written: Mapping[str, Any], contest: Contest) -> bool:
    """Tell quickly whether the ballots of a request's profile hold nothing but votes for its candidates."""
    ballots, profile = written["ballots"], contest.profile
    if not _PLAIN_BALLOT.issuperset(set[str]().union(*ballots)):
        return False
    if profile.free_text and not {ballot.get("answer") for ballot in ballots} <= {None, *profile.candidates}:
        return False
    return not (profile.absent and any(isinstance(each.get("failed", each.get("abstain")), str) for each in ballots))


def _by_candidate(contest: Contest, names: KeptNames) -> Rename:
    """Return a function that gives any spelling of a candidate the name under which that candidate is kept."""
    profile, known = contest.profile, dict[str, str]()

    def rename(spelling: str) -> str:
        if spelling not in known:
            at = profile.find(spelling)
            known[spelling] = names(spelling if at is None else profile.candidates[at])
        return known[spelling]

    return rename


def _textless_profile(profile: Mapping[str, Any], contest: Contest, rename: Rename | None) -> dict[str, Any]:
    """Return what stays of a profile. Each answer becomes its group's name, or null where it was in none.

    `rename` is None where every candidate keeps its name, which spares going through the votes.
    """
    groups, kept_name = contest.profile.groups or {}, rename or str
    answers = {at: kept_name(name) for name, positions in groups.items() for at in positions}
    ballots = [textless_ballot(ballot, rename, answers.get(at)) for at, ballot in enumerate(profile["ballots"])]
    return only(profile, ["silent"]) | _renamed_fields(profile, ["candidates"], kept_name) | {"ballots": ballots}


def _textless_info(info: Mapping[str, Any]) -> dict[str, Any]:
    """Return what stays of a candidate's description: its author, its length, and its label or the label's stand-in."""
    return only(info, ("author", "length")) | _renamed_fields(info, ["label"], _short_or_stand_in)


def _short_or_stand_in(label: str) -> str:
    """Return a label as it is if it is short, and otherwise its stand-in."""
    return label if len(label) <= LONGEST_LABEL else stand_in_for(label)


def _textless_result(result: Mapping[str, Any], names: KeptNames) -> Mapping[str, Any]:
    """Return what stays of a result. Its sentences may quote candidates, so they go where any has a stand-in."""
    if not names.has_stand_ins:
        return result
    details = result["details"]
    kept = only(result, _RESULT) | _renamed_fields(result, _RESULTS_THAT_NAME, names)
    kept["details"] = only(details, _DETAILS) | _renamed_fields(details, _DETAILS_THAT_NAME, names)
    if "rounds" in details:
        kept["details"]["rounds"] = details["rounds"] and [_renamed_fields(e, e, names) for e in details["rounds"]]
    if "top" in result:
        kept["top"] = result["top"] and _renamed_fields(result["top"], result["top"], names)
    kept |= {"note": result["note"] and _ERASED_NOTE, "conventions": []}
    return {name: kept[name] for name in result if name in kept}


def _textless_shown(shown: Mapping[str, Any], rename: Rename) -> dict[str, Any]:
    """Return what stays of the fields that a feature adds to an election's reply."""
    kept = only(shown, _SHOWN)
    if choices := shown.get("choices"):
        kept["choices"] = dict(zip(choices, _textless_choices(list(choices.values())), strict=True))
    if "replies" in shown:
        kept["replies"] = [
            only(exchange, _EXCHANGE)
            | _renamed_fields(exchange, ["shown"], rename)
            | {"raw": None, "failed": exchange["failed"] and "failed", "detail": None, "notes": []}
            for exchange in shown["replies"]
        ]
    return kept


def _textless_kept(extras: Mapping[str, Any]) -> dict[str, Any]:
    """Return what stays of the fields that a feature stores beside an election."""
    kept = only(extras, ("token_details", "ensemble"))
    if "poll" in extras:
        kept["poll"] = only(extras["poll"], _POLL_ACCOUNT)
    if choices := extras.get("asked", {}).get("choices"):
        kept["asked"] = {"choices": _textless_choices(choices)}
    return kept


def _textless_choices(choices: list[str]) -> list[str]:
    """Return an ensemble's choices where they could be a panel's labels, and otherwise one word in place of each."""
    return list(choice_labels(choices)) or [_ERASED_CHOICE] * len(choices)


def _renamed_fields(fields: Mapping[str, Any], names: Iterable[str], rename: Rename) -> dict[str, Any]:
    """Return those of the named fields that are present, with every candidate in their values renamed."""
    return {name: _renamed(fields[name], rename) for name in names if name in fields}


def _renamed(value: Any, rename: Rename) -> Any:
    """Return a JSON value in which every string and every key is a candidate, with each of them renamed."""
    if isinstance(value, str):
        return rename(value)
    if isinstance(value, dict):
        return {rename(name): _renamed(inner, rename) for name, inner in value.items()}
    return [_renamed(inner, rename) for inner in value] if isinstance(value, list | tuple) else value
