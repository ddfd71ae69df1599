"""The interface by which an election finds the outcome that it inherits from another election of its item.

The feature `panels` implements it from a panel's observations.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from sqlalchemy import ColumnElement

from jurybox.core.voting import Item
from jurybox.features.elections.answers import ItemAnswers
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord


class NewAsking(NamedTuple):
    """An election about an item, before it is stored. `core.record.items.Asking` explains the fields."""

    panel: str
    item: Item
    content: str | None
    inherits_outcome: bool
    needs_same_content: bool


class Inherited(NamedTuple):
    """What a new election of an item that has an outcome will inherit."""

    source: str | None
    """The id of the election whose outcome it inherits, or None where it inherits nothing."""
    is_new_version: bool = False
    """Whether nothing is inherited because the item's outcome was given for other content."""

    def fields(self) -> dict[str, object]:
        """Return the fields that the election's reply shows."""
        return {"inherited": self.source is not None} | ({"inherited_from": self.source} if self.source else {})

    def conventions(self) -> list[str]:
        """Return the sentence that says why nothing was inherited, if nothing was."""
        if self.source:
            return []
        if self.is_new_version:
            return ["The item has an outcome, but not for the same text. This is a new version, and inherited nothing."]
        return [
            "The item has an outcome, but this election inherited nothing: that takes a key with the scope 'label'."
        ]


class Inheritance(Protocol):
    """Finds and changes the answers that elections share with the other elections of their item."""

    has_outcome: ColumnElement[bool]
    """Whether the election in a row of the log inherits an outcome, as far as its panel has been observed."""

    async def catch_up(self, panel: str | None) -> None:
        """Bring `has_outcome` up to date for one panel, or for all."""

    async def outcomes_for(self, elections: Sequence[LogRecord]) -> dict[str, LogRecord]:
        """Return, by election id, the outcome of the election's version, where it has one and may inherit it."""

    async def answers_to(self, election: LogRecord) -> ItemAnswers:
        """Return what people have said of the election's version."""

    async def change_answers(
        self,
        election: LogRecord,
        change: Callable[[ItemAnswers], list[Entry]],
        caller: Caller,
        *,
        with_overridden: bool = False,
    ) -> tuple[list[LogRecord], ItemAnswers]:
        """Append the entries that `change` makes from the version's answers, with no other answer in between.

        Return their records, and the answers as they then stand. With `with_overridden`, those include the outcomes
        that a later outcome of another election has overridden.
        """

    async def preview(self, askings: Collection[NewAsking]) -> dict[NewAsking, Inherited | None]:
        """Return what each new election would inherit. It is None where the item has no outcome."""
