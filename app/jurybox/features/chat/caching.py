"""Decides how a chat may use the cache of members' replies."""

from typing import NamedTuple
from urllib.request import parse_http_list

from jurybox.features.chat.conversation import Conversation


class CacheUse(NamedTuple):
    """Whether a chat may be answered from the cache, and whether its members' replies may be written there."""

    may_read: bool
    may_write: bool


def cache_use(conversation: Conversation, cache_control: str, lifetime: float) -> CacheUse:
    """Return what a conversation and its request's Cache-Control header allow of a cache with this `lifetime`.

    An entry does not record its age, so any `max-age` below the lifetime asks afresh.
    """
    directives = dict(each.partition("=")[::2] for each in parse_http_list(cache_control.lower()))
    max_age = directives.get("max-age")
    may_be_too_old = max_age is not None and not (max_age.isdecimal() and float(max_age) >= lifetime)
    may_write = "no-store" not in directives
    wants_fresh = "no-cache" in directives or may_be_too_old or conversation.wants_variety
    return CacheUse(may_write and not wants_fresh, may_write)
