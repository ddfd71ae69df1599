"""Errors that know their HTTP status. Invalid input is the core's `InvalidInput`, which is a 422."""

from typing import ClassVar


class Problem(Exception):
    """A refusal whose message is written for the caller."""

    status: ClassVar[int] = 400

    @property
    def headers(self) -> dict[str, str]:
        return {}


class Unauthorized(Problem):
    status = 401

    def __init__(self, message: str, scheme: str = "Bearer") -> None:
        super().__init__(message)
        self.scheme = scheme

    @property
    def headers(self) -> dict[str, str]:
        return {"WWW-Authenticate": f'{self.scheme} realm="jurybox"'}


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class Gone(Problem):
    status = 410


class TooLarge(Problem):
    status = 413


class UnsupportedMediaType(Problem):
    status = 415


class Disconnected(Problem):
    """Nobody is left to read the reply."""


class Unavailable(Problem):
    """The same request may succeed a little later."""

    status = 503

    def __init__(self, message: str, retry_after: int = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)}


class RateLimited(Unavailable):
    status = 429


class CopiesRemain(Problem):
    """A redaction has erased its records, but not every copy of their text."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The records are erased, but copies may remain: {cause} Then run the same command again.")


class Misconfigured(Exception):
    """The process cannot start as it is set up. The message tells the operator what to change."""
