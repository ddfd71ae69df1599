"""Zip files, bounded by their unpacked size. Inspect AI compresses with zstd, which `zipfile` reads only from 3.14."""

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


@dataclass(slots=True)
class UnpackingAllowance:
    """How many bytes may be unpacked in all."""

    limit: int = 4 * 1024**3
    setting: str = ""
    spent: int = 0

    def spend(self, size: int) -> None:
        self.spent += size
        if self.spent > self.limit:
            limit = f"{self.limit:,} bytes ({self.setting})" if self.setting else f"{self.limit:,} bytes"
            raise InvalidInput.at((), f"Unpacked, the archive passes the limit of {limit}.")


def is_archive(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


class Archive:
    def __init__(self, data: bytes, allowance: UnpackingAllowance) -> None:
        self._data, self._budget = data, allowance
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE:
            raise InvalidInput.at(("line", 1), "The file is a workbook or a zip archive, and is incomplete.") from None
        self.names = list(dict.fromkeys(self._zip.namelist()))

    def read(self, names: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Members' contents. Of two with one name, as after a retry, the later counts."""
        members = [self._zip.getinfo(name) for name in names]
        self._budget.spend(sum(member.file_size for member in members))
        for member in members:
            try:
                contents = self._unpack(member)
            except _DAMAGE:
                contents = None
            if contents is None or len(contents) != member.file_size or zlib.crc32(contents) != member.CRC:
                raise InvalidInput.at(
                    (), f"{quote(member.filename)} is damaged, encrypted or packed in an unknown way."
                )
            yield member.filename, contents

    def _unpack(self, member: ZipInfo) -> bytes | None:
        """Never more than the size that the member declares."""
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
