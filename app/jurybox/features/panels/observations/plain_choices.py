"""A fast path for the commonest stored election: named voters, who each chose, ranked or answered plainly.

What is stored has been validated once already. Any field that is not listed here sends it the ordinary way.
"""

from datetime import datetime
from typing import Annotated, Any, NamedTuple

from msgspec import DecodeError, Meta, Raw, Struct
from msgspec.json import Decoder

from jurybox.core.record.content import question_digest
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import FAILED
from jurybox.core.voting import RULES, Item
from jurybox.core.voting.request import read_timestamp
from jurybox.features.panels.observations.stored_groups import groups_in


class _Ballot(Struct, forbid_unknown_fields=True, gc=False):
    voter: str
    choice: str | None = None
    answer: str | None = None
    ranking: Annotated[list[str], Meta(min_length=1)] | None = None
    failed: bool | str = False
    reason: str | None = None


class _Profile(Struct, forbid_unknown_fields=True):
    ballots: list[_Ballot]
    candidates: tuple[str, ...] | None = None


class _Request(Item, frozen=True, kw_only=True, forbid_unknown_fields=True):
    rule: str
    profile: _Profile
    panel: str
    options: Raw = Raw()
    metadata: dict[str, Any] | None = None
    occurred_at: str | None = None


_REQUEST = Decoder(_Request)


class PlainElection(NamedTuple):
    """What `observe` would give for a stored election, with its request's metadata and time."""

    observation: Observation
    metadata: dict[str, Any] | None
    occurred_at: datetime | None


def read_plain_choices(request: Raw, result: Raw) -> PlainElection | None:
    """Read a stored election without validating it again, or return None where it is not plain enough."""
    try:
        read = _REQUEST.decode(request)
        candidates, choices = _candidates_and_choices(read.profile, result)
    except (DecodeError, KeyError):
        return None
    if RULES[read.rule].prepare:  # It may set the candidates.
        return None
    metadata = read.metadata
    observation = Observation(
        candidates,
        tuple([ballot.voter for ballot in read.profile.ballots]),
        choices,
        Item.of(read),
        open_ended=read.profile.candidates is None,
        simulated=metadata is not None and metadata.get("simulated") is True,
        question=(metadata and question_digest(metadata)) or None,
    )
    return PlainElection(observation, metadata, read_timestamp(read.occurred_at) if read.occurred_at else None)


def _candidates_and_choices(profile: _Profile, result: Raw) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Return the candidates and each seat's choice. KeyError means that some name is not spelt as its candidate is."""
    ballots = profile.ballots
    names = [ballot.ranking[0] if ballot.ranking else ballot.choice for ballot in ballots]
    groups: dict[str, list[int]] = {}
    if any(ballot.answer is not None for ballot in ballots):
        if any(names):
            raise KeyError("Answers stand beside other ballots.")
        groups = groups_in(result) or {}
        for name, seats in groups.items():
            for seat in seats:
                names[seat] = name
    candidates = profile.candidates or tuple(groups)
    positions = {None: FAILED} | {name: position for position, name in enumerate(candidates)}
    return candidates, tuple([positions[name] for name in names])
