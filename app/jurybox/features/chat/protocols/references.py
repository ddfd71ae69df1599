"""Finds the earlier chat that a request refers to. Each id in a reply names its election, so the log is the store."""

from collections.abc import Iterable, Mapping

from jurybox.core.errors import InvalidInput, quote
from jurybox.features.chat.replies import ChatElection

EarlierChats = Mapping[str, ChatElection]
"""The caller's earlier chats that a request refers to, by the ids of their elections."""


def elections_named(given_ids: Iterable[str | None]) -> list[str]:
    """Return the elections' ids within given ids, such as `resp_ELECTION` or `fc_ELECTION_0`, in order."""
    return list(dict.fromkeys(map(_election_in, filter(None, given_ids))))


def find_chat(earlier: EarlierChats, given_id: str, *location: str) -> ChatElection:
    """Return the earlier chat that an id belongs to, or raise `InvalidInput` at the id's location in the request."""
    if (chat := earlier.get(_election_in(given_id))) is None:
        raise InvalidInput.at(
            location, f"This key has no stored reply with {quote(given_id)}. Send the whole conversation."
        )
    return chat


def _election_in(given_id: str) -> str:
    """Return the election id within an id that a chat's reply gave out: the piece after its first underscore.

    The piece ends at any second underscore, and is empty if the id has no underscore.
    """
    return given_id.partition("_")[2].partition("_")[0]
