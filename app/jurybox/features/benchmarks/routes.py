"""Defines the routes under `/v1/benchmarks`."""

from typing import Annotated

from fastapi import Path
from starlette.responses import Response

from jurybox.core.rule_comparison import BenchmarkReport
from jurybox.features.benchmarks.markdown import render_markdown
from jurybox.features.benchmarks.schemas import Accepted, Benchmark, BenchmarkRequest
from jurybox.features.benchmarks.service import Benchmarks
from jurybox.infra.compute import HEAVY
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Benchmarks", "Measure which rule is best for a panel.")
feature = Feature(routes, Benchmarks)

BenchmarkId = Annotated[str, Path(description="The `id` that was returned when the benchmark was queued.")]

_LIVE = {
    "ensemble": "default",
    "questions": [
        {"id": "q1", "question": "What is the capital of Australia?", "options": ["Sydney", "Canberra"], "answer": "B"},
        {"id": "q2", "question": "Which is a prime?", "options": ["91", "97", "99"], "answer": "B"},
    ],
    "max_cost": 0.25,
}


@routes.post(
    "/v1/benchmarks",
    scope="read",
    touches="body",
    status=202,
    body=BenchmarkRequest,
    reply=Accepted,
    examples={"A stored panel": {"panel": "merge-gate"}, "A live ensemble": _LIVE},
    idempotent=True,
    problems=[402, 404],
)
async def create_benchmark(call: Call) -> Response:
    """Queue a benchmark.

    It scores every rule that applies against plurality. That of a stored panel also needs the scope `label`, and a
    live one the scope `spend`.
    """
    benchmark_id = await call.service(Benchmarks).submit(call.data(), call.caller, call.key)
    return call.reply(Accepted(id=benchmark_id, status="queued"), location=f"/v1/benchmarks/{benchmark_id}")


@routes.get("/v1/benchmarks/{id}", scope="read", reply=Benchmark, problems=[410])
async def get_benchmark(call: Call, id: BenchmarkId) -> Response:
    """Read a benchmark's progress, or its results."""
    return call.reply(await call.service(Benchmarks).get(id))


@routes.get("/v1/benchmarks/{id}/report.md", scope="read", produces="text/markdown", problems=[409, 410])
async def get_benchmark_table(call: Call, id: BenchmarkId) -> Response:
    """Read a finished benchmark as a Markdown table."""
    return Response(render_markdown(await call.service(Benchmarks).report(id)), media_type=call.operation.produces)


@routes.get("/v1/benchmarks/{id}/plot.png", scope="read", produces="image/png", problems=[409, 410])
async def get_benchmark_chart(call: Call, id: BenchmarkId) -> Response:
    """Read a finished benchmark as a bar chart with error bars."""
    chart = await call.runtime.compute.draw(HEAVY, _draw, await call.service(Benchmarks).report(id))
    return Response(chart, media_type=call.operation.produces)


def _draw(report: BenchmarkReport) -> bytes:
    """Draw a report as a PNG image. It runs in another process."""
    from jurybox.features.benchmarks.chart import render_chart  # Only the process that draws pays for Matplotlib.

    return render_chart(report)
