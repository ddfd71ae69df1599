"""A fast path for the commonest stored election: named voters, who chose or ranked declared candidates as spelt.

What is stored has been validated once already. Any field that is not listed here sends it the ordinary way.
"""

from typing import Annotated, Any

from msgspec import DecodeError, Meta, Raw, Struct
from msgspec.json import Decoder

from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import FAILED
from jurybox.core.voting import RULES, Item


class _Ballot(Struct, forbid_unknown_fields=True, gc=False):
    voter: str
    choice: str | None = None
    ranking: Annotated[list[str], Meta(min_length=1)] | None = None
    failed: bool | str = False
    reason: str | None = None


class _Profile(Struct, forbid_unknown_fields=True):
    candidates: tuple[str, ...]
    ballots: list[_Ballot]


class _Metadata(Struct):
    simulated: Any = None


class _Request(Item, frozen=True, kw_only=True, forbid_unknown_fields=True):
    rule: str
    profile: _Profile
    panel: str
    options: Raw = Raw()
    metadata: _Metadata | None = None


_REQUEST = Decoder(_Request)


def read_plain_choices(request: Raw) -> Observation | None:
    """Return what `observe` would give for a stored request, or None where the request is not that plain."""
    try:
        read = _REQUEST.decode(request)
        candidates, ballots = read.profile.candidates, read.profile.ballots
        positions = {None: FAILED} | {name: position for position, name in enumerate(candidates)}
        choices = tuple([positions[ballot.ranking[0] if ballot.ranking else ballot.choice] for ballot in ballots])
    except (DecodeError, KeyError):
        return None
    if RULES[read.rule].prepare:  # It may set the candidates.
        return None
    voters = tuple([ballot.voter for ballot in ballots])
    simulated = read.metadata is not None and read.metadata.simulated is True
    return Observation(candidates, voters, choices, Item.of(read), simulated=simulated)
