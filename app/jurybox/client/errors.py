"""The one exception that the clients raise for a failed call."""

from collections.abc import Sequence

from jurybox.client.types import FaultDetail


class ApiError(Exception):
    """The server refused a call, or no usable reply came. The client has already made any retry that could help."""

    def __init__(
        self,
        detail: str,
        status: int | None = None,
        *,
        errors: Sequence[FaultDetail] = (),
        request_id: str | None = None,
        retry_after: float | None = None,
        idempotency_key: str | None = None,
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.status = status
        """The HTTP status, or None if no reply came. In that case the call may or may not have taken effect."""
        self.errors = list(errors)
        """The faults in a request that was refused with status 422, each with its place and its description."""
        self.request_id = request_id
        """The id under which the server logged the request."""
        self.retry_after = retry_after
        """The seconds that the server asked the caller to wait before trying again."""
        self.idempotency_key = idempotency_key
        """The key that the call was sent with. Repeat the call with this key, and it takes effect only once."""

    def __str__(self) -> str:
        return self.detail if self.status is None else f"{self.status}: {self.detail}"
