"""Defines what an export says of an item's standing: whether it is current, and how it was chosen for labelling."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, to_builtins


class SampleChance(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An item's part in one random sample."""

    sample: int
    """The sample's number within the panel."""
    chance: Annotated[float, Meta(ge=0, le=1)]
    """The chance that the sample's answers had of reaching the item."""
    reached: bool = False
    answered: bool = False
    systems: tuple[str, ...] = ()
    criterion: str | None = None
    topic: str | None = None
    """`systems`, `criterion` and `topic` are those that the sample was narrowed to."""

    def __post_init__(self) -> None:
        if self.reached and not self.chance:
            raise ValueError("An item that a sample reached had a chance above 0")


class ItemStanding(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that decides whether an item's outcome is fair. The record's `ElectionColumns` explains the fields."""

    is_latest: bool = True
    selected: bool = False
    chosen_by: Literal["random", "outcome"] | None = None
    complete: bool = False
    escalated: bool = False
    samples: tuple[SampleChance, ...] = ()

    def stated(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults, as JSON data."""
        fields: dict[str, Any] = to_builtins(self)
        return fields
