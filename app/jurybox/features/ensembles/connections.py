"""Makes the HTTP clients that reach members, and finds the environment variables that would stop them."""

import os
from urllib.request import getproxies

import httpx

from jurybox.features.ensembles.failures import CallFailed

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=32)


class Connections:
    """The HTTP clients for members' endpoints. They follow no redirects, and never use a proxy for loopback.

    They have no timeouts or limits, since members set their own. A client is made on first use, so a wrong variable
    fails only the members that depend on it.
    """

    def __init__(self) -> None:
        self._clients: dict[tuple[bool, bool], httpx.AsyncClient] = {}

    def to(self, address: str) -> httpx.AsyncClient:
        """Return the client to use for this address."""
        url = httpx.URL(address)
        is_remote = url.host not in _LOOPBACK
        kind = is_remote, is_remote or url.scheme == "https"
        if kind not in self._clients:
            self._clients[kind] = _new_client(*kind)
        return self._clients[kind]

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()


def environment_fault() -> str | None:
    """Return what is wrong with the proxy or certificate variables, which would stop every remote call, or None."""
    try:
        _new_client(by_proxy=True, with_tls="SSL_CERT_FILE" in os.environ)
    except CallFailed as failure:
        return f"{failure.reason}. {failure.detail}"
    return None


def _new_client(by_proxy: bool, with_tls: bool) -> httpx.AsyncClient:
    """Make an HTTP client. Raise `CallFailed` if the proxy or certificate variables that it needs are wrong."""
    try:
        tls = httpx.create_ssl_context(verify=with_tls)  # Loading certificates is slow, and plain HTTP needs none.
    except OSError:
        raise CallFailed(
            "SSL_CERT_FILE cannot be read", "Set it to a file of certificates in PEM, or unset it."
        ) from None
    try:
        return httpx.AsyncClient(verify=tls, timeout=None, limits=_LIMITS, trust_env=by_proxy)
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
