"""A cache in one process's memory."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class LruCache(Generic[K, T]):
    """A cache that evicts the least recently used values once their weights add up to more than `capacity`.

    A value may be stored with a stamp, such as the version of the data behind it. It is then found only with that
    stamp.
    """

    def __init__(self, capacity: int) -> None:
        self._free_capacity = capacity
        self._entries: OrderedDict[K, tuple[object, T, int]] = OrderedDict()

    def get(self, key: K, stamp: object = None) -> T | None:
        """Return the value stored under a key with this stamp, or None if there is none."""
        if key not in self._entries or self._entries[key][0] != stamp:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][1]

    def put(self, key: K, value: T, stamp: object = None, weight: int = 1) -> T:
        """Store a value and return it, evicting the least recently used values to make room."""
        if key in self._entries:
            self._free_capacity += self._entries.pop(key)[2]
        self._entries[key] = stamp, value, weight
        self._free_capacity -= weight
        while self._free_capacity < 0:
            self._free_capacity += self._entries.popitem(last=False)[1][2]
        return value
