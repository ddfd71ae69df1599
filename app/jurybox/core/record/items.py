"""Decides which of an item's elections a panel's record holds, and which outcome each of them has.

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
    """One election about an item, with what is needed to sort it into the item's versions."""

    sequence: int
    """The election's position in the audit log, or among a file's rows."""
    time: float
    """When the election was asked, in seconds since 1970."""
    content: str | None = None
    """The `content_digest` of what the election judged."""
    outcome: int | None = None
    """The position of the election's own latest outcome, unless that was withdrawn."""
    inherits_outcome: bool = True
    """False where an API key without the scope `label` chose the ballots, which must not affect judges' weights."""
    needs_same_content: bool = False
    """True where an API key without the scope `label` had an ensemble judge the item. Such a key cannot vouch that this
    is the item that was labelled.
    """
    replaces: bool = False
    """True where the election removes the item's earlier elections from the record."""
    annotation: int | None = None
    """The position of the election's own latest annotation that still stands."""

    @property
    def may_be_scored(self) -> bool:
        """Tell whether the election's votes may be scored against its version's outcome."""
        return self.inherits_outcome or self.outcome is not None or self.annotation is not None


@dataclass(slots=True)
class Version:
    """The elections of an item that judged one content, in the order of the log."""

    content: str | None
    askings: list[Asking]
    begins: int = 0
    """The position of the election that last replaced the item. Earlier elections do not count."""
    is_removed: bool = False
    is_latest: bool = False

    @property
    def first(self) -> int:
        """Return the log position of the version's first election, which also identifies the version."""
        return self.askings[0].sequence

    @property
    def outcome(self) -> int | None:
        """Return the log position of the latest outcome that any of the version's elections was given."""
        return max((asking.outcome for asking in self.askings if asking.outcome is not None), default=None)

    @property
    def is_answered(self) -> bool:
        """Tell whether any of the version's elections has an outcome or an annotation."""
        return any(asking.outcome is not None or asking.annotation is not None for asking in self.askings)

    @property
    def is_on_record(self) -> bool:
        """Tell whether the panel's record holds the version. An earlier version stays only if it was answered."""
        return not self.is_removed and (self.is_latest or self.is_answered)

    @property
    def counted(self) -> Asking:
        """Return the election whose votes count for the version: the latest that may be scored against its outcome."""
        return self._latest(must_be_scorable=self.is_answered)

    @property
    def landmarks(self) -> set[int]:
        """Return the positions of the few elections from which `versions_of` can resume with this version.

        The others change nothing, whatever is asked or answered next, until an answer is withdrawn.
        """
        if self.is_removed:
            return set()
        outcome, with_content = self.outcome, (asking for asking in self.askings if asking.content is not None)
        ends = self.askings[0], self.askings[-1], next(with_content, self.askings[0])
        counted = self._latest(must_be_scorable=True), self._latest(must_be_scorable=False)
        answered = (each for each in self.askings if each.annotation or (outcome and each.outcome == outcome))
        return {self.begins, *(asking.sequence for asking in (*ends, *counted, *answered))}

    def _latest(self, *, must_be_scorable: bool) -> Asking:
        """Return the election that was asked last, among those that may be scored if that is wanted and any may."""
        askings = [asking for asking in self.askings if asking.sequence >= self.begins]
        scorable = [asking for asking in askings if must_be_scorable and asking.may_be_scored]
        return max(scorable or askings, key=_when_asked)


def versions_of(askings: Iterable[Asking], earlier: Iterable[list[Asking]] = ()) -> list[Version]:
    """Sort the elections of one item into versions.

    An election joins the version that has its content, and having no content counts as the same content. Where only one
    side has content, nothing shows that they differ or that they are the same, so it takes a caller with `label` to
    join the election to the item's last version. Through `replace`, only identical text keeps an outcome.

    `earlier` has the elections of each version that was sorted before, of which its `landmarks` are enough.
    """
    versions = _resumed(earlier)
    by_content = {version.content: version for version in versions if not version.is_removed}
    last = max(versions, key=lambda version: version.askings[-1].sequence, default=None)
    for asking in sorted(askings):
        content, version = asking.content, by_content.get(asking.content)
        if asking.replaces:
            version = None if content is None else version
            for replaced in by_content.values():
                replaced.is_removed, replaced.begins = replaced is not version, asking.sequence
            by_content = {}
        elif version is None and last and None in (content, last.content) and _is_trusted(asking):
            version = by_content.pop(last.content)
            version.content = version.content or content
        if version is None:
            versions.append(version := Version(content, []))
        if asking.replaces:
            version.begins = asking.sequence
        version.askings.append(asking)
        last = by_content[version.content] = version
    if by_content:
        max(by_content.values(), key=lambda version: _when_asked(version.counted)).is_latest = True
    return versions


def _resumed(earlier: Iterable[list[Asking]]) -> list[Version]:
    """Rebuild versions from their elections. Those that ended before the item was last replaced are removed."""
    sorted_askings = [sorted(askings) for askings in earlier]
    begins = max((each.sequence for askings in sorted_askings for each in askings if each.replaces), default=0)
    return [
        Version(next(filter(None, (each.content for each in askings)), None), askings, begins, askings[-1][0] < begins)
        for askings in sorted_askings
    ]


def _is_trusted(asking: Asking) -> bool:
    """Tell whether the election came from a caller with the scope `label`."""
    return asking.inherits_outcome and not asking.needs_same_content


def _when_asked(asking: Asking) -> tuple[float, int]:
    """Return a sort key that orders elections by the time asked, and then by their position in the log."""
    return asking.time, asking.sequence
