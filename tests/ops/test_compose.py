import json
import os
import subprocess
import uuid
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import httpx
import pytest
import yaml

from bench.harness.services import free_port, wait_until
from jurybox.features.ensembles.config import load_ensembles
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.compose import COMPOSE, SCRAPING, SERVICES, TEXT, VARIABLE, settings_of
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow


def source_of(service, inside):
    """The file of this checkout that a container sees at a path."""
    for volume in SERVICES[service]["volumes"]:
        source, target, *_ = volume.split(":")
        if source.startswith(".") and PurePosixPath(inside).is_relative_to(target):
            return ROOT / source / PurePosixPath(inside).relative_to(target)
    raise AssertionError(f"Nothing is mounted at {inside} in {service}.")


def test_every_published_port_is_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {
        "api": ["127.0.0.1:8000:8000"],
        "prometheus": ["127.0.0.1:9090:9090"],
        "grafana": ["127.0.0.1:3000:3000"],
    }


def test_the_example_lists_every_variable_with_its_one_default():
    example = (ROOT / ".env.example").read_text().splitlines()
    listed = {tuple(line.split("=")) for line in example if line and not line.startswith("#")}
    assert listed == set(VARIABLE.findall(TEXT))


@pytest.mark.parametrize("service", ["api", "worker"])
def test_jurybox_is_given_its_database_its_redis_and_its_ensembles(service):
    settings = settings_of(service, "database_url", "redis_url", "ensembles")
    database, postgres = urlsplit(settings["database_url"]), SERVICES["postgres"]["environment"]
    assert (database.username, database.password) == (postgres["POSTGRES_USER"], postgres["POSTGRES_PASSWORD"])
    assert database.path == f"/{postgres['POSTGRES_USER']}"
    assert {database.hostname, urlsplit(settings["redis_url"]).hostname} == set(SERVICES[service]["depends_on"])
    assert "default" in load_ensembles(source_of(service, settings["ensembles"]))


async def test_prometheus_may_scrape_by_the_services_names_and_do_no_more(open_api):
    api = await open_api(**settings_of("api", "api_keys", "allowed_hosts"))
    of_api, of_worker = SCRAPING["scrape_configs"]
    (mounted,) = SERVICES["prometheus"]["configs"]
    key = COMPOSE["configs"][mounted["source"]]["content"]
    for job in (of_api, of_worker):
        assert f"/etc/prometheus/{job['authorization']['credentials_file']}" == mounted["target"]
    assert (ROOT / "ops/prometheus/scrape-key").read_text().strip() == key
    (discovery,) = of_worker["dns_sd_configs"]
    assert SERVICES[discovery["names"][0]]["command"][-2:] == ["--metrics-port", str(discovery["port"])]

    headers = {"Authorization": f"Bearer {key}", "Host": of_api["static_configs"][0]["targets"][0]}
    assert (await api.get("/metrics", headers=headers)).status_code == 200
    assert (await api.get("/metrics", headers=headers | {"Host": "rebound.example"})).status_code == 400
    assert (await api.post("/v1/elections", json={}, headers=headers)).status_code == 403
    for name in ("prometheus.yml", *SCRAPING["rule_files"]):
        assert source_of("prometheus", f"/etc/prometheus/{name}").is_file()


def test_grafana_finds_its_dashboards_and_they_find_prometheus():
    def provisioned(kind, key):
        (file,) = source_of("grafana", f"/etc/grafana/provisioning/{kind}").iterdir()
        (entry,) = yaml.safe_load(file.read_text())[key]
        return entry

    source = provisioned("datasources", "datasources")
    assert source["url"] == "http://prometheus:9090"
    files = list(source_of("grafana", provisioned("dashboards", "providers")["options"]["path"]).iterdir())
    assert (
        source_of("grafana", SERVICES["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]) in files
    )
    panels = [panel for file in files for panel in json.loads(file.read_text())["panels"] if panel["type"] != "row"]
    assert {panel["datasource"]["uid"] for panel in panels} == {source["uid"]}


@pytest.fixture
def engine():
    import docker

    try:
        client = docker.from_env(timeout=10)
        client.ping()
    except (docker.errors.DockerException, OSError):
        pytest.skip("No Docker engine answers.")
    yield client
    client.close()


def test_the_whole_stack_comes_up_and_a_benchmark_reaches_grafana(engine):
    project = f"jurybox-test-{uuid.uuid4().hex[:8]}"
    ports = {name: free_port() for name in ("API", "PROMETHEUS", "GRAFANA")}
    inherited = {name: value for name, value in os.environ.items() if name not in dict(VARIABLE.findall(TEXT))}
    environment = inherited | {f"{name}_PORT": str(port) for name, port in ports.items()}

    def compose(*arguments):
        command = ["docker", "compose", "--project-name", project, "--env-file", os.devnull, *arguments]
        subprocess.run(command, cwd=ROOT, env=environment, check=True, timeout=900)

    def client(name, **options):
        return httpx.Client(base_url=f"http://127.0.0.1:{ports[name]}", timeout=60, trust_env=False, **options)

    try:
        compose("up", "--build", "--wait")
        containers = engine.containers.list(filters={"label": f"com.docker.compose.project={project}"})
        assert {container.labels["com.docker.compose.service"] for container in containers} == set(SERVICES)
        with client("API", headers={"Authorization": "Bearer local-key"}) as api, client("GRAFANA") as grafana:
            api.post("/v1/panels/p/history", content=lines(simulated(50)), headers=NDJSON).raise_for_status()
            path = api.post("/v1/benchmarks", json={"panel": "p"}).headers["location"]
            wait_until(lambda: api.get(path).json()["status"] == "done", "the benchmark")

            def scraped_from():
                proxy = "/api/datasources/proxy/uid/jurybox-prometheus/api/v1/query"
                reply = grafana.get(proxy, params={"query": "jurybox_rule_accuracy_ratio"}).raise_for_status()
                return {series["metric"]["job"] for series in reply.json()["data"]["result"]}

            wait_until(lambda: len(scraped_from()) == 2, "both scrapes", seconds=120, ignoring=httpx.HTTPError)
            assert {found["uid"] for found in grafana.get("/api/search").json()} == {
                "jurybox-judges",
                "jurybox-service",
            }
    finally:
        compose("down", "--volumes", "--rmi", "local")
