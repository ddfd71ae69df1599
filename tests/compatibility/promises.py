"""What a program may rely on beyond names and schemas: metrics, defaults, and each rule's own options."""

import inspect
from pathlib import Path

from prometheus_client import REGISTRY
from prometheus_client.metrics import MetricWrapperBase
from prometheus_client.parser import text_string_to_metric_families
from typer.main import get_command

import jurybox
from jurybox.cli.main import app
from jurybox.core.voting import RULES
from jurybox.infra.settings import EnvironmentSettings
from tests.features.panels.histories import imported, simulated
from tests.support.jobs import Scrape, eventually

PROMISED = Path(__file__).parent / "promised"
"""A file of these lines for each release. Like a release's folder, it is never made again."""


def declared():
    """One line for each default, each rule's option, and each counter with its labels."""
    return {*_settings(), *_flags(get_command(app), "jurybox"), *_arguments(), *_options(), *_counters()}


async def gauges(api):
    """One line for each stored gauge with its labels, from a panel that has all of them. It waits for a refresh."""
    sittings = {"candidates": ["A", "B"], "gold": "A", "votes": {"x": "A"}, "swapped": {"x": "A"}}
    rows = [*simulated(60), sittings]
    await imported(api, rows)

    async def scraped():
        scrape = await Scrape.of(api)
        return scrape if len(scrape.where("panel_snapshot_timestamp_seconds")) == 2 else None

    families = text_string_to_metric_families((await eventually(scraped)).text)
    stored = (family for family in families if family.type == "gauge" and family.name.startswith("jurybox_"))
    return {f"metric {sample.name} {sorted(sample.labels)}" for family in stored for sample in family.samples}


def _settings():
    for group in EnvironmentSettings.__subclasses__():
        for name, field in group.model_fields.items():
            if field.default_factory is None:
                yield f"JURYBOX_{name.upper()} = {field.default!r}"


def _flags(command, name):
    for parameter in command.params:
        if not parameter.required and (parameter.default is not None):
            yield f"{name}: {parameter.opts[0]} = {getattr(parameter.default, 'value', parameter.default)}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from _flags(inner, f"{name} {word}")


def _arguments():
    for name in jurybox.__all__:
        exported = getattr(jurybox, name)
        members = inspect.getmembers(exported, inspect.isroutine) if inspect.isclass(exported) else [("", exported)]
        for member, function in members:
            is_public = member == "__init__" or not member.startswith("_")
            if is_public and getattr(function, "__module__", None) and function.__module__.startswith("jurybox"):
                for parameter in inspect.signature(function).parameters.values():
                    if parameter.default is not parameter.empty:
                        yield f"jurybox.{name}.{member}: {parameter.name} = {parameter.default!r}"


def _options():
    for name, rule in RULES.items():
        for option, field in rule.options.model_fields.items():
            yield f"rule {name}: {option}"
            if not field.is_required():
                yield f"rule {name}: {option} = {field.default!r}"


def _counters():
    for collector in REGISTRY._collector_to_names:
        if isinstance(collector, MetricWrapperBase) and collector._name.startswith("jurybox_"):
            yield f"metric {collector._name} {collector._type} {sorted(collector._labelnames)}"
