"""The table of the features that are timed, and of the shapes on which each is."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import jurybox
from bench.breadth.case import Case, Work
from jurybox.features.panels.monitoring.snapshots import snapshot_report, snapshot_rules

SERVER = ("panels",)
VERDICTS = "items", "systems", "topics", "judges", "workers", "bytes"
PAIRED = *VERDICTS, "criteria"
ALL = *PAIRED, "rivals", "labels", "people", "reruns"
EVERYWHERE = *ALL, *SERVER


class Feature(NamedTuple):
    """One row of the benchmark's table."""

    name: str
    shapes: Sequence[str]
    prepare: Callable[[Case], Work]


_PANEL, _PAGE = "/v1/panels/{}", "/ui/panels/{}"
_SAMPLES = f"{_PANEL}/samples"
_NAMED = {"Cookie": "jurybox_name=Ann"}  # A queue shows no item to someone who has given no name.
_PAIR = ["s0", "s1"]

FEATURES = [
    Feature("HTTP: import", ALL, Case.importing),
    Feature("HTTP: report", EVERYWHERE, lambda c: c.get(_PANEL)),
    Feature("HTTP: fit", (*EVERYWHERE, "jurors"), lambda c: c.post(f"{_PANEL}/calibrations")),
    Feature("HTTP: plan", (*VERDICTS, "jurors"), lambda c: c.post(f"{_PANEL}/plan", costs=c.costs)),
    Feature("HTTP: estimate", PAIRED, lambda c: c.get(f"{_PANEL}/estimate", **c.quantity, versus="s0")),
    Feature("HTTP: slices by day", PAIRED, lambda c: c.get(f"{_PANEL}/estimate", **c.quantity, by="day")),
    Feature("HTTP: slices by metadata", PAIRED, lambda c: c.get(f"{_PANEL}/estimate", **c.quantity, by="team")),
    Feature("HTTP: leaderboard", ("rivals",), lambda c: c.get(f"{_PANEL}/leaderboard")),
    Feature("HTTP: list mistakes", ALL, lambda c: c.get(f"{_PANEL}/items", wrong="panel")),
    Feature("HTTP: export CSV", ALL, lambda c: c.get(f"{_PANEL}/items.csv")),
    Feature("HTTP: export JSON Lines", ALL, lambda c: c.get(f"{_PANEL}/items.jsonl")),
    Feature("HTTP: sample to measure", ALL, lambda c: c.post(_SAMPLES, seed=0)),
    Feature("HTTP: sample to teach", ALL, lambda c: c.post(_SAMPLES, seed=0, purpose="teach")),
    Feature("HTTP: sample to compare", PAIRED, lambda c: c.post(_SAMPLES, seed=0, purpose="compare", systems=_PAIR)),
    Feature("HTTP: sample to certify", VERDICTS, lambda c: c.post(_SAMPLES, seed=0, purpose="certify", max_error=0.1)),
    Feature("HTTP: sheet", ALL, lambda c: c.get(f"/v1/samples/{c.sample}/sheet.csv")),
    Feature("HTTP: election by jury", EVERYWHERE, lambda c: c.post("/v1/elections", **c.request("jury"))),
    Feature("HTTP: poll by jury", (*VERDICTS, *SERVER), Case.polling),
    Feature("HTTP: list elections", EVERYWHERE, lambda c: c.get("/v1/elections", panel=c.stored, system="s1")),
    Feature("HTTP: list all labelled", SERVER, lambda c: c.get("/v1/elections", has_outcome=True)),
    Feature("HTTP: list outcomes", EVERYWHERE, lambda c: c.get("/v1/outcomes", panel=c.stored)),
    Feature("HTTP: annotate", EVERYWHERE, Case.annotating),
    Feature("HTTP: list conflicts", ("people",), lambda c: c.get(f"{_PANEL}/conflicts")),
    Feature("HTTP: list panels", SERVER, lambda c: c.get("/v1/panels")),
    Feature("Page: panel", EVERYWHERE, lambda c: c.get(_PAGE)),
    Feature("Page: items", ALL, lambda c: c.get(f"{_PAGE}/items", disputed=True)),
    Feature("Page: calibration", ALL, lambda c: c.get(f"{_PAGE}/calibrations/{c.version}")),
    Feature("Page: task", ALL, lambda c: c.get(f"{_PAGE}/task")),
    Feature("Page: labelling", EVERYWHERE, lambda c: c.send("GET", f"/ui/samples/{c.sample}", headers=_NAMED)),
    Feature("Page: escalations", EVERYWHERE, lambda c: c.send("GET", f"{_PAGE}/escalations", headers=_NAMED)),
    Feature("Page: election", ALL, lambda c: c.get(f"/ui/elections/{c.election}")),
    Feature("Page: elections", EVERYWHERE, lambda c: c.get("/ui")),
    Feature("Page: search", EVERYWHERE, lambda c: c.get("/ui/find", id="q1")),
    Feature("Page: panels", SERVER, lambda c: c.get("/ui/panels")),
    Feature("Page: poll", ("judges", *SERVER), lambda c: c.get(f"/ui/polls/{c.poll}")),
    Feature("Page: review", SERVER, lambda c: c.get(f"/ui/reviews/{c.review}")),
    Feature("Page: reviews", SERVER, lambda c: c.get("/ui/reviews")),
    Feature("Worker: report's gauges", EVERYWHERE, lambda c: c.snapshot(snapshot_report)),
    Feature("Worker: rules' gauges", ALL, lambda c: c.snapshot(snapshot_rules)),
    Feature("HTTP: metrics", SERVER, lambda c: c.get("/metrics")),
    Feature("HTTP: upload outcomes", (*PAIRED, "rivals", "labels"), Case.uploading_outcomes),
    Feature("Command: report", ALL, lambda c: c.on_file("report")),
    Feature("Command: report --html", ALL, lambda c: c.on_file("report", "--json", "--html", c.page)),
    Feature("Command: compare", PAIRED, lambda c: c.on_file("compare", "--base", "s0", "--new", "s1", "--markdown")),
    Feature("Command: tally", ("items", "judges"), Case.tallying),
    Feature("Command: audit verify", SERVER, lambda c: c.auditing("verify")),
    Feature("Command: audit export", SERVER, lambda c: c.auditing("export")),
    Feature("Command: audit rebuild", SERVER, lambda c: c.auditing("rebuild")),
    Feature("Library: read", ALL, lambda c: partial(jurybox.Panel.read, c.file)),
    Feature("Library: join a sheet", VERDICTS, Case.joining_sheet),
    Feature("Library: report", ALL, lambda c: c.panel.report),
    Feature("Library: estimate", PAIRED, lambda c: partial(c.panel.estimate, **c.quantity, versus="s0")),
    Feature("Library: compare", PAIRED, lambda c: partial(c.panel.compare, *_PAIR)),
    Feature("Library: items", ALL, lambda c: c.panel.items),
    Feature("Library: predict", ALL, lambda c: partial(c.jury.predict, c.panel)),
]
