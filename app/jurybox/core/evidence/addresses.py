"""Readers that find the address which a link stands for, under whatever wraps it. Nothing is fetched."""

import re
from base64 import urlsafe_b64decode
from contextlib import suppress
from urllib.parse import unquote

from jurybox.core.evidence.publishers import outlet_key

_LONGEST = 4000
_MOST_LAYERS = 5

_MARKUP = re.compile(
    r"""!?\[[^\]]*+\]\( <?(?P<markdown>[^\s<>]+)>? (?:[ ]"[^"]*+")? \)
      | <a[ ][^>]*?href=["'](?P<html>[^"']++)["'].*
      | <(?P<angled>[^\s<>|]++)(?:\|[^>]*+)?>
      | ["'`(\[](?P<quoted>\S+)["'`)\]]""",
    re.IGNORECASE | re.VERBOSE,
)
# Matches a link within prose, as in "Gazette, https://gazette.example/a.", without the closing punctuation.
_AMID_WORDS = re.compile(r"(?:(?<=\s)|(?<=\]\())https?://(?:[^\s()<>]|\([^\s()]*+\))*[\w/)]", re.IGNORECASE)
# Archives and caches that may leave out the scheme of the address which follows them.
_PREFIX = re.compile(
    r"view-source:|(?:https?://)?(?:web\.archive\.org/web/[^/]+/|[\w-]+\.cdn\.ampproject\.org/[cv]/(?:s/)?"
    r"|(?:www\.)?google\.[a-z.]+/(?:amp/(?:s/)?|url\?(?:[^&]*&)*?(?:q|url)=(?P<quoted>[^&]+))"
    r"|archive\.(?:ph|is|today|md|li|vn|fo)/(?:newest|oldest|[\d.-]++)/"
    r"|webcache\.googleusercontent\.com/search\?q=cache:(?:[\w-]{12}:)?(?P<cached>[^&+]+))",
    re.IGNORECASE,
)
_WEB = r"https?(?::|%(?:25)?3a)"
# Each redirect has its own name for the destination. These parameters hold another address, such as the referrer's.
_DESTINATION = r"(?!\w{0,40}?(?:ref|utm_|source|src|from|via|origin|return|back|parent|canonical|embed))\w{1,40}+"
_RESPELT = re.compile(
    r"https?://(?:(?P<translated>[\w-]++)\.translate\.goog(?P<path>[^?]*+)"
    r"|urldefense\.proofpoint\.com/v2/url\?u=(?P<defended>[^&]++))",
    re.IGNORECASE,
)
_CARRIED = re.compile(
    rf"""[^\#]*? (?: (?:[?&]|&amp;){_DESTINATION}= (?P<parameter>{_WEB}[^&\#]++)
                   | /RU=(?P<segment>{_WEB}[^/]++)
                   | bing\.com/ck/a\?\S*?\bu=a1(?P<base64>[\w-]++) )
      | (?:https?://)?[^/?\#]++ (?:/[^?\#]*?)? (?:/\??|/__|\?) (?P<rest>{_WEB}(?:(?!__;).)++)""",
    re.IGNORECASE | re.VERBOSE,
)
_SCHEME_AND_HOST = re.compile(r"(?:(?:https?|file):|(?P<scheme>[a-z][a-z0-9+.-]++:))/*+(?P<host>[^/]*+)", re.IGNORECASE)


def destination(link: str) -> str:
    """Return a link's address without Markdown or HTML around it, and without archives or redirects that carry it."""
    address = link.strip()[:_LONGEST]
    for _ in range(_MOST_LAYERS):
        if (inner := _unwrap_once(address)) is None:
            break
        address = inner
    return address


def address_key(address: str) -> str | None:
    """Return a key that is equal for the spellings of one address, of any scheme, or of one file's path.

    Return None for a placeholder such as "N/A".
    """
    key = unquote(address.partition("#")[0]).replace("\\", "/")
    if start := _SCHEME_AND_HOST.match(key):
        key = f"{start['scheme'] or ''}{start['host']}".lower() + key[start.end() :]
    key = key.strip("/")
    is_address = (start or re.search(r"[/.\d]", key)) and key != "about:blank" and outlet_key(key[:1000])
    return key if is_address else None


def _unwrap_once(address: str) -> str | None:
    """Remove one layer of markup, prose, archive or redirect from around an address. Return None if it has none."""
    if markup := _MARKUP.fullmatch(address):
        return "".join(markup.groups(""))
    if len(amid := _AMID_WORDS.findall(address)) == 1 and not re.match(_WEB, address, re.IGNORECASE):
        return str(amid[0])
    if respelt := _RESPELT.match(address):
        if respelt["defended"]:
            return unquote(respelt["defended"].translate(str.maketrans("-_", "%/")))
        return (
            "https://"
            + "-".join(part.replace("-", ".") for part in respelt["translated"].split("--"))
            + respelt["path"]
        )
    if prefix := _PREFIX.match(address):
        return unquote(prefix["quoted"] or prefix["cached"] or "") or address[prefix.end() :]
    if not (carried := _CARRIED.match(address)):
        return None
    if carried["base64"]:
        with suppress(ValueError):
            return urlsafe_b64decode(carried["base64"] + "==").decode()
        return None
    inner = "".join(carried.groups(""))
    for _ in range(2):  # Some redirects encode it twice.
        inner = unquote(inner) if re.match("https?%", inner, re.IGNORECASE) else inner
    return re.sub(r"^(https?:)/+", r"\1//", inner)
