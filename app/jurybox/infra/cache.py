"""A cache in one process's memory."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class LruCache(Generic[K, T]):
    """Values whose weights sum to at most `capacity`. One is found only under the stamp that it was put with."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._entries: OrderedDict[K, tuple[object, T, int]] = OrderedDict()

    def get(self, key: K, stamp: object = None) -> T | None:
        if key not in self._entries or self._entries[key][0] != stamp:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][1]

    def put(self, key: K, value: T, stamp: object = None, weight: int = 1) -> T:
        """Returns the value. The least recently used ones make room for it."""
        if key in self._entries:
            self._room += self._entries.pop(key)[2]
        self._entries[key] = stamp, value, weight
        self._room -= weight
        while self._room < 0:
            self._room += self._entries.popitem(last=False)[1][2]
        return value
