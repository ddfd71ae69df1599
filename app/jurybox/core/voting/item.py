"""The fields that say which item an election is about, declared once for requests and once as a value.

To give items another field, add it to both classes here. File readers, observations and replies carry an `Item` whole.
"""

from typing import Self

from msgspec import Struct
from pydantic import Field

from jurybox.core.voting.validation import StrictModel


class ItemFields(StrictModel):
    """The fields of a request that describe its item."""

    item: str | None = Field(
        default=None,
        description="Your id for the question. An item is this id, its `criterion` and its `system` together, and a "
        "panel's statistics count each item once.",
    )
    system: str | None = Field(
        default=None, description="What made the thing under judgement: a model, a prompt's version, a branch."
    )
    criterion: str | None = Field(default=None, description="Which quality was judged, such as `correct` or `clarity`.")
    group: str | None = Field(
        default=None,
        description="Shared by items that are not independent, such as the responses to one prompt.",
    )
    topic: str | None = Field(default=None, description="The kind of question. A panel's record is kept by topic too.")


class Item(Struct, frozen=True, omit_defaults=True, gc=False):
    """The values of `ItemFields` for one election, under the same names."""

    item: str | None = None
    system: str | None = None
    criterion: str | None = None
    group: str | None = None
    topic: str | None = None

    @classmethod
    def of(cls, request: object) -> Self:
        """Collect the item's fields from a request, or from any object that has them as attributes."""
        return cls(*[getattr(request, name) for name in cls.__struct_fields__])

    def given(self) -> dict[str, str]:
        """Return the fields that have a value, as a request takes them."""
        return {name: value for name in self.__struct_fields__ if (value := getattr(self, name)) is not None}
