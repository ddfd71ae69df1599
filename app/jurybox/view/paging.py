"""Splits a long sequence into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Paged(Generic[T]):
    """One page of a sequence. Pages count from 1, and positions from 0."""

    rows: Sequence[T]
    start: int
    total: int
    page: int
    pages: int

    @classmethod
    def of(cls, everything: Sequence[T], page: int, size: int) -> Self:
        """Return this page of `everything`, at `size` rows to a page. A page past the end gives the last one."""
        pages = max(1, -(-len(everything) // size))
        page = min(page, pages)
        start = (page - 1) * size
        return cls(everything[start : start + size], start, len(everything), page, pages)
