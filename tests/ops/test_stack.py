"""Real processes: PostgreSQL, Redis, the API, two workers of which one is killed, and Prometheus."""

import json
import math
import re
import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest
import redis
import yaml

from bench.harness import services
from bench.harness.model_server import ModelServer, picks, write_ensembles
from bench.harness.services import wait_until
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.compose import SCRAPING, settings_of
from tests.support.needs import ROOT, need_program

pytestmark = pytest.mark.slow

KEY = {"Authorization": "Bearer local-key"}
AWKWARD = 'a "judge"\\\n\0'
ESCAPED = AWKWARD.replace("\0", r"\x00")
QUESTIONS = [{"id": name, "question": f"{name}?", "options": ["no", "yes"], "answer": "B"} for name in "abcd"]


def history():
    """Simulated choices, grades, and pairs judged in both orders. One judge's name tests the escaping.

    One verdict is in words, since letters alone stand for other answers in each election, and so get no share.
    """
    rows = simulated(60)
    for row in rows:
        row["votes"][AWKWARD] = row["votes"].pop("sim-guesser")
    pair = {"candidates": ["A", "B"], "gold": "A", "votes": {"sim-expert": "A"}, "swapped": {"sim-expert": "B"}}
    unanimous = {"candidates": list("ABCD"), "gold": "A", "votes": dict.fromkeys(rows[0]["votes"], "A")}
    grades = [
        {"scale": [1, 5], "gold": 3, "votes": {"sim-expert": own, AWKWARD: other}}
        for own, other in ((1, 2), (3, 5), (4, 4))
    ]
    verdict = {"system": "new", "candidates": ["pass", "fail"], "votes": {"sim-expert": "pass"}}
    return [*rows, pair, unanimous, verdict, *grades]


@contextmanager
def prometheus(folder, *targets):
    """With the shipped configuration, but for its addresses and its pace."""
    shutil.copytree(ROOT / "ops/prometheus", folder, dirs_exist_ok=True)
    jobs = [
        job | {"dns_sd_configs": [], "static_configs": [{"targets": [f"127.0.0.1:{target.port}"]}]}
        for job, target in zip(SCRAPING["scrape_configs"], targets, strict=True)
    ]
    pace = {"scrape_interval": "2s", "evaluation_interval": "2s"}
    (folder / "prometheus.yml").write_text(yaml.safe_dump(SCRAPING | {"global": pace, "scrape_configs": jobs}))
    address = f"127.0.0.1:{services.free_port()}"
    command = [need_program("prometheus"), "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with (
        subprocess.Popen(
            [*command, f"--web.listen-address={address}"], cwd=folder, stderr=subprocess.DEVNULL
        ) as server,
        httpx.Client(base_url=f"http://{address}/api/v1", timeout=60, trust_env=False) as client,
    ):
        try:
            wait_until(lambda: client.get("/rules").is_success, "Prometheus", ignoring=httpx.TransportError)
            yield client
        finally:
            server.kill()


def query(client, expression):
    """Each series' labels and value. NaN is no data."""
    reply = client.post("/query", data={"query": expression})
    assert reply.is_success, f"{expression}: {reply.text}"
    series = [(found["metric"], float(found["value"][1])) for found in reply.json()["data"]["result"]]
    return [(labels, value) for labels, value in series if not math.isnan(value)]


def reaches(api, path, status):
    return wait_until(lambda: (found := api.get(path).json())["status"] == status and found, f"{path} to be {status}")


@pytest.fixture(scope="module")
def stack(_postgres_server, tmp_path_factory):
    """A live benchmark is held at the model's door while its worker is killed and Redis is flushed."""
    need_program("redis-server")
    folder, door = tmp_path_factory.mktemp("stack"), threading.Event()
    with ExitStack() as cleanup:
        enter = cleanup.enter_context
        models, cache = enter(ModelServer()), enter(services.Redis())
        cleanup.callback(door.set)
        free = {"input_price": 0, "output_price": 0}
        slow = models.member("slow", lambda request: door.wait(300) and picks("yes")(request), **free)
        settings = settings_of("worker", "allowed_hosts") | {
            "database_url": enter(services.empty_database(_postgres_server)),
            "redis_url": cache.url,
            "ensembles": write_ensembles(folder, live=[slow, models.member("quick", picks("yes"), **free)]),
            "cache_ttl_seconds": 0,  # or the second worker would wait out the first one's claim to each reply
            "api_keys": "team:local-key:read+vote+label+spend,prometheus:local-scrape-key:read",
            "key_budgets": "team:5",
            "job_lease_seconds": 4,
            "panel_refresh_seconds": 1,
        }
        server, doomed, heir = services.Server(**settings), services.Worker(**settings), services.Worker(**settings)
        scraper = enter(prometheus(folder / "prometheus", server, heir))
        enter(doomed)
        api = enter(enter(server).client(headers=KEY))
        live = api.post("/v1/benchmarks", json={"ensemble": "live", "questions": QUESTIONS, "max_cost": 0})
        wait_until(lambda: models.requests_to("slow"), "the first attempt")
        enter(heir)
        wait_until(lambda: len(query(scraper, "up == 1")) == 2, "both scrapes")

        doomed.process.kill()
        with redis.Redis.from_url(cache.url) as client:
            client.flushall()
        wait_until(lambda: api.get(live.headers["location"]).json()["attempts"] == 2, "the second attempt")
        wait_until(lambda: query(scraper, "jurybox_model_call_duration_seconds_count{member='slow'}"), "its scrape")
        door.set()

        api.post("/v1/panels/p/history", content=lines(history()), headers=NDJSON).raise_for_status()
        ballots = [{"voter": "sim-expert", "choice": "A"}]
        unsure = {"rule": "jury", "options": {"max_error": 0.01}, "panel": "p", "profile": {"ballots": ballots}}
        assert api.post("/v1/elections", json=unsure).json()["status"] == "escalate"
        stored = api.post("/v1/benchmarks", json={"panel": "p"})
        live, stored = (reaches(api, reply.headers["location"], "done") for reply in (live, stored))
        wait_until(lambda: len(query(scraper, "jurybox_panel_snapshot_timestamp_seconds{panel='p'}")) == 4, "gauges")
        yield SimpleNamespace(api=api, heir=heir, scraper=scraper, live=live, stored=stored)


def test_another_worker_finishes_a_killed_ones_job(stack):
    assert (stack.live["attempts"], stack.live["error"]) == (2, None)
    assert {row["rule"]: row["accuracy"] for row in stack.live["results"]}["plurality"] == 1
    done = 'jurybox_job_attempts_total{kind=~".*benchmark", outcome="done"}'
    wait_until(lambda: len(query(stack.scraper, f"{done} > 0")) == 2, "the last scrape")
    assert [(labels["job"], count) for labels, count in query(stack.scraper, f"sum by (job) ({done}) > 0")] == [
        ("jurybox-worker", 2)
    ]


def test_a_benchmarks_figures_can_be_queried(stack):
    for benchmark in (stack.stored, stack.live):
        found = query(stack.scraper, f"max by (rule) (jurybox_rule_accuracy_ratio{{panel='{benchmark['panel']}'}})")
        expected = {row["rule"]: row["accuracy"] for row in benchmark["results"]}
        assert {labels["rule"]: value for labels, value in found} == expected


def dashboard(name):
    return json.loads((ROOT / "ops/grafana/dashboards" / name).read_text())


def filled(expression):
    return expression.replace("$panel", "p").replace("$__rate_interval", "5m")


@pytest.mark.parametrize("name", ["judge-agreement.json", "service-health.json"])
def test_every_query_of_a_dashboard_returns_data(stack, name):
    panels = [panel for panel in dashboard(name)["panels"] if panel["type"] != "row"]
    assert all(panel["targets"] for panel in panels)
    for expression in (filled(target["expr"]) for panel in panels for target in panel["targets"]):
        wait_until(lambda expression=expression: query(stack.scraper, expression), expression, seconds=15)


def test_the_selector_offers_each_panel_and_the_matrix_is_square_and_symmetric(stack):
    judges = dashboard("judge-agreement.json")
    (selector,) = judges["templating"]["list"]
    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", selector["query"]).groups()
    assert stack.scraper.get(f"/label/{label}/values", params={"match[]": metric}).json()["data"] == ["live", "p"]

    (matrix,) = next(panel["targets"] for panel in judges["panels"] if panel["title"] == "Agreement")
    cells = {(labels["a"], labels["b"]): value for labels, value in query(stack.scraper, filled(matrix["expr"]))}
    assert len(cells) == 7 * 7
    assert cells[ESCAPED, ESCAPED] == 1
    for pair in stack.api.get("/v1/panels/p").json()["pairs"]:
        a, b = (pair[side].replace(AWKWARD, ESCAPED) for side in "ab")
        assert cells[a, b] == cells[b, a] == pair["agreement"]


def test_every_metric_that_an_alert_reads_exists(stack):
    rules = [rule for group in stack.scraper.get("/rules").json()["data"]["groups"] for rule in group["rules"]]
    assert {rule["health"] for rule in rules} == {"ok"}
    for selector in {found for rule in rules for found in re.findall(r"(?:jurybox_\w+|up)(?:{.*?})?", rule["query"])}:
        assert query(stack.scraper, selector), selector


def test_promtool_finds_no_fault_in_either_scrape(stack):
    with stack.heir.client(headers=KEY) as worker:
        for text in (stack.api.get("/metrics").text, worker.get("/metrics").text):
            assert "jurybox_judge_agreement_ratio" in text
            check = subprocess.run(["promtool", "check", "metrics"], input=text, capture_output=True, text=True)
            assert (check.returncode, check.stdout + check.stderr) == (0, "")


def test_the_same_request_completes_with_no_redis_and_no_worker(start_server):
    with start_server().client() as api:
        api.post("/v1/panels/p/history", content=lines(simulated(10)), headers=NDJSON).raise_for_status()
        assert reaches(api, api.post("/v1/benchmarks", json={"panel": "p"}).headers["location"], "done")["results"]
        assert 'jurybox_rule_accuracy_ratio{panel="p",rule="plurality"}' in api.get("/metrics").text
