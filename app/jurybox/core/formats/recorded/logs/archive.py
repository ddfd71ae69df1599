"""Reads zip files within a bound on what they unpack to.

Inspect AI compresses with zstd, which `zipfile` reads only from Python 3.14, so such members are unpacked here.
"""

import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from jurybox.core.errors import InvalidInput, quote

_ZSTD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")
_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
_VALUES_PER_PACKED_BYTE = 25
"""Real logs hold up to about three JSON values for each packed byte. A parsed value can take 200 bytes of memory."""


@dataclass(slots=True)
class UnpackingAllowance:
    """The bytes and the JSON values that the archives of one reading may still unpack to."""

    limit: int = 4 * 1024**3
    setting: str = ""
    """The name of the setting that raises `limit`, for the refusal."""
    spent: int = 0
    values_left: int = 500_000

    def allow_values_for(self, packed: bytes) -> None:
        """Allow as many more JSON values as a real archive of this size could hold."""
        self.values_left += _VALUES_PER_PACKED_BYTE * len(packed)

    def spend_values(self, contents: bytes) -> None:
        """Count a member's JSON values by their punctuation, and refuse too many before they are parsed."""
        self.values_left -= sum(map(contents.count, (b",", b"{", b"[", b"\n")))
        if self.values_left < 0:
            message = (
                "The archive unpacks to far more values than a real log of its size would hold. Unpack it yourself, "
                "and give the files that it holds."
            )
            raise InvalidInput.at((), message)

    def spend(self, size: int) -> None:
        """Count so many more unpacked bytes, and raise InvalidInput past the limit."""
        self.spent += size
        if self.spent > self.limit:
            limit = f"{self.limit:,} bytes ({self.setting})" if self.setting else f"{self.limit:,} bytes"
            raise InvalidInput.at((), f"Unpacked, the archive passes the limit of {limit}.")


def is_archive(data: bytes) -> bool:
    """Say whether a file begins as a zip archive does."""
    return data.startswith(b"PK\x03\x04")


class Archive:
    """A zip file in memory, whose members are unpacked against an allowance."""

    def __init__(self, data: bytes, allowance: UnpackingAllowance) -> None:
        self._data, self._allowance = data, allowance
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE:
            raise InvalidInput.at(("line", 1), "The file is a workbook or a zip archive, and is incomplete.") from None
        self.names = list(dict.fromkeys(self._zip.namelist()))

    def read(self, names: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each member's name and contents. Of two with one name, as after a retry, the later counts."""
        members = [self._zip.getinfo(name) for name in names]
        self._allowance.spend(sum(member.file_size for member in members))
        for member in members:
            try:
                contents = self._unpack(member)
            except _DAMAGE:
                contents = None
            if contents is None or len(contents) != member.file_size or zlib.crc32(contents) != member.CRC:
                raise InvalidInput.at(
                    (), f"{quote(member.filename)} is damaged, encrypted or packed in an unknown way."
                )
            if not is_archive(contents):
                self._allowance.spend_values(contents)
            yield member.filename, contents

    def _unpack(self, member: ZipInfo) -> bytes | None:
        """Unpack a member, up to the size that it declares. Return None where it is packed in an unknown way."""
        if member.compress_type in (ZIP_STORED, ZIP_DEFLATED):
            with self._zip.open(member) as stream:
                return stream.read(member.file_size)
        if member.compress_type != _ZSTD:
            return None
        import zstandard  # only those who read such a log pay for loading it

        lengths = _LOCAL_HEADER.unpack_from(self._data, member.header_offset)
        start = member.header_offset + _LOCAL_HEADER.size + sum(lengths)
        packed = memoryview(self._data)[start : start + member.compress_size]
        try:
            return zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(member.file_size)
        except zstandard.ZstdError:
            return None
