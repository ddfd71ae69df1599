"""A key with only the scope `annotate` tries every route and page, in requests made from the table of routes.

Every vote, judge's name and reason of item N holds the word `canaryN`, and every colleague's comment `remarkN`.
"""

import json
import re
from typing import get_args
from urllib.parse import urlencode, urljoin

import pytest
from sqlalchemy import select

from jurybox.infra.storage.tables import audit_log
from jurybox.infra.web.routes import FORM, JSON
from jurybox.server.pages import pause
from jurybox.server.pages.routes.queues import _StepForm
from tests.server.pages.reading import Page, post
from tests.server.teams.test_every_route import (
    GROUPS,
    Attempt,
    addresses,
    example_of,
    fill_panel,
    query_parameters,
)

pytestmark = pytest.mark.slow

OPEN_TO_IT = {
    *(
        f"{method} /ui/{queue}"
        for method in ("GET", "POST")
        for queue in ("samples/{id}", "panels/{panel}/escalations", "panels/{panel}/conflicts")
    ),
    "POST /ui/samples/{id}/sheet",
    "GET /v1/samples/{id}/sheet.csv",
    "POST /v1/panels/{panel}/outcomes",
    "PUT /v1/elections/{id}/annotations",
    "DELETE /v1/elections/{id}/annotations",
}


async def fill(root):
    """Store items that are unanswered, answered once, in conflict, settled and escalated, and return the names."""
    names = await fill_panel(root, "other", "Another panel's text", "o")
    ids = []
    for n in range(12):
        ballots = [{"voter": f"judge canary{n}", "answer": f"vote canary{n}", "reason": f"reason canary{n}"}]
        rule = {"rule": "jury", "options": {"max_error": 0.1}} if n >= 9 else {"rule": "plurality"}
        request = {"panel": "p", "item": f"q{n}", "metadata": {"question": "Which?"}, "profile": {"ballots": ballots}}
        ids.append((await post(root, "/v1/elections", request | rule))["id"])
    samples = [await post(root, "/v1/panels/p/samples", {"size": 12, "overlap": 12, "seed": 0})]
    for n, by, truth in (0, "Bo", "left"), (1, "Bo", "left"), (1, "Cy", "right"), (2, "Bo", "left"), (2, "Cy", "left"):
        annotation = {"truth": truth, "by": by, "comment": f"remark{n}"}
        (await root.put(f"/v1/elections/{ids[n]}/annotations", json=annotation)).raise_for_status()
    (await root.put(f"/v1/elections/{ids[3]}/outcome", json={"truth": "left", "comment": "remark3"})).raise_for_status()
    samples += [await post(root, "/v1/panels/other/samples", {"size": 2, "purpose": "teach"})]
    samples += [await post(root, "/v1/panels/p/samples", {"size": 2})]
    (await root.delete(f"/v1/samples/{samples[-1]['id']}")).raise_for_status()
    return names | {
        "elections": ids,
        "samples": [*(each["id"] for each in samples), "none"],
        "panels": ["p", "none"],
        "ensembles": ["shared"],
        "models": ["shared"],
    }


def attempts_on(operation, names, answering):
    """Yield the requests for a route. Only with `answering` can any of them be a valid answer."""
    method, (content, media_type) = operation.method, example_of(operation)
    elections = names["elections"]
    for url in addresses(operation, names):
        if f"{method} {operation.path}" not in OPEN_TO_IT:
            yield Attempt(method, url, content, media_type)
        elif method in ("GET", "DELETE"):
            yield Attempt(method, url)
            for parameter in query_parameters(operation):
                values = elections if parameter == "item" else ["true", "Bo"]
                yield from (Attempt(method, f"{url}?{urlencode({parameter: value})}") for value in values)
        elif operation.form:
            for action in sorted(get_args(_StepForm.model_fields["action"].annotation)):  # So `reveal` precedes `undo`.
                for item in elections:
                    fields = {"action": action, "item": item, "person": "Ann", "by": "Ann", "typed": "up" * answering}
                    yield Attempt(method, url, urlencode(fields), FORM)
        elif operation.body and answering and url.split("/")[3] in elections[:4]:
            for extra in {}, {"selected": True}, {"chosen_by": "random"}:
                yield Attempt(method, url, json.dumps({"truth": "up", "by": "Bo"} | extra), JSON)
        elif operation.uploads:
            sheets = ["item,gold\nq99,up\n", "gold\nup\n", "election,gold\nnone,up\n", "item,gold,by\n,up,Bo\n"]
            for sheet in sheets + ["item,gold\nq3,up\n", "item,gold,by\nq3,up,Bo\n"] * answering:
                if "text/csv" in operation.uploads:
                    queries = "", "replace=true", "selected=true", "chosen_by=random"
                    yield from (Attempt(method, f"{url}?{query}", sheet, "text/csv") for query in queries)
                else:
                    part = f'--x\r\nContent-Disposition: form-data; name="sheet"\r\n\r\n{sheet}\r\n--x--\r\n'
                    yield Attempt(method, url, part, "multipart/form-data; boundary=x")


def logged_by_the_expert(connection):
    log = audit_log.c
    rows = connection.execute(select(log.kind, log.subject, log.payload).where(log.actor == "a"))
    return [(kind, subject, json.loads(payload)) for kind, subject, payload in rows]


def check_page(page, links_seen):
    """Check that a page is in plain words, and note where its links and forms lead."""
    assert page.jargon == []
    links_seen |= {urljoin(str(page.response.url), link["href"]) for link in page.html.select("a")}
    actions = {form["action"] for form in page.html.select("form")}
    assert [
        each for each in actions if not re.search(r"/(sign-(in|out)|samples/[^/]+|sheet|escalations|conflicts)$", each)
    ] == []


async def test_an_annotate_key_sees_no_vote_before_its_answer_and_can_only_answer(
    open_teams, database_url, monkeypatch
):
    monkeypatch.setattr(pause, "PAUSE_SECONDS", 0)
    server = await open_teams(database_url, api_keys="root-secret,a:a-secret:annotate")
    expert, names = server.a, await fill(server.root)
    await expert.post("/ui/panels/p/conflicts", data={"action": "start", "by": "Ann"})
    operations = [operation for group in GROUPS for operation in group.operations if operation.scope]
    opened, votes_seen, links = set(), set(), set()

    for answering in False, True:
        for operation in operations:
            for attempt in attempts_on(operation, names, answering):
                reply = await attempt.send(expert)
                assert reply.status_code < 500, str(attempt)
                if reply.status_code != 403:
                    opened.add(f"{operation.method} {operation.path}")
                if reply.is_redirect:
                    reply = await expert.get(reply.headers["location"])
                if seen := {names["elections"][int(n)] for n in re.findall(r"canary(\d+)", reply.text)}:
                    logged = await server.runtime.database.read(logged_by_the_expert)
                    assert seen <= {subject for kind, subject, _ in logged if kind == "annotation"}, str(attempt)
                    votes_seen |= seen
                assert "remark" not in reply.text or reply.url.path == "/ui/panels/p/conflicts", str(attempt)
                if reply.headers["content-type"].startswith("text/html"):
                    check_page(Page(expert, reply), links)
        assert bool(votes_seen) == answering

    assert opened == OPEN_TO_IT
    assert {link for link in links if (await expert.get(link)).status_code != 200} == set()
    logged = await server.runtime.database.read(logged_by_the_expert)
    assert {kind for kind, _, _ in logged} == {"annotation", "outcome", "sample_answer"}
    assert all(contents["from_annotations"] for kind, _, contents in logged if kind == "outcome")
    assert not any(contents.get("chosen_by") in ("random", "outcome") for _, _, contents in logged)
    addresses_of = [f"/v1/elections/{each}" for each in names["elections"]]
    for n, address in enumerate(addresses_of[:3]):
        first = (await server.root.get(f"{address}/annotations")).json()["items"][0]
        assert (first["truth"], first["comment"]) == ("left", f"remark{n}")
    assert (await server.root.get(f"{addresses_of[3]}/outcome")).json()["truth"] == "left"
