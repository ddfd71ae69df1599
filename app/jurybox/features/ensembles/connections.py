"""Makes the HTTP clients that reach members, and finds the environment variables that would stop them."""

import os
import ssl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from urllib.request import getproxies

import httpx

from jurybox.features.ensembles.failures import CallFailed

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Connections:
    """The HTTP clients for members' endpoints. They follow no redirects, and never use a proxy for loopback.

    They have no timeouts or limits, since members set their own. A client is made on first use, so a wrong variable
    fails only the members that depend on it.
    """

    def __init__(self) -> None:
        self._idle: defaultdict[str, list[httpx.AsyncClient]] = defaultdict(list)
        self._made: list[httpx.AsyncClient] = []
        self._tls = cache(_tls_context)

    @contextmanager
    def lend(self, address: str) -> Iterator[httpx.AsyncClient]:
        """Lend a client for one call to this address, with its open connection if it has one.

        A shared client looks through all its connections at every step of every call, which grows with the square of
        the calls in flight. So each call in flight has a client of its own.
        """
        idle = self._idle[address]
        if not idle:
            url = httpx.URL(address)
            is_remote = url.host not in _LOOPBACK
            self._made.append(_new_client(is_remote, self._tls(is_remote or url.scheme == "https")))
            idle.append(self._made[-1])
        client = idle.pop()
        try:
            yield client
        finally:
            idle.append(client)

    async def aclose(self) -> None:
        """Close every client's connection."""
        for client in self._made:
            await client.aclose()


def environment_fault() -> str | None:
    """Return what is wrong with the proxy or certificate variables, which would stop every remote call, or None."""
    try:
        _new_client(by_proxy=True, tls=_tls_context("SSL_CERT_FILE" in os.environ))
    except CallFailed as failure:
        return f"{failure.reason}. {failure.detail}"
    return None


def _tls_context(verifies: bool) -> ssl.SSLContext:
    """Make the TLS settings for clients. Raise `CallFailed` if the variable for certificates is wrong."""
    try:
        return httpx.create_ssl_context(verify=verifies)  # Loading certificates is slow, and plain HTTP needs none.
    except OSError:
        raise CallFailed(
            "SSL_CERT_FILE cannot be read", "Set it to a file of certificates in PEM, or unset it."
        ) from None


def _new_client(by_proxy: bool, tls: ssl.SSLContext) -> httpx.AsyncClient:
    """Make an HTTP client. Raise `CallFailed` if the proxy variables that it needs are wrong."""
    try:
        return httpx.AsyncClient(verify=tls, timeout=None, trust_env=by_proxy)
    except (ImportError, ValueError, httpx.InvalidURL):
        raise _proxy_fault() from None


def _proxy_fault() -> CallFailed:
    """Return a failure that names the unusable proxy variable, but never its value, which may hold a password."""
    proxies = getproxies()
    for scheme in ("all", "https", "http"):
        if address := proxies.get(scheme):
            reason = f"{scheme.upper()}_PROXY cannot be used"
            try:
                httpx.AsyncHTTPTransport(verify=False, proxy=address if "://" in address else f"http://{address}")
            except ImportError:
                return CallFailed(reason, "For a SOCKS proxy, run: pip install 'httpx[socks]'")
            except (ValueError, httpx.InvalidURL):
                return CallFailed(reason, "Expected an address that begins with http://, https:// or socks5://.")
    return CallFailed("NO_PROXY cannot be read", "List hosts between commas, and write ::1 without brackets.")
