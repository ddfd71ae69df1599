"""Ways to read every byte that a database or Redis holds, for tests that search for text."""

import subprocess
import zlib
from contextlib import suppress

import redis
from sqlalchemy import LargeBinary, select

from bench.harness.services import postgres_programs
from jurybox.infra.storage.tables import metadata


def stored(database_url):
    """Return PostgreSQL's dump, or SQLite's files. Another process reads them, or this one's locks would go."""
    if database_url.startswith("sqlite"):
        command = ["sh", "-c", 'cat "$0"*', database_url.removeprefix("sqlite:///")]
    else:
        command = [postgres_programs() / "pg_dump", database_url]
    return subprocess.run(command, capture_output=True, check=True).stdout


def binary_values(connection):
    """Return the value of every binary column of every row, which a dump would show in hexadecimal."""
    columns = (column for table in metadata.tables.values() for column in table.columns)
    binary = (column for column in columns if isinstance(column.type, LargeBinary))
    return [bytes(value) for column in binary for value in connection.scalars(select(column)) if value]


def in_redis(redis_url):
    """Return every key in Redis, the value of each string, and Redis's own dump of any other."""
    with redis.Redis.from_url(redis_url) as client:
        read = {key: client.get if client.type(key) == b"string" else client.dump for key in client.scan_iter()}
        return [*read, *(value for key, get in read.items() if (value := get(key)))]


def unpacked(values):
    """Yield each value, and what it decompresses to if it is compressed by zlib or gzip."""
    for value in values:
        yield value
        with suppress(zlib.error):
            yield zlib.decompress(value, wbits=zlib.MAX_WBITS | 32)
