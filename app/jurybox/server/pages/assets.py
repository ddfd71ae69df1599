"""The style sheets, the icon and the script of `/docs`."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Asset(NamedTuple):
    content: bytes
    media_type: str

    @property
    def digest(self) -> str:
        """Part of its address, so that a browser may keep it for good and still sees an upgrade."""
        return sha256(self.content).hexdigest()[:12]


@cache
def load() -> dict[str, Asset]:
    files = (file for file in (Path(__file__).parent / "static").iterdir() if file.suffix in _MEDIA_TYPES)
    return {file.name: Asset(file.read_bytes(), _MEDIA_TYPES[file.suffix]) for file in files}
