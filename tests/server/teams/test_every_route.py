"""One team's key tries every route and page on another team's data.

It sends each request twice: first while that data does not exist, and then once it does. The two replies must be the
same, and the second round must change nothing. The requests are made from the table of routes, and a route that has a
parameter or a kind of address which is unknown here fails the test.
"""

import json
import re
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from sqlalchemy import select

from jurybox.features.registry import FEATURES
from jurybox.infra import clock
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings
from jurybox.infra.storage.tables import metadata
from jurybox.infra.web.routes import FORM, JSON
from jurybox.server.health import health_routes
from jurybox.server.pages import notices
from jurybox.server.pages.routes import routes as pages
from tests.server.pages.reading import post
from tests.support import reviews
from tests.support.elections import election

pytestmark = pytest.mark.slow

GROUPS = [*(feature.routes for feature in FEATURES), health_routes(Settings()), pages]
OPERATIONS = [operation for group in GROUPS for operation in group.operations if operation.scope]

SECRET = "private to team b"
ITEM = "b-item"
PANELS = ["b.work", "team-b.shared", "shared"]
"""Team b's panel, the one that stores its calls to the shared ensemble, and that ensemble's own."""

PLAIN_IN_PATH = {"version": "1", "voter": "one"}
PLAIN_IN_QUERY = {
    *("limit", "wait", "page", "findings", "analyse", "beta", "since", "until", "rule", "status", "action", "open"),
    *("has_outcome", "topic", "criterion", "disputed", "wrong", "label", "at_least", "versus", "population", "by"),
    *("columns", "voters", "criteria", "ignore", "candidates", "scale", "missing", "encoding", "judges", "dry_run"),
    *("replace", "selected", "chosen_by", "pairs", "before", "voter", "about", "system", "month"),
    "intro",
}
"""The query parameters that cannot refer to anything outside the route's own panel. Any other is given every id."""
UNDER_A_QUEUE = re.compile(r"/ui/(samples/\{id\}|panels/\{panel\}/(escalations|conflicts))$")
CLOSED = {"/metrics"}


class Attempt(NamedTuple):
    """A request of team a. `is_foreign` means that its target is team b's, so an unlimited key must get a reply."""

    method: str
    url: str
    content: str | None = None
    media_type: str | None = None
    is_foreign: bool = False

    def __str__(self):
        return f"{self.method} {self.url} {(self.content or '')[:300]}"

    async def send(self, client, **options):
        headers = {"Content-Type": self.media_type} if self.media_type else {}
        return await client.request(self.method, self.url, content=self.content, headers=headers, **options)


async def fill_panel(client, panel, text, item):
    """Store one thing of every kind in a panel, and return their ids by the word that their addresses use."""
    task = {"instructions": text, "labels": ["yes", "no"]}
    (await client.put(f"/v1/panels/{panel}/task", json=task)).raise_for_status()
    votes = [{"one": "yes", "two": "no" if row % 3 else "yes"} for row in range(30)]
    rows = [{"id": f"{item}-{n}", "text": f"{text} {n}", "votes": each} for n, each in enumerate(votes)]
    history = "\n".join(
        json.dumps(row | {"gold": row["votes"]["two"]} if n < 24 else row) for n, row in enumerate(rows)
    )
    await Attempt("POST", f"/v1/panels/{panel}/history", history, "application/x-ndjson").send(client)
    await post(client, f"/v1/panels/{panel}/calibrations", {})
    held = await post(client, "/v1/elections", election("yes", "no", panel=panel, item=item, metadata={"text": text}))
    (await client.put(f"/v1/elections/{held['id']}/outcome", json={"truth": "yes"})).raise_for_status()
    disputed = await post(client, "/v1/elections", election("yes", "no", panel=panel, metadata={"text": text}))
    for truth in "yes", "no":
        annotation = {"truth": truth, "by": f"Says {truth}", "comment": text}
        (await client.put(f"/v1/elections/{disputed['id']}/annotations", json=annotation)).raise_for_status()
    poll = await post(client, "/v1/polls", {"rule": "plurality", "electorate": ["one", "two"], "panel": panel})
    sample = await post(client, f"/v1/panels/{panel}/samples", {"size": 3, "purpose": "measure"})
    review = await reviews.review(client, reviews.unproven(text=text), panel=panel)
    benchmark = await post(client, "/v1/benchmarks", {"panel": panel})
    stored = {"elections": held, "polls": poll, "samples": sample, "reviews": review, "benchmarks": benchmark}
    return {kind: [each["id"]] for kind, each in stored.items()}


async def fill_the_rest(teams):
    """Store everything that is not team a's, and return the ids and names by the word that their addresses use."""
    names = await fill_panel(teams.b, "b.work", SECRET, ITEM)
    questions = [{"id": "q", "question": SECRET, "answer": "yes"}]
    for client in teams.b, teams.root:
        chat = await client.post("/v1/responses", json={"model": "shared", "input": SECRET})
        names["elections"].append(chat.headers["x-jurybox-election"])
        names["reviews"].append((await reviews.review(client, reviews.unproven(text=SECRET), ensemble="shared"))["id"])
        live = await post(client, "/v1/benchmarks", {"ensemble": "shared", "questions": questions, "max_cost": 1})
        names["benchmarks"].append(live["id"])
    names["elections"].append((await post(teams.root, "/v1/elections", election(item=ITEM)))["id"])
    names["polls"].append((await post(teams.root, "/v1/polls", {"rule": "plurality", "seats": 2}))["id"])
    names["reviews"].append((await reviews.review(teams.root, reviews.unproven(text=SECRET)))["id"])
    return names | {"panels": PANELS, "ensembles": ["costly"], "models": ["costly"]}


def names_of_nothing():
    """Return names like those that `fill_the_rest` gives, none of which exists before it has run."""
    counts = {"elections": 4, "polls": 2, "samples": 1, "reviews": 4, "benchmarks": 3}
    ids = {kind: [clock.new_id() for _ in range(count)] for kind, count in counts.items()}
    return ids | {"panels": PANELS, "ensembles": ["absent"], "models": ["absent"]}


def addresses(operation, names):
    """Yield the route's address for each of the names that its path can hold, or its one address if it holds none."""
    path = re.sub(r"\{(\w+)(:\w+)?\}", lambda found: PLAIN_IN_PATH.get(found[1], "{}"), operation.path)
    kinds = re.findall(r"/([\w-]+)/\{\}", path)
    assert len(kinds) == path.count("{}") <= 1, f"Teach this test the parameters of {operation.path}."
    for kind in kinds:
        assert kind in names, f"Teach this test to store the {kind} of {operation.path}."
    yield from (path.format(name) for kind in kinds for name in names[kind]) if kinds else [path]


def example_of(operation):
    """Return a body that the route takes, with its media type."""
    if operation.body:
        return json.dumps(next(iter(operation.examples.values()))), JSON
    media_type = next(iter(operation.accepts), None)
    return operation.uploads.get(media_type), media_type


def query_parameters(operation):
    code = operation.endpoint.__code__
    return [name for name in code.co_varnames[1 : code.co_argcount] if f"{{{name}" not in operation.path]


def bodies_that_name(operation, foreign):
    """Yield each JSON body by which the route could name a foreign panel, ensemble, calibration or election."""
    example = json.loads(example_of(operation)[0])
    fields = set(getattr(operation.body, "model_fields", ())) | set(example)
    unknown = {name for name in fields if re.fullmatch(r"(.*_)?(id|election|poll|sample|review|benchmark)s?", name)}
    assert unknown <= {"elections", "sample", "samples", "previous_response_id"}, (
        f"Teach this test {unknown} of {operation.path}."
    )
    if "sample" in fields:
        yield example | {"truth": "no", "sample": foreign["samples"][0]}
    if "model" in fields:
        example["model"] = "shared"
    for field in fields & {"ensemble", "model"}:
        base = next((each for each in operation.examples.values() if field in each), example)
        yield base | {field: foreign["ensembles"][0]}
    for panel in foreign["panels"]:
        if "panel" in fields or operation.path == "/v1/elections":
            yield example | {"panel": panel}
        if "jurybox" in fields:
            yield example | {"jurybox": {"panel": panel}}
        if "elections" in fields:
            yield {"elections": [election(panel="a.work"), election(panel=panel)]}
        if operation.path in ("/v1/elections", "/v1/polls"):
            yield example | {"panel": panel, "rule": "jury", "options": {"calibration": 1}}
    for chat in foreign["elections"] if "previous_response_id" in fields else ():
        yield example | {"previous_response_id": f"resp_{chat}"}
        yield example | {"input": [{"type": "item_reference", "id": f"msg_{chat}"}]}


def sheets_that_name(foreign):
    """Yield each sheet of outcomes that names a foreign election, item or sample."""
    yield from (f"election,gold\n{each},no\n" for each in foreign["elections"])
    yield f"item,gold\n{ITEM},no\n"
    yield f"item,gold,sample\na-item,no,{foreign['samples'][0]}\n"


def attempts_on(operation, own, foreign):
    """Yield every request by which team a could aim one route at the `foreign` names."""
    method, path, (content, media_type) = operation.method, operation.path, example_of(operation)
    if "{" in path:
        yield from (Attempt(method, url, content, media_type, True) for url in addresses(operation, foreign))
    elif (operation.touches in ("listed", "nothing") and (method == "GET" or operation.body)) or path in CLOSED:
        yield Attempt(method, path, content, media_type)
    (url,) = addresses(operation, own)
    values = [ITEM, *(name for kind in foreign if kind != "models" for name in foreign[kind])]
    for parameter in sorted(set(query_parameters(operation)) - PLAIN_IN_QUERY):
        for value in foreign["panels"] if parameter in ("panel", "cursor") else values:
            yield Attempt(method, f"{url}?{urlencode({parameter: value})}", content, media_type)
    if operation.body and operation.touches != "nothing":
        yield from (Attempt(method, url, json.dumps(body), JSON) for body in bodies_that_name(operation, foreign))
    if operation.uploads and not path.endswith("/history"):
        for sheet in sheets_that_name(foreign):
            if "text/csv" in operation.uploads:
                yield Attempt(method, url, sheet, "text/csv")
            else:
                part = (
                    f'--x\r\nContent-Disposition: form-data; name="sheet"; filename="s.csv"\r\n\r\n{sheet}\r\n--x--\r\n'
                )
                yield Attempt(method, url, part, "multipart/form-data; boundary=x")
    if operation.form and UNDER_A_QUEUE.match(path):
        for each in foreign["elections"]:
            for action in "start", "answer", "skip", "undo", "reveal":
                fields = {"action": action, "item": each, "typed": "no", "person": "Ann", "by": "Ann"}
                yield Attempt(method, url, urlencode(fields), FORM)


def attempts(own, foreign):
    """Return the requests for every route, and fail for a route that has none."""
    found = []
    for operation in OPERATIONS:
        tried = list(attempts_on(operation, own, foreign))
        assert tried or operation.touches == "nothing", f"Teach this test to try {operation.method} {operation.path}."
        found += tried
    return found


async def what_is_seen(client, attempt, names):
    """Send a request, and return its reply and any page that it leads to, with each name replaced by its place."""
    last = await attempt.send(client, follow_redirects=True)
    lines = []
    for reply in *last.history, last:
        headers = [f"{name}: {value}" for name, value in reply.headers.items() if name != "x-request-id"]
        lines += [str(reply.status_code), *headers, reply.text]
    seen = re.sub(rf"{notices.COOKIE}=[^;]+", "A notice, which the next page shows", "\n".join(lines))
    for kind in sorted(names.keys() - {"panels"}):
        for place, name in enumerate(names[kind]):
            seen = seen.replace(name, f"<{kind} {place}>")
    return seen


def every_row(connection):
    return {name: sorted(map(repr, connection.execute(select(table)))) for name, table in metadata.tables.items()}


async def test_a_team_neither_learns_of_another_teams_data_nor_changes_it(
    database_url, open_teams, models, monkeypatch
):
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    monkeypatch.setattr(Runtime, "start_chores", lambda _: None)  # Only requests may change the database.
    teams = await open_teams(database_url)
    own = await fill_panel(teams.a, "a.work", "Team a's text", "a-item")
    own |= {"panels": ["a.work"], "ensembles": ["shared"], "models": ["shared"]}

    nothing = names_of_nothing()
    for queue in f"samples/{own['samples'][0]}", "panels/a.work/escalations", "panels/a.work/conflicts":
        # A queue asks for a name first, and the first visit reserves an item.
        await teams.a.post(f"/ui/{queue}", data={"action": "start", "by": "Ann"}, follow_redirects=True)
    expected = [await what_is_seen(teams.a, attempt, nothing) for attempt in attempts(own, nothing)]

    foreign = await fill_the_rest(teams)
    for client in teams.b, teams.root:  # These reads store what is otherwise written a little later.
        for path in "/v1/elections?has_outcome=true", "/v1/usage":
            assert (await client.get(path)).is_success
    rows, calls = await teams.runtime.database.read(every_row), len(models.requests)
    for attempt, without_the_data in zip(attempts(own, foreign), expected, strict=True):
        seen = await what_is_seen(teams.a, attempt, foreign)
        assert seen == without_the_data, str(attempt)
        assert SECRET not in seen
        assert seen.startswith("404" if attempt.is_foreign or attempt.url in CLOSED else ("2", "3", "4")), str(attempt)
    assert await teams.runtime.database.read(every_row) == rows
    assert len(models.requests) == calls

    # The same requests do find the data with an unlimited key, so the refusals above are not just bad requests.
    not_found = set()
    for operation in sorted(OPERATIONS, key=lambda each: (each.method != "GET", each.method == "DELETE")):
        first = next((each for each in attempts_on(operation, own, foreign) if each.is_foreign), None)
        if first and (await first.send(teams.root)).status_code == 404:
            not_found.add(str(first))
    assert not_found == set()


async def test_only_the_metrics_are_closed_to_a_team_that_keeps_to_its_own_data(teams):
    own = await fill_panel(teams.a, "a.work", "Team a's text", "a-item")
    own |= {"panels": ["a.work"], "ensembles": ["shared"], "models": ["shared"]}
    closed = set()
    for operation in OPERATIONS:
        (url,) = addresses(operation, own)
        if operation.method == "GET":
            replies = [await client.get(url) for client in (teams.a, teams.root)]
            if replies[0].status_code != replies[1].status_code:
                closed.add(operation.path)
        elif operation.touches == "path" and "{" not in operation.path:
            closed.add(operation.path)
    assert closed == CLOSED
