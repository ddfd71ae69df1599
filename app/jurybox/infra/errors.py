"""Errors that know their HTTP status. Invalid input is the core's `InvalidInput`, which is a 422."""

from typing import ClassVar

NO_SUCH_ROUTE = "There is no such route. /docs lists them all."


class Problem(Exception):
    """A refusal whose message is written for the caller."""

    status: ClassVar[int] = 400

    @property
    def headers(self) -> dict[str, str]:
        """The headers to send with the error's response."""
        return {}


class Unauthorized(Problem):
    """The request has no valid API key. `scheme` is the kind of authentication that the response asks for."""

    status = 401

    def __init__(self, message: str, scheme: str = "Bearer") -> None:
        super().__init__(message)
        self.scheme = scheme

    @property
    def headers(self) -> dict[str, str]:
        """Return the `WWW-Authenticate` header, which names the scheme by which to send a key."""
        return {"WWW-Authenticate": f'{self.scheme} realm="jurybox"'}


class Forbidden(Problem):
    """The caller is not allowed to do this, as when its key lacks a scope."""

    status = 403


class NotFound(Problem):
    """The thing that the request names does not exist."""

    status = 404


class Conflict(Problem):
    """The request conflicts with what is stored."""

    status = 409


class Gone(Problem):
    """The contents that the request needs have been erased."""

    status = 410


class TooLarge(Problem):
    """The request is larger than a limit allows."""

    status = 413


class UnsupportedMediaType(Problem):
    """The route does not accept the body's Content-Type or Content-Encoding."""

    status = 415


class Disconnected(Problem):
    """The caller hung up before the reply was ready."""


class Unavailable(Problem):
    """A temporary failure: the same request may succeed after `retry_after` seconds."""

    status = 503

    def __init__(self, message: str, retry_after: int = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after

    @property
    def headers(self) -> dict[str, str]:
        """Return the `Retry-After` header, which gives the seconds to wait."""
        return {"Retry-After": str(self.retry_after)}


class RateLimited(Unavailable):
    """The caller's key has passed its rate limit."""

    status = 429


class CopiesRemain(Problem):
    """A redaction has erased its records, but not every copy of their text."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The records are erased, but copies may remain: {cause} Then run the same command again.")
        self.cause = cause


class Misconfigured(Exception):
    """The process cannot start as it is set up. The message tells the operator what to change."""
