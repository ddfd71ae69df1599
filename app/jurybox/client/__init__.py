"""The Python clients for a jurybox server. They need only httpx, and import nothing of the server."""

from jurybox.client.clients import AsyncClient, Client
from jurybox.client.errors import ApiError
from jurybox.client.types import Ballot, Election, ElectionRequest, Poll, Review, RuleName

__all__ = ["ApiError", "AsyncClient", "Ballot", "Client", "Election", "ElectionRequest", "Poll", "Review", "RuleName"]
