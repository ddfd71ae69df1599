"""The contents of docker-compose.yml, as Compose reads it with no .env file."""

import re

import yaml

from tests.support.needs import ROOT

TEXT = (ROOT / "docker-compose.yml").read_text()
VARIABLE = re.compile(r"\$\{(\w+):-([^}]*)\}")
COMPOSE = yaml.safe_load(VARIABLE.sub(r"\2", TEXT))
SERVICES = COMPOSE["services"]
SCRAPING = yaml.safe_load((ROOT / "ops/prometheus/prometheus.yml").read_text())


def settings_of(service, *names):
    """Return the values that the Compose file gives these jurybox settings in one service."""
    return {name: SERVICES[service]["environment"][f"JURYBOX_{name.upper()}"] for name in names}
