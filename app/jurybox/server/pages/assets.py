"""Loads the pages' static files: the style sheets, the scripts and the icon."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Asset(NamedTuple):
    """The bytes and the media type of one static file."""

    content: bytes
    media_type: str

    @property
    def digest(self) -> str:
        """A short hash for the file's address, so that a browser can cache it for good and still see an upgrade."""
        return sha256(self.content).hexdigest()[:12]


@cache
def load() -> dict[str, Asset]:
    """Return every static file by its name. They are read from disk only once."""
    files = (file for file in (Path(__file__).parent / "static").iterdir() if file.suffix in _MEDIA_TYPES)
    return {file.name: Asset(file.read_bytes(), _MEDIA_TYPES[file.suffix]) for file in files}
