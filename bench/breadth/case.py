"""One shape of data at one size, as a file, as a `Panel` and as a panel on a server."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx
from typer.testing import CliRunner

import jurybox
from bench.breadth.shapes import SHAPES
from bench.rows import json_lines, request_for
from bench.serving import Service
from jurybox.cli.main import app
from jurybox.features.panels.monitoring import store
from jurybox.features.reviews.examples import REVIEWS
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import Database, open_database

Work = Callable[[], object]
"""A call that is ready to be timed. If it returns bytes, those are what a user would receive."""

_BATCH = 1_000


class Case:
    """The data on which features are timed, with whatever they need, each made when it is first asked for.

    The methods that return `Work` do everything that should not be timed, and leave the rest to the caller.
    """

    def __init__(self, service: Service, http: httpx.Client, folder: Path, shape: str, size: int) -> None:
        self.client, self._database_url, self._http = service.client, service.database_url, http
        self.name = f"{shape}-{size}"
        self.rows = list(SHAPES[shape].rows(size))
        self.quantity = SHAPES[shape].quantity
        self.file, self.page = folder / f"{self.name}.jsonl", folder / f"{self.name}.html"
        self.file.write_bytes(json_lines(self.rows))
        self._neighbours = size if shape == "panels" else 0
        self._is_imported = False

    @cached_property
    def panel(self) -> jurybox.Panel:
        return jurybox.Panel.read(self.file, chosen_by="random")

    @cached_property
    def jury(self) -> jurybox.Jury:
        return self.panel.fit()

    @cached_property
    def costs(self) -> dict[str, int]:
        judges = dict.fromkeys(judge for row in self.rows for judge in row["votes"])
        return {judge: 1 + number % 4 for number, judge in enumerate(judges)}

    @cached_property
    def stored(self) -> str:
        """The name of the panel on the server, once it has been imported and its neighbours have been made."""
        if not self._is_imported:
            self.importing()()
        request = request_for(self.rows[0], "plurality")
        elections = [request | {"panel": f"near-{number}"} for number in range(self._neighbours)]
        for start in range(0, len(elections), _BATCH):
            self.client.create_elections(elections=elections[start : start + _BATCH])
        return self.name

    @cached_property
    def version(self) -> int:
        """The number of the panel's active calibration, which is fitted now unless there is one."""
        fitted = self.client.list_calibrations(self.stored, limit=1)["items"]
        return (fitted[0] if fitted else self.client.create_calibration(self.stored))["version"]

    @cached_property
    def sample(self) -> str:
        """The id of a sample of a fifth of the panel's items."""
        return self.client.create_sample(self.stored, size=len(self.rows) // 5, seed=0)["id"]

    @cached_property
    def election(self) -> str:
        """The id of one of the panel's elections."""
        return self.client.list_elections(panel=self.stored, item="q1", limit=1)["items"][0]["id"]

    @cached_property
    def poll(self) -> str:
        """The id of an open poll of the judges."""
        return self.client.open_poll(rule="plurality", panel=self.stored, electorate=list(self.costs))["id"]

    @cached_property
    def review(self) -> str:
        """The id of a review."""
        return self.client.create_review(**REVIEWS["With no judges"])["id"]

    def request(self, rule: str) -> dict[str, Any]:
        """Return the request for one more election of the panel. For rule `jury`, the panel is calibrated first."""
        if rule == "jury":
            assert self.version
        return request_for(self.rows[0], rule) | {"panel": self.stored}

    def importing(self) -> Work:
        """Import the rows, and list one item, which waits until the server has observed every election."""

        def work() -> None:
            self.client.import_history(self.name, self.file.read_bytes(), chosen_by="random")
            self.client.list_items(self.name, limit=1)
            self._is_imported = True

        return work

    def send(self, method: str, path: str, **request: Any) -> Work:
        """Send a request, where `{}` in the path is the panel's name. An election comes first, so nothing is cached."""
        self.client.create_election(**self.request("estimate_mean" if "scale" in self.rows[0] else "plurality"))
        path = path.format(self.stored)
        return lambda: self._http.request(method, path, **request).raise_for_status().content

    def get(self, path: str, **query: Any) -> Work:
        return self.send("GET", path, params=query)

    def post(self, path: str, **body: Any) -> Work:
        return self.send("POST", path, json=body)

    def uploading_outcomes(self) -> Work:
        """Upload an outcome for about a quarter of the items, which is the first judge's vote."""
        rows = [row for row in self.rows[1::3] if "gold" not in row]
        keys = ({"item": row["id"], "system": row.get("system"), "criterion": row.get("criterion")} for row in rows)
        sheet = json_lines(key | {"gold": row["votes"]["j0"]} for key, row in zip(keys, rows, strict=True))
        headers = {"Content-Type": "application/x-ndjson"}
        return self.send("POST", "/v1/panels/{}/outcomes?chosen_by=random&replace=true", content=sheet, headers=headers)

    def annotating(self) -> Work:
        """Record one person's answer to one item."""
        answer = {"by": "one more person", "truth": self.rows[0]["votes"]["j0"]}
        return self.send("PUT", f"/v1/elections/{self.election}/annotations", json=answer)

    def joining_sheet(self) -> Work:
        """Read the file with outcomes for a third of its items, in a sheet where only text tells systems apart."""
        sheet = self.file.with_suffix(".sheet.jsonl")
        cells = ({"item": row["id"], "response": row["response"], "gold": "pass"} for row in self.rows[::3])
        sheet.write_bytes(json_lines(cells))
        return lambda: jurybox.Panel.read(self.file, outcomes=sheet)

    def polling(self) -> Work:
        """Open a poll under rule `jury`, and cast the ballots that it asks for until it closes."""
        request = self.request("jury")
        profile = request.pop("profile")
        ballots = {ballot.pop("voter"): ballot for ballot in profile["ballots"]}

        def work() -> None:
            seats = {"candidates": profile["candidates"], "electorate": list(ballots)}
            poll = self.client.open_poll(**request, **seats, close="when_likely", audit_share=0)
            while poll["status"] == "open":
                poll = self.client.cast_ballot(poll["id"], poll["ask_next"][0], **ballots[poll["ask_next"][0]])

        return work

    def snapshot(self, take: Callable[[Database, str], Awaitable[store.Snapshot]]) -> Work:
        """Compute and store a snapshot of the panel's gauges in this process, since no route does that on demand."""

        async def work(panel: str) -> None:
            database = open_database(Settings(database_url=self._database_url))
            await database.write(store.save, await take(database, panel))
            await database.close()

        panel = self.stored
        return lambda: asyncio.run(work(panel))

    def command(self, *arguments: object) -> Work:
        """Run a command in this process, so that starting Python is left out. It uses the server's database."""

        def work() -> bytes:
            done = CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)
            if done.exit_code > (arguments[0] == "compare"):
                raise RuntimeError(done.output)
            return self.page.read_bytes() if self.page in arguments else done.stdout_bytes

        environment = {"JURYBOX_DATABASE_URL": self._database_url, "COLUMNS": "120"}
        return work

    def on_file(self, command: str, *flags: object) -> Work:
        """Run a command on the file of rows."""
        return self.command(command, self.file, "--chosen-by", "random", *flags)

    def auditing(self, verb: str) -> Work:
        """Run a subcommand of `jurybox audit` on the server's database, once the panels are there."""
        assert self.stored
        return self.command("audit", verb)

    def tallying(self) -> Work:
        """Run `jurybox tally` on a table of rankings: one for each row, of the judges in the order of their votes."""
        table = self.file.with_suffix(".csv")
        rankings = (" > ".join(sorted(row["votes"], key=row["votes"].get)) for row in self.rows)
        table.write_text("\n".join(["ranking", *rankings]))
        return self.command("tally", table, "--rule", "schulze")
