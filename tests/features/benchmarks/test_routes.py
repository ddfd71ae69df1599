import asyncio
import threading

import pytest

from bench.harness.model_server import ModelServer, Response, picks, write_ensembles
from jurybox.infra.jobs import store as job_store
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from jurybox.infra.storage.verification import Verification
from tests.features.panels.histories import imported, vote
from tests.support.jobs import Scrape, eventually, quick_jobs  # noqa: F401

pytestmark = pytest.mark.slow

# Plurality is right, right, tied between right and wrong, and wrong: (1 + 1 + 1/2 + 0) / 4.
HISTORY = [
    {"candidates": ["A", "B"], "gold": "A", "votes": dict(zip("xyz", votes, strict=True))}
    for votes in ("AAA", "AAB", ("A", "B", None), "ABB")
] * 3
QUESTIONS = [
    {"id": f"q{number}", "question": f"Private question {number}?", "options": ["no", "yes"], "answer": "B"}
    for number in range(6)
]
LIVE = {"ensemble": "live", "questions": QUESTIONS, "max_cost": 1}
CALL_COST = 0.00012  # 120 tokens at 1 a million


@pytest.fixture
def models(tmp_path, monkeypatch):
    with ModelServer() as server:
        priced = {"input_price": 1, "output_price": 1, "max_tokens": 20, "retries": 0}
        members = [server.member(name, picks("yes"), **priced) for name in ("one", "two")]
        members.append(server.member("contrary", picks("no"), **priced))
        path = write_ensembles(tmp_path, live=members, unpriced=[server.member("one")])
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(path))
        yield server


async def submit(api, request, **headers):
    reply = await api.post("/v1/benchmarks", json=request, headers=headers)
    assert (reply.status_code, reply.json().get("status")) == (202, "queued"), reply.text
    assert reply.headers["location"] == f"/v1/benchmarks/{reply.json()['id']}"
    return reply.headers["location"]


async def ended(api, path):
    async def check():
        benchmark = (await api.get(path)).json()
        return benchmark["status"] in ("done", "failed") and benchmark

    return await eventually(check)


def accuracies(benchmark):
    return {row["rule"]: row["accuracy"] for row in benchmark["results"]}


async def test_a_stored_panel_is_scored_logged_and_published(api):
    await imported(api, HISTORY)
    path = await submit(api, {"panel": "p"})
    benchmark = await ended(api, path)
    assert (benchmark["status"], benchmark["progress"], benchmark["error"]) == ("done", 1, None)
    assert (accuracies(benchmark)["plurality"], accuracies(benchmark)["best_judge"]) == (0.625, 1)
    assert (await Scrape.of(api)).value("rule_accuracy_ratio", panel="p", rule="plurality") == 0.625
    table = await api.get(f"{path}/report.md")
    assert table.headers["content-type"] == "text/markdown; charset=utf-8"
    assert "62.5" in table.text
    assert [finding async for finding in Verification(api.runtime.log).findings()] == []


async def test_the_chart_is_a_png(sqlite_api):
    await imported(sqlite_api, HISTORY[:4])
    path = await submit(sqlite_api, {"panel": "p"})
    await ended(sqlite_api, path)
    chart = await sqlite_api.get(f"{path}/plot.png")
    assert (chart.headers["content-type"], chart.content[:4]) == ("image/png", b"\x89PNG")


async def test_repeats_of_one_key_queue_one_benchmark(api):
    await api.runtime.database.write(job_store.beat)  # as if a worker would run it
    await imported(api, HISTORY[:4])
    paths = await asyncio.gather(*(submit(api, {"panel": "p"}, **{"Idempotency-Key": "k"}) for _ in range(4)))
    assert len(set(paths)) == 1
    assert sum(sample.value for sample in (await Scrape.of(api)).where("jobs", kind="benchmark")) == 1
    other = await api.post("/v1/benchmarks", json={"panel": "q"}, headers={"Idempotency-Key": "k"})
    assert other.json()["errors"][0]["loc"] == ["Idempotency-Key"]


async def test_with_redis_and_no_worker_the_caller_is_told_and_the_queue_is_bounded(open_api, redis_url, monkeypatch):
    monkeypatch.setenv("JURYBOX_JOB_LEASE_SECONDS", "600")
    monkeypatch.setattr("jurybox.features.benchmarks.store.MOST_WAITING", 1)
    api = await open_api(redis_url=redis_url)
    await imported(api, HISTORY[:4])
    path = await submit(api, {"panel": "p"})
    benchmark = (await api.get(path)).json()
    assert (benchmark["status"], benchmark["results"]) == ("queued", None)
    assert "Start `jurybox worker`" in benchmark["note"]
    assert (await api.get(f"{path}/report.md")).status_code == 409
    assert (await api.post("/v1/benchmarks", json={"panel": "p"})).headers["retry-after"] == "60"


async def test_bad_requests_name_their_fault_and_queue_nothing(models, open_api, monkeypatch):
    monkeypatch.setenv("JURYBOX_MAX_BENCHMARK_QUESTIONS", "6")
    api = await open_api()
    await vote(api, {"x": "A"}, panel="unlabelled")
    for request, where in [
        ({}, []),
        ({"panel": "unlabelled"}, ["panel"]),
        ({"panel": "p", "max_cost": 1}, ["max_cost"]),
        ({"ensemble": "live", "questions": QUESTIONS}, ["max_cost"]),
        (LIVE | {"max_cost": -1}, ["max_cost"]),
        (LIVE | {"ensemble": "unpriced"}, ["max_cost"]),
        (LIVE | {"questions": []}, ["questions"]),
        (LIVE | {"questions": QUESTIONS * 2}, ["questions"]),
        (LIVE | {"questions": [QUESTIONS[0] | {"answer": "Z"}]}, ["questions", 0, "answer"]),
    ]:
        reply = await api.post("/v1/benchmarks", json=request)
        assert (reply.status_code, reply.json()["errors"][0]["loc"]) == (422, where), reply.text
    for request in ({"panel": "unknown"}, LIVE | {"ensemble": "unknown\0"}):
        assert (await api.post("/v1/benchmarks", json=request)).status_code == 404
    election = await vote(api, {"x": "A"})
    for name in ("nonsense%00", election["id"]):
        assert (await api.get(f"/v1/benchmarks/{name}")).status_code == 404
    assert await api.runtime.database.read(job_store.census) == {}
    assert not models.requests


async def test_storing_needs_label_and_asking_models_needs_spend(models, open_api):
    api = await open_api(api_keys="r:reader:read,l:labeller:read+label,s:spender:read+spend")
    for key, request, status in [
        ("reader", {"panel": "p"}, 403),
        ("spender", {"panel": "p"}, 403),
        ("labeller", {"panel": "p"}, 404),
        ("labeller", LIVE, 403),
        ("spender", LIVE | {"max_cost": 0}, 202),
    ]:
        reply = await api.post("/v1/benchmarks", json=request, headers={"Authorization": f"Bearer {key}"})
        assert reply.status_code == status


async def test_a_live_run_stops_at_its_ceiling_and_resumes_from_the_cache(models, api):
    stopped = await ended(api, await submit(api, LIVE | {"max_cost": 0.002}))
    assert (stopped["status"], stopped["attempts"]) == ("failed", 1)
    assert "max_cost of 0.002" in stopped["error"]
    assert 0 < len(models.requests) * CALL_COST <= stopped["spent"] + 1e-12 <= 0.002

    finished = await ended(api, await submit(api, LIVE))
    assert accuracies(finished)["plurality"] == 1
    assert len(models.requests) == 18
    assert (await Scrape.of(api)).value("rule_accuracy_ratio", panel="live", rule="unanimity") == 0


async def test_a_second_attempt_has_only_what_the_first_left(models, sqlite_api):
    database = sqlite_api.runtime.database
    await database.write(job_store.beat)
    path = await submit(sqlite_api, LIVE)
    killed = await database.write(job_store.claim, ["live_benchmark"], 0)
    await database.write(job_store.note_spending, killed, 1)
    benchmark = await ended(sqlite_api, path)
    assert (benchmark["status"], benchmark["attempts"], models.requests) == ("failed", 2, [])


async def test_failed_seats_are_noted_and_a_run_with_nothing_else_fails(models, sqlite_api):
    models.script("two", Response(status=401))
    benchmark = await ended(sqlite_api, await submit(sqlite_api, LIVE))
    assert any(note.startswith("6 calls to two failed") for note in benchmark["report"]["notes"])

    for name in ("one", "contrary"):
        models.script(name, Response(status=401))
    path = await submit(sqlite_api, LIVE | {"questions": [QUESTIONS[0] | {"question": "Not in the cache?"}]})
    assert "Every call failed" in (await ended(sqlite_api, path))["error"]
    assert "Every call failed" in (await sqlite_api.get(f"{path}/plot.png")).json()["detail"]


async def test_erasing_a_running_benchmark_leaves_no_question_and_no_report(models, api):
    erased = threading.Event()
    models.script("one", lambda request: erased.wait(60) and picks("yes")(request))
    path = await submit(api, LIVE)
    await eventually(lambda: asyncio.sleep(0, models.requests))
    lost = (await Scrape.of(api)).value("job_attempts_total", kind="live_benchmark", outcome="lost")

    await redact_subject(api.runtime.log, Caller("test"), path.rpartition("/")[2])
    erased.set()

    async def has_stopped():
        return (await Scrape.of(api)).value("job_attempts_total", kind="live_benchmark", outcome="lost") > lost

    await eventually(has_stopped)
    assert (await api.get(path)).status_code == 410
    records = [record async for page in api.runtime.log.pages() for record in page]
    assert [record.kind for record in records if record.payload] == ["redaction"]
