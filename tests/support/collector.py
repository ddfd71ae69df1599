"""An OTLP receiver on loopback, over HTTP or gRPC, which decodes what it is sent with OpenTelemetry's own messages."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc
from opentelemetry.proto.trace.v1 import trace_pb2


@dataclass
class ReceivedSpan:
    """A span as it arrived. Ids are in hexadecimal, and a root's `parent` is empty."""

    service: str
    name: str
    kind: str
    trace: str
    id: str
    parent: str
    attributes: dict
    has_failed: bool
    start: int
    end: int


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    """Holds the `spans` that have arrived, and as `received` all the bytes of the messages that brought them."""

    def __init__(self):
        self.spans, self.received, self.url = [], bytearray(), None

    def Export(self, request, context=None):
        self.received += request.SerializeToString()
        for batch in request.resource_spans:
            service = _attributes(batch.resource)["service.name"]
            self.spans += [_read(span, service) for scope in batch.scope_spans for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()

    def named(self, name):
        """Return the spans of this name, in the order in which they began."""
        return sorted((span for span in self.spans if span.name == name), key=lambda span: span.start)

    def children_of(self, parent):
        """Return the spans directly under a span."""
        return [span for span in self.spans if span.parent == parent.id]

    def ancestry(self, span_id):
        """Return the span with this id and each one above it, from the root down."""
        (span,) = [span for span in self.spans if span.id == span_id]
        return [*(self.ancestry(span.parent) if span.parent else []), span]


@contextmanager
def collecting(protocol="http/protobuf"):
    """Yield a `Collector` that listens at its `url` in this protocol of OTLP."""
    collector = Collector()
    with (_serving_grpc if protocol == "grpc" else _serving_http)(collector) as port:
        collector.url = f"http://127.0.0.1:{port}"
        yield collector


@contextmanager
def _serving_grpc(collector):
    server = grpc.server(ThreadPoolExecutor(1))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield port
    finally:
        server.stop(None).wait()


@contextmanager
def _serving_http(collector):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if is_traces := self.path == "/v1/traces":
                collector.Export(trace_service_pb2.ExportTraceServiceRequest.FromString(body))
            self.send_response(200 if is_traces else 404)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def _read(span, service):
    return ReceivedSpan(
        service=service,
        name=span.name,
        kind=trace_pb2.Span.SpanKind.Name(span.kind).removeprefix("SPAN_KIND_"),
        trace=span.trace_id.hex(),
        id=span.span_id.hex(),
        parent=span.parent_span_id.hex(),
        attributes=_attributes(span),
        has_failed=span.status.code == trace_pb2.Status.STATUS_CODE_ERROR,
        start=span.start_time_unix_nano,
        end=span.end_time_unix_nano,
    )


def _attributes(message):
    return {pair.key: _value(pair.value) for pair in message.attributes}


def _value(value):
    kind = value.WhichOneof("value")
    return list(map(_value, value.array_value.values)) if kind == "array_value" else getattr(value, kind)
