"""Reads free-text answers as their election grouped them, so that an upgrade never changes a panel's record."""

from dataclasses import replace
from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder
from pydantic import TypeAdapter

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import CandidateInfo, Contest
from jurybox.features.elections.entries import stored_contest


class _Details(Struct):
    groups: dict[str, list[int]] | None = None


class _Result(Struct):
    details: _Details


_RESULT = Decoder(_Result)
_INFO = TypeAdapter(dict[str, CandidateInfo])


def groups_in(result: Raw) -> dict[str, list[int]] | None:
    """Return the positions of the answers behind each candidate, or None where no ballot was a free-text answer."""
    return _RESULT.decode(result).details.groups


def contest_as_grouped(stored_request: Raw, result: Raw, unheard: Any) -> Contest | None:
    """Return the election with each answer as a choice of its stored group.

    It is None where the election has no answers, and where other ballots name undeclared candidates beside them, since
    the result does not say which group each of those names joined.
    """
    if (groups := groups_in(result)) is None:
        return None
    request = loads_stored(stored_request)
    profile = request["profile"]
    group_at = {position: name for name, positions in groups.items() for position in positions}
    ballots = [
        {"voter": ballot.get("voter"), "choice": group_at.get(position)} if "answer" in ballot else ballot
        for position, ballot in enumerate(profile["ballots"])
    ]
    is_declared = profile.get("candidates") is not None
    has_only_answers = all(ballot.keys() & {"answer", "abstain", "failed"} for ballot in profile["ballots"])
    if not (is_declared or has_only_answers):
        return None
    # Declared, two groups stay apart even where their names differ only in case, as 3 nM and 3 nm do.
    candidates = {"candidates": list(groups)} if groups and not is_declared else {}
    request = request | {"profile": profile | candidates | {"ballots": ballots}, "veto": None}
    described = request.pop("candidate_info", None)  # It may name an answer that nobody gave.
    contest = stored_contest({"request": request, "unheard": unheard})
    contest.profile = replace(contest.profile, declared=is_declared)
    if described:
        contest.request = contest.request.model_copy(update={"candidate_info": _INFO.validate_python(described)})
    return contest
