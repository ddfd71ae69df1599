"""Which of an item's elections a panel's record holds, and which outcome each of them has.

An item may be judged many times. Its elections fall into versions by their content, and an outcome is shared only
within a version. The library and the server both decide this here.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from jurybox.core.record.content import digest
from jurybox.core.voting import Item
from jurybox.core.voting.names import fold


def item_key(panel: str, item: Item) -> str:
    """Return a digest that all elections of one item share: its panel, id, criterion and system."""
    return digest(ascii((panel, item.item, item.criterion and fold(item.criterion), item.system and fold(item.system))))


class Asking(NamedTuple):
    """One election about an item."""

    sequence: int
    """Its place in the audit log, or among a file's rows."""
    time: float
    """When it was asked."""
    content: str | None = None
    """The `content_digest` of what it judged."""
    outcome: int | None = None
    """The place of its own latest outcome, unless that was withdrawn."""
    inherits_outcome: bool = True
    """False where a key without `label` chose its ballots. Held against an outcome, those would set the weights."""
    needs_same_content: bool = False
    """True where a key without `label` had an ensemble judge it, and so cannot vouch that it is the labelled item."""
    replaces: bool = False
    """True where it removes the item's earlier elections from the record."""


@dataclass(slots=True)
class Version:
    """The elections of an item that judged one content, in the order of the log."""

    content: str | None
    askings: list[Asking]
    begins: int = 0
    """The place of the election that last replaced the item. None before it counts."""
    is_removed: bool = False
    is_latest: bool = False

    @property
    def first(self) -> int:
        """The place of the version's first election, which also names the version."""
        return self.askings[0].sequence

    @property
    def outcome(self) -> int | None:
        """The place of the latest outcome that any of its elections was given."""
        return max((asking.outcome for asking in self.askings if asking.outcome is not None), default=None)

    @property
    def is_on_record(self) -> bool:
        """Whether the record holds it. An earlier version stays only while its outcome can teach the jury."""
        return not self.is_removed and (self.is_latest or self.outcome is not None)

    @property
    def counted(self) -> Asking:
        """The election that stands for the version: the latest one that may be held against its outcome."""
        askings = [asking for asking in self.askings if asking.sequence >= self.begins]
        if self.outcome is not None:
            askings = [each for each in askings if each.inherits_outcome or each.outcome is not None] or askings
        return max(askings, key=_when_asked)


def versions_of(askings: Iterable[Asking]) -> list[Version]:
    """Sort the elections of one item into versions.

    An election joins the version that has its content, and having no content counts as the same content. Where only one
    side has content, nothing shows that they differ or that they are the same, so it takes a caller with `label` to
    join the election to the item's last version. Through `replace`, only identical text keeps an outcome.
    """
    versions: list[Version] = []
    by_content: dict[str | None, Version] = {}
    last: Version | None = None
    for asking in sorted(askings):
        content, version = asking.content, by_content.get(asking.content)
        if asking.replaces:
            version = None if content is None else version
            for earlier in by_content.values():
                earlier.is_removed, earlier.begins = earlier is not version, asking.sequence
            by_content = {}
        elif version is None and last and None in (content, last.content) and _is_trusted(asking):
            version = by_content.pop(last.content)
            version.content = version.content or content
        if version is None:
            versions.append(version := Version(content, []))
        version.askings.append(asking)
        last = by_content[version.content] = version
    if by_content:
        max(by_content.values(), key=lambda version: _when_asked(version.counted)).is_latest = True
    return versions


def _is_trusted(asking: Asking) -> bool:
    """Tell whether a caller with `label` held the election."""
    return asking.inherits_outcome and not asking.needs_same_content


def _when_asked(asking: Asking) -> tuple[float, int]:
    return asking.time, asking.sequence
