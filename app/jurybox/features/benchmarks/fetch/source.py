"""Downloads from a data set's publisher, with retries."""

from collections.abc import Mapping
from typing import Self

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from jurybox import __version__
from jurybox.infra.errors import Problem

BACKOFF = wait_exponential(multiplier=1, max=60)
_ATTEMPTS = 7  # about a minute in all, which outlasts a limit on requests a minute
_PASSING_STATUSES = (429, 500, 502, 503, 504)


class DataSource:
    """A connection to a data set's publisher.

    Use it in a `with` block. Whatever goes wrong is a `Problem` that names the address.
    """

    def __init__(self, base_url: str) -> None:
        self._base_url = base_url.rstrip("/")
        self._client = httpx.Client(headers={"User-Agent": f"jurybox/{__version__}"}, timeout=60, follow_redirects=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(self, path: str, query: Mapping[str, str | int] | None = None) -> bytes:
        """Download a path and return its bytes, retrying errors that may pass."""
        url = f"{self._base_url}/{path}"
        retrying = Retrying(
            retry=retry_if_exception(_may_pass), stop=stop_after_attempt(_ATTEMPTS), wait=BACKOFF, reraise=True
        )
        try:
            return retrying(lambda: self._client.get(url, params=query).raise_for_status()).content
        except httpx.HTTPStatusError as error:
            raise Problem(f"Cannot fetch {url}: the server answered {error.response.status_code}.") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Problem(f"Cannot fetch {url}: {str(error).rstrip('.') or type(error).__name__}.") from None

    def unexpected(self, path: str, cause: object) -> Problem:
        """Return the error for a download that is not in its publisher's format."""
        return Problem(f"{self._base_url}/{path} is not in the format that its publisher used: {cause}.")


def _may_pass(error: BaseException) -> bool:
    """Tell whether an error may be temporary, and so is worth a retry. A host that cannot be reached at all is not."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in _PASSING_STATUSES
    return isinstance(error, httpx.ReadTimeout | httpx.ReadError | httpx.RemoteProtocolError)
