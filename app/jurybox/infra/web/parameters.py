"""The query parameters and the reply type that all paged lists share."""

import re
from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BeforeValidator
from typing_extensions import TypedDict

from jurybox.core.voting.request import Timestamp

T = TypeVar("T")

DEFAULT_LIMIT = 50


def _with_plus_restored(text: str) -> str:
    """Put back the + of a time's UTC offset, which a query string turns into a space unless it was escaped."""
    return re.sub(r"(?<=\d) (?=\d\d:\d\d$)", "+", text)


Time = Annotated[Timestamp, BeforeValidator(_with_plus_restored)]
"""A time in a query, which must be RFC 3339. Pydantic's own type would read `2026` as seconds since 1970."""
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items to return. A page may hold fewer.")]
SequenceCursor = Annotated[
    str | None, Query(pattern=r"^[0-9]{1,18}$", description="The `next_cursor` of the previous page.")
]


class Listing(TypedDict, Generic[T]):
    """One page of a list. `next_cursor` is null on the last."""

    items: list[T]
    next_cursor: str | None
