"""Decides what becomes of a recorded row that repeats one which was imported before, or is higher up in its file.

A row repeats another where both have the same item and the same content. It is then skipped, but its `gold` may still
be news. A row of a known item with other content is no repeat: it is a new version of the item.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Generic, Literal, TypeVar

from msgspec import json

from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.record.content import content_digest, digest
from jurybox.core.voting.names import counted

Election = TypeVar("Election")
GoldUse = Literal["added", "corrected", "unchanged", "unused"]

_FEWEST_ROWS_TO_TELL_A_FILE = 20
_WARNINGS = {
    "skipped": "Skipped {rows} that repeated an earlier one. To count new votes for the same text, use `replace`.",
    "replaced": "Used {rows} in place of an earlier row of the same item. The item kept its outcome only if its "
    "text is unchanged.",
    "versions": "Found {rows} with a known id but different text. Each counts as a new version of its item, and does "
    "not inherit the item's outcome.",
    "corrected": "The column `gold` changed an earlier outcome in {rows}.",
    "unused": "Ignored `gold` in {rows} that repeated an item with other votes or candidates. To have the new rows "
    "replace the earlier ones, use `replace`.",
    "refused_annotations": "Ignored a person's answer in {rows}. That person already gave a different answer, which is "
    "final or was sent with another API key. Correct it with that key, or set the item's outcome directly.",
}
_ENCODE = json.Encoder(order="sorted").encode


@dataclass(slots=True)
class KnownRow(Generic[Election]):
    """A row that has become an election, and what is known of its outcome."""

    election: Election
    content: str | None
    ballots: str = ""
    """The `ballots_digest` of its election."""
    outcome: str | None = None
    """The election's current outcome."""
    imported_outcome: str | None = None
    """The last outcome that a file gave the election. A person may have corrected that since."""

    def take_gold(self, gold: str, ballots: str) -> GoldUse:
        """Decide what the `gold` of a row that repeats this one does, and remember it where it is used.

        Sending an old file again never undoes a correction or a withdrawal. Where a row has no text, only equal votes
        show that its `gold` is about the same response, and so may correct an outcome.
        """
        if gold in (self.outcome, self.imported_outcome):
            return "unchanged"
        if self.outcome is not None and self.content is None and ballots != self.ballots:
            return "unused"
        use: GoldUse = "added" if self.outcome is None else "corrected"
        self.outcome = self.imported_outcome = gold
        return use


class KnownRows(Generic[Election]):
    """The rows that a panel has imported, by their items' keys and their contents."""

    def __init__(self) -> None:
        self._rows: dict[str, dict[str | None, KnownRow[Election]]] = {}

    def repeated_by(self, key: str, content: str | None) -> KnownRow[Election] | None:
        """Return the row that a row with this key and content would repeat."""
        return self._rows[key].get(content) if key in self._rows else None

    def versions_of(self, key: str) -> list[KnownRow[Election]]:
        """Return the known rows of an item, which has one for each content."""
        return list(self._rows[key].values()) if key in self._rows else []

    def add(self, key: str, row: KnownRow[Election], *, replaces: bool = False) -> None:
        """Remember a row under its item's key. With `replaces`, forget the item's other rows."""
        if replaces or key not in self._rows:
            self._rows[key] = {}
        self._rows[key][row.content] = row


class FileDigest:
    """Recognises a file by its rows that have no id, so that sending it twice does not count them twice.

    Single rows cannot be compared, since equal votes are common. A long file is known without its `gold`, which may
    then be corrected; a short one could match another by chance.
    """

    def __init__(self) -> None:
        self._votes, self._golds = blake2b(digest_size=16), blake2b(digest_size=16)
        self._rows = 0

    def add(self, row: RecordedRow) -> None:
        """Add the file's next row to the digest, unless the row has an id."""
        if row.item.item is None:
            said = row.votes, row.swapped, row.sittings, row.item, row.occurred_at, content_digest(row.metadata)
            self._votes.update(ascii(said).encode())
            self._golds.update(ascii((row.gold, row.annotations) if row.annotations else row.gold).encode())
            self._rows += 1

    def result(self) -> str:
        """Return the digest of the rows so far."""
        golds = self._golds.hexdigest() if self._rows < _FEWEST_ROWS_TO_TELL_A_FILE else ""
        return digest(self._votes.hexdigest() + golds)


def key_without_id(file_digest: str, position: int) -> str:
    """Return the key of a row that has no id, from its file and its position there."""
    return digest(f"{file_digest} {position}")


def ballots_digest(request: dict[str, Any]) -> str:
    """Return a digest that is equal for requests with the same ballots, in any order."""
    return blake2b(b"".join(sorted(map(_ENCODE, request["profile"]["ballots"]))), digest_size=8).hexdigest()


def repeat_warnings(fates: Mapping[str, int]) -> Iterator[str]:
    """Yield a sentence for each thing that happened to rows of known items, given how many rows it happened to."""
    for fate, sentence in _WARNINGS.items():
        if rows := fates.get(fate):
            yield sentence.format(rows=counted(rows, "row"))
