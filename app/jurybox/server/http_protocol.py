"""Sets how uvicorn speaks HTTP for the server and the worker: a response's headers and body leave together."""

import asyncio
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_LONGEST_JOINED_BODY = 64 * 1024


class JoinedWritesProtocol(HttpToolsProtocol):
    """An HTTP connection that sends a small response in one write.

    Uvicorn writes the headers and then the body. Each write is a system call and a packet that wakes the client, which
    a busy server notices.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """Start serving a new connection, through a transport that joins its writes."""
        super().connection_made(cast("asyncio.Transport", _JoiningTransport(transport)))


UVICORN_OPTIONS: dict[str, Any] = {
    "http": JoinedWritesProtocol,
    "ws": "none",
    "log_config": None,
    "access_log": False,
    "proxy_headers": False,
    "server_header": False,
}


class _JoiningTransport:
    """A transport that holds a response's headers until its body follows, or until the event loop's next turn."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._held = b""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        """Send some bytes after any that are held, or hold them if they begin a response."""
        if not self._held and data.startswith(b"HTTP/1.1 "):
            self._held = data
            asyncio.get_running_loop().call_soon(self._send_held)  # The body of a stream may be long in coming.
        elif len(data) <= _LONGEST_JOINED_BODY:
            self._transport.write(self._held + data)
            self._held = b""
        else:
            self._send_held()
            self._transport.write(data)

    def close(self) -> None:
        """Send any bytes that are held, and close the connection."""
        self._send_held()
        self._transport.close()

    def _send_held(self) -> None:
        """Send the bytes that are held, unless the connection has been lost meanwhile."""
        held, self._held = self._held, b""
        if held and not self._transport.is_closing():
            self._transport.write(held)
