"""Tracing with OpenTelemetry, which the standard `OTEL_*` variables turn on.

Only `sdk.py` imports OpenTelemetry, and it is loaded only once tracing is asked for. As in the log, no text that a
caller or a model wrote may go into a span, and so no exception's message may either.
"""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from typing import TYPE_CHECKING

from jurybox.infra.errors import Misconfigured

if TYPE_CHECKING:
    from jurybox.infra.tracing.sdk import Attributes, OpenSpan, Tracer

tracer: "Tracer | None" = None
"""The process's tracer, which is None while tracing is off."""

_OTLP_EXPORTERS = {"grpc": "otlp_proto_grpc", "http/protobuf": "otlp_proto_http"}
_NO_SPAN = nullcontext()

logger = logging.getLogger(__name__)


def span(name: str, attributes: "Attributes") -> AbstractContextManager["OpenSpan | None"]:
    """Return a context that runs its block in a new span and gives that span, or gives None while tracing is off."""
    return tracer.span(name, attributes) if tracer else _NO_SPAN


def election() -> AbstractContextManager[object]:
    """Return a context that runs its block, which asks the seats, in the span of an election that is stored later."""
    return tracer.election() if tracer else _NO_SPAN


def exporter_names() -> list[str]:
    """Return the exporters that the environment asks for, which are none where tracing is off.

    Naming an exporter turns tracing on, and so does giving an endpoint for OTLP.
    """
    if _variable("OTEL_SDK_DISABLED").lower() == "true":
        return []
    has_endpoint = _variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or _variable("OTEL_EXPORTER_OTLP_ENDPOINT")
    listed = _variable("OTEL_TRACES_EXPORTER").lower() or ("otlp" if has_endpoint else "")
    return [name for name in map(str.strip, listed.split(",")) if name not in ("", "none")]


def open_tracer(version: str) -> "Tracer | None":
    """Return the tracer that the environment asks for, or None. Raise `Misconfigured` if it cannot be made."""
    if not (names := [_otlp_exporter() if name == "otlp" else name for name in exporter_names()]):
        return None
    try:
        from jurybox.infra.tracing.sdk import Tracer

        return Tracer(names, version)
    except ImportError:
        raise Misconfigured(
            "The OTEL_ variables ask for traces, but OpenTelemetry's SDK or its exporter is not installed. "
            "Install jurybox with its extra, as in pip install '.[tracing]', or set OTEL_SDK_DISABLED=true."
        ) from None


@asynccontextmanager
async def exporting(version: str) -> AsyncIterator[None]:
    """Trace this process for the block if the environment asks for it, and then export the spans that still wait.

    The spans carry jurybox's `version`. A fault is logged and not raised, since a platform may set the variables for
    every program that it runs.
    """
    global tracer
    try:
        tracer = opened = open_tracer(version)
    except Misconfigured as fault:
        opened = None
        logger.error("Tracing is off. %s", fault)
    try:
        yield
    finally:
        if opened:
            tracer = None
            await asyncio.to_thread(opened.close)


def _otlp_exporter() -> str:
    """Return the name of the exporter for the environment's OTLP protocol, which is gRPC by default as in the SDK."""
    for variable in ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL"):
        if protocol := _variable(variable).lower():
            if protocol not in _OTLP_EXPORTERS:
                raise Misconfigured(f"{variable} must be {' or '.join(_OTLP_EXPORTERS)}.")
            return _OTLP_EXPORTERS[protocol]
    return _OTLP_EXPORTERS["grpc"]


def _variable(name: str) -> str:
    """Return an environment variable without surrounding spaces, or "" if it is not set."""
    return os.environ.get(name, "").strip()
