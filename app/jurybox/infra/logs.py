"""Logging, as JSON lines on standard error. Nothing that a caller sent may be written to the log."""

import asyncio
import logging
import sys
import traceback
from contextlib import suppress
from contextvars import ContextVar

from jurybox.core.formats.strict_json import dumps
from jurybox.infra import clock

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_requests = logging.getLogger("jurybox.requests")
_unwritten: list[str] = []


def configure(level: str) -> None:
    """Send this process's logs to standard error as JSON lines. `level` applies to jurybox's own loggers."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Libraries stay at warnings: below that, they print addresses and queries.
    logging.getLogger("jurybox").setLevel(level.upper())


def configure_supervisor() -> None:
    """Configure logging for the parent of several server processes.

    Uvicorn's logger is set to `info`, because only at that level does it report that it has replaced a process.
    """
    configure("info")
    logging.getLogger("uvicorn.error").setLevel(logging.INFO)


def silence() -> None:
    """Keep jurybox's log messages off the terminal, for a command that reports each failure itself in plain words."""
    logging.getLogger("jurybox").addHandler(logging.NullHandler())


def log_request(**fields: object) -> None:
    """Log one finished request. The line is written directly, as `logging` would take longer than a count does.

    The requests of one commit finish together, so the lines of one turn of the event loop share a write.
    """
    if _requests.isEnabledFor(logging.INFO):
        if not _unwritten:
            asyncio.get_running_loop().call_soon(_write_lines)
        _unwritten.append(_json_line("info", _requests.name, "request", fields) + "\n")


def _write_lines() -> None:
    """Write the lines of the requests that have just finished."""
    lines = "".join(_unwritten)
    _unwritten.clear()
    with suppress(OSError):  # A full disk is no reason to log another error.
        sys.stderr.write(lines)


def _json_line(level: str, logger: str, message: str, fields: dict[str, object]) -> str:
    """Format one log line as a JSON object, with the time and the current request's id."""
    head = {"time": clock.now(), "level": level, "logger": logger, "message": message, "request_id": request_id.get()}
    return dumps(head | fields).decode()


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """Format a log record as one JSON line, with the type and stack trace of its exception if it has one."""
        fields: dict[str, object] = {}
        if record.exc_info and (error := record.exc_info[1]):
            # The exception's message is left out, because it may quote a ballot.
            frames = traceback.extract_tb(error.__traceback__)
            fields["error"] = type(error).__name__
            fields["trace"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        message = record.getMessage().encode(errors="backslashreplace").decode()
        return _json_line(record.levelname.lower(), record.name, message, fields)
