"""Makes and exports spans with OpenTelemetry's SDK, which reads its sampler, limits and endpoints from `OTEL_*`."""

import logging
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.metadata import entry_points

from opentelemetry import propagate, trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from opentelemetry.trace import Span, SpanKind, StatusCode

from jurybox.core.errors import quote
from jurybox.infra.errors import Misconfigured

Attributes = Mapping[str, str | bool | int | float | Sequence[str] | None]
"""A span's attributes by name. Those that are None are left out."""

_ELECTION = "election"
_LOGGERS_THAT_QUOTE_HEADERS = ("opentelemetry.baggage", "opentelemetry.trace.span", "opentelemetry.util.re")
"""The loggers whose warnings quote a malformed header, which may be a caller's text or the collector's key."""


@dataclass(frozen=True, slots=True)
class OpenSpan:
    """A span that has not ended, with only those methods that cannot record an exception's message."""

    _span: Span

    def add(self, attributes: Attributes) -> None:
        """Add the attributes that are not None to the span."""
        self._span.set_attributes(_without_nulls(attributes))

    def rename(self, name: str) -> None:
        """Give the span another name."""
        self._span.update_name(name)

    def fail(self, error_type: str) -> None:
        """Mark the span as failed, with the name of the kind of error as its `error.type`."""
        self._span.set_attribute("error.type", error_type)
        self._span.set_status(StatusCode.ERROR)


@dataclass(slots=True)
class _TracedRequest:
    """A request that is being served, with the spans of its elections that have begun and are not stored yet."""

    began: int = field(default_factory=time.time_ns)
    elections: deque[Span] = field(default_factory=deque)
    has_ended: bool = False


_current_request: ContextVar[_TracedRequest | None] = ContextVar("traced_request", default=None)


class Tracer:
    """Makes jurybox's spans, and sends them in batches to the named exporters. `version` is jurybox's own."""

    def __init__(self, exporter_names: Sequence[str], version: str) -> None:
        for name in _LOGGERS_THAT_QUOTE_HEADERS:
            logging.getLogger(name).setLevel(logging.ERROR)
        try:
            exporters = list(map(_open_exporter, exporter_names))
            self._provider = TracerProvider(resource=_resource(version), shutdown_on_exit=False)
            for exporter in exporters:
                self._provider.add_span_processor(BatchSpanProcessor(exporter))
        except (ImportError, Misconfigured):
            raise
        except Exception as error:  # The message is left out, since it may quote a header that holds a key.
            raise Misconfigured(f"OpenTelemetry refused an OTEL_ variable, with {type(error).__name__}.") from None
        self._tracer = self._provider.get_tracer("jurybox", version)

    def close(self) -> None:
        """Export the spans that still wait, and stop. This blocks, for no longer than the exporters' timeouts."""
        self._provider.shutdown()

    @contextmanager
    def span(self, name: str, attributes: Attributes, *, is_client: bool = False) -> Iterator[OpenSpan]:
        """Run the block in a new span under the current one. `is_client` marks a call to another service."""
        kind = SpanKind.CLIENT if is_client else SpanKind.INTERNAL
        with _as_current(self._tracer.start_span(name, kind=kind, attributes=_without_nulls(attributes))) as span:
            yield span

    @contextmanager
    def request(self, name: str, attributes: Attributes, headers: Mapping[str, str]) -> Iterator[OpenSpan]:
        """Run the block in the span of an incoming request, under the caller's span if its headers name one."""
        request = _TracedRequest()
        parent, known = propagate.extract(headers, Context()), _without_nulls(attributes)
        started = self._tracer.start_span(name, parent, SpanKind.SERVER, known, start_time=request.began)
        token = _current_request.set(request)
        with _as_current(started) as span:
            try:
                yield span
            finally:
                _current_request.reset(token)
                request.has_ended = True
                while request.elections:
                    request.elections.popleft().end()

    @contextmanager
    def election(self) -> Iterator[None]:
        """Run the block in the span of an election. It stays open until `election_stored`, or its request's end."""
        span, request = self._tracer.start_span(_ELECTION), _request_under_way()
        if request:
            request.elections.append(span)
        with _as_current(span, ends=request is None):
            yield

    def election_stored(self, attributes: Attributes) -> None:
        """End the span of an election that has just been stored, with these attributes.

        A request stores its elections in the order in which they began, so this is its oldest open one. An election
        whose seats jurybox did not ask has none yet, and gets a span from the arrival of the request.
        """
        request = _request_under_way()
        if request and request.elections:
            span = request.elections.popleft()
        else:
            span = self._tracer.start_span(_ELECTION, start_time=request.began if request else None)
        OpenSpan(span).add(attributes)
        span.end()

    def headers(self) -> dict[str, str]:
        """Return the headers, such as `traceparent`, that put an outgoing request under the current span.

        They hold no baggage, which a caller may not mean for a model's provider.
        """
        headers: dict[str, str] = {}
        propagate.inject(headers, trace.set_span_in_context(trace.get_current_span(), Context()))
        return headers


@contextmanager
def _as_current(span: Span, *, ends: bool = True) -> Iterator[OpenSpan]:
    """Make the span the current one for the block. An exception fails it, and only its type is recorded."""
    with trace.use_span(span, end_on_exit=ends, record_exception=False, set_status_on_exception=False):
        try:
            yield OpenSpan(span)
        except BaseException as error:
            if span.is_recording():
                OpenSpan(span).fail(type(error).__name__)
            raise


def _request_under_way() -> _TracedRequest | None:
    """Return the request being served, or None in background work, which may outlive the request that started it."""
    request = _current_request.get()
    return None if request is None or request.has_ended else request


def _without_nulls(attributes: Attributes) -> dict[str, str | bool | int | float | Sequence[str]]:
    """Return the attributes that have a value."""
    return {name: value for name, value in attributes.items() if value is not None}


def _open_exporter(name: str) -> SpanExporter:
    """Make the installed exporter of this name. Raise ImportError for a missing one that the extra would install."""
    for entry in entry_points(group="opentelemetry_traces_exporter", name=name):
        exporter: SpanExporter = entry.load()()
        return exporter
    if name.startswith("otlp_proto_"):
        raise ImportError(name)
    raise Misconfigured(f"OTEL_TRACES_EXPORTER names {quote(name)}, which is not installed. Use otlp, console or none.")


def _resource(version: str) -> Resource:
    """Return the description of this process: the environment's, with `jurybox` as the service's name by default."""
    given = Resource.create()
    is_named = not str(given.attributes["service.name"]).startswith("unknown_service")
    name = given.attributes["service.name"] if is_named else "jurybox"
    return Resource({"service.version": version}).merge(given).merge(Resource({"service.name": name}))
