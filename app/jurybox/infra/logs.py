"""Logs as JSON lines on standard error. Nothing that a caller sent belongs in one."""

import logging
import sys
import traceback
from contextlib import suppress
from contextvars import ContextVar

from jurybox.core.formats.strict_json import dumps
from jurybox.infra import clock

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_requests = logging.getLogger("jurybox.requests")


def configure(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Libraries stay at warnings: below that, they print addresses and queries.
    logging.getLogger("jurybox").setLevel(level.upper())


def configure_supervisor() -> None:
    """For the parent of several server processes. Uvicorn tells that it has replaced one only at the level info."""
    configure("info")
    logging.getLogger("uvicorn.error").setLevel(logging.INFO)


def silence() -> None:
    """For a command that reports each failure itself, in plain words."""
    logging.getLogger("jurybox").addHandler(logging.NullHandler())


def log_request(**fields: object) -> None:
    """One line for a finished request, written directly: `logging` would take longer than the count did."""
    if _requests.isEnabledFor(logging.INFO):
        with suppress(OSError):  # A full disk must not fail a request that has succeeded.
            sys.stderr.write(_line("info", _requests.name, "request", fields) + "\n")


def _line(level: str, logger: str, message: str, fields: dict[str, object]) -> str:
    head = {"time": clock.now(), "level": level, "logger": logger, "message": message, "request_id": request_id.get()}
    return dumps(head | fields).decode()


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, object] = {}
        if record.exc_info and (error := record.exc_info[1]):
            # The type and the place, but not the message, which may quote a ballot.
            frames = traceback.extract_tb(error.__traceback__)
            fields["error"] = type(error).__name__
            fields["trace"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        message = record.getMessage().encode(errors="backslashreplace").decode()
        return _line(record.levelname.lower(), record.name, message, fields)
