"""The identification of a source's publisher from its web address. Nothing is fetched."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from jurybox.core.evidence.addresses import destination
from jurybox.core.evidence.publishers import outlet_key

_DOI = re.compile(r"(?:doi: ?|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?(?P<name>10\.\d+/\S+)", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://)?(?:[\w-]+\.)+[a-z]{2,}(?:/\S*)?", re.IGNORECASE)
_HOST = re.compile(r"\S+\.[^\W\d][\w-]+|(?P<numeric>\d+(?:\.\d+){3})")
# These only forward to a publisher, so two links through one of them have nothing in common.
_FORWARDERS = {
    "hdl.handle.net", "t.co", "bit.ly", "tinyurl.com", "ow.ly", "buff.ly", "lnkd.in", "goo.gl", "apple.news",
    "archive.ph", "archive.is", "archive.today", "perma.cc", "news.google.com", "vertexaisearch.cloud.google.com",
}  # fmt: skip
# Each subdomain has its own publisher, though the Public Suffix List does not say so.
_PLATFORMS = {"substack.com", "wordpress.com", "medium.com", "tumblr.com"}


def site_of(address: str) -> str | None:
    """Return the registered domain, as bbc.co.uk for https://www.news.bbc.co.uk/a, or None if it is no web address.

    A DOI or a shortened link keeps its path, since its host says nothing of the publisher.
    """
    if doi := _DOI.fullmatch(address):
        return f"doi.org/{doi['name'].lower()}"
    try:
        parts = urlsplit(address if re.match(r"(?:\w+:)?//", address) else f"//{address}")
    except ValueError:
        return None
    host = (parts.hostname or "").rstrip(".").removeprefix("www.")
    if not (shape := _HOST.fullmatch(host)):
        return None
    return host + parts.path if host in _FORWARDERS else host if shape["numeric"] else _registered_domain(host)


def site_named_by(outlet: str) -> str | None:
    """Return the site of an outlet whose name is written as an address, such as "reuters.com", and otherwise None."""
    return site_of(destination(outlet)) if _ADDRESS.fullmatch(outlet.strip()) else None


def outlet_keys_of_site(site: str) -> list[str]:
    """Return the keys of the outlets that a site seems to be named after.

    For theharbour-gazette.com, one is the key of "The Harbour Gazette".
    """
    label = "" if "/" in site else site.partition(".")[0]
    return [key for name in dict.fromkeys((label, label.removeprefix("the"))) if (key := outlet_key(name))]


@lru_cache(maxsize=4096)
def _registered_domain(host: str) -> str:
    """Return a host's registered domain by the Public Suffix List, keeping the subdomain on a blogging platform."""
    with suppress(UnicodeError):
        host = host if host.isascii() else host.encode("idna").decode()
    domain = _suffixes().privatesuffix(host) or host
    return ".".join(host.split(".")[-3:]) if domain in _PLATFORMS else domain


@cache
def _suffixes() -> PublicSuffixList:
    """Load the copy of the Public Suffix List that ships with the library."""
    return PublicSuffixList()
