import asyncio

import pytest

from jurybox.server.http_protocol import _JoiningTransport

HEADERS = b"HTTP/1.1 200 OK\r\n\r\n"


class Wire:
    def __init__(self):
        self.writes, self.is_closed = [], False

    def write(self, data):
        assert not self.is_closed
        self.writes.append(data)

    def close(self):
        self.is_closed = True

    def is_closing(self):
        return self.is_closed


@pytest.mark.parametrize(
    ("body", "writes"),
    [
        (b"{}", [HEADERS + b"{}"]),
        (b"HTTP/1.1 is quoted here", [HEADERS + b"HTTP/1.1 is quoted here"]),
        (b"x" * 100_000, [HEADERS, b"x" * 100_000]),
    ],
    ids=["small", "like headers", "large"],
)
async def test_a_small_body_leaves_with_its_headers(body, writes):
    transport = _JoiningTransport(wire := Wire())
    transport.write(HEADERS)
    transport.write(body)
    await asyncio.sleep(0)
    assert wire.writes == writes


async def test_headers_do_not_wait_for_a_body_that_is_slow_or_never_comes():
    slow, closed = _JoiningTransport(first := Wire()), _JoiningTransport(second := Wire())
    slow.write(HEADERS)
    closed.write(HEADERS)
    closed.close()
    await asyncio.sleep(0)
    assert first.writes == second.writes == [HEADERS]


async def test_nothing_is_written_to_a_lost_connection():
    _JoiningTransport(wire := Wire()).write(HEADERS)
    wire.close()
    await asyncio.sleep(0)
    assert wire.writes == []
