"""Builds the API's replies about elections and outcomes.

A reply is made from the stored record and nothing else, so the first, a repeat and a later read all agree. What the
caller sent and what was counted pass through as `Raw` JSON: never parsed, so never altered.
"""

from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder

from jurybox.core.tasks.vocabulary import Vocabulary
from jurybox.core.voting import Item
from jurybox.features.elections.choices import choices_of
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.schemas import Outcome, Receipt
from jurybox.infra.storage.records import LogRecord

Reply = dict[str, Any]
"""The body of a reply, ready to be serialised by `dumps`."""


class StoredElection(Struct):
    """An election record's contents."""

    engine: str
    request: Raw
    result: dict[str, Raw]
    unheard: list[str] | int = 0
    shown: dict[str, Raw] = {}
    kept: dict[str, Raw] = {}
    has_labels: bool = False
    text_erased: bool = False


class RequestHeader(Item, frozen=True):
    """The fields of a request that describe its item and panel. They can be decoded without reading the ballots."""

    panel: str | None = None
    scale: list[Raw] | None = None
    metadata: Raw = Raw(b"null")


_STORED = Decoder(StoredElection)
_HEADER = Decoder(RequestHeader)


def stored(record: LogRecord) -> StoredElection:
    """Decode the contents of an election's record, leaving the request and the result's values as raw JSON."""
    return _STORED.decode(record.raw_contents())


def header_of(record: LogRecord) -> RequestHeader:
    """Return the item, panel, scale and metadata of a stored election's request."""
    return _HEADER.decode(stored(record).request)


def election_reply(record: LogRecord) -> Reply:
    """Return the reply for a newly held election, which has its result but not its outcome or request."""
    return _common_fields(record, stored(record))


def listed_reply(record: LogRecord, outcome: LogRecord | None) -> Reply:
    """Return an election as a list shows it, with its result and its outcome."""
    return election_reply(record) | {"outcome": outcome and outcome_reply(outcome, record)}


def full_reply(record: LogRecord, outcome: LogRecord | None) -> Reply:
    """Return an election in full, with its result, request, outcome, sender and any fields that a feature kept."""
    contents = stored(record)
    return {
        **_common_fields(record, contents),
        "request": contents.request,
        "outcome": outcome and outcome_reply(outcome, record),
        "actor": record.actor,
        "engine": contents.engine,
        **contents.kept,
    }


def outcome_reply(record: LogRecord, election: LogRecord | None = None) -> Outcome:
    """Describe an outcome as that of an election, which is by default the one that it was given to."""
    contents = record.contents()
    heir = election if election and election.subject != record.subject else None
    return Outcome(
        election=(heir or record).subject,
        inherited_from=record.subject if heir else None,
        truth=_spelt_for(heir, contents["truth"]) if heir else contents["truth"],
        selected=contents.get("selected", False),
        chosen_by=OutcomeMark.stored_in(contents).declared,
        by=contents.get("by"),
        comment=contents.get("comment"),
        from_annotations=contents.get("from_annotations", False),
        withdrawn=contents.get("withdrawn", False),
        text_erased=contents.get("text_erased", False),
        created_at=record.created_at,
        actor=record.actor,
        receipt=receipt_of(record),
    )


def _spelt_for(election: LogRecord, truth: str) -> str:
    """Return an inherited outcome as the inheriting election spells that candidate."""
    contents = election.contents()
    candidates, choices = list(contents["result"].get("scores") or ()), choices_of(contents)
    if truth not in candidates and (text := Vocabulary(list(choices.values())).label_of(truth)):
        return next(letter for letter in choices if choices[letter] == text)
    return Vocabulary(candidates).label_of(truth) or truth


def receipt_of(record: LogRecord) -> Receipt:
    """Return a record's receipt, which is its sequence number and hash in the audit log."""
    return {"sequence": record.sequence, "hash": record.hash}


def _common_fields(record: LogRecord, contents: StoredElection) -> Reply:
    """Return the fields that every reply about an election has."""
    header = _HEADER.decode(contents.request)
    return {
        "id": record.subject,
        "created_at": record.created_at,
        "panel": header.panel,
        **{name: getattr(header, name) for name in Item.__struct_fields__},
        "metadata": header.metadata,
        **contents.result,
        **contents.shown,
        **({"text_erased": True} if contents.text_erased else {}),
        "receipt": receipt_of(record),
    }
