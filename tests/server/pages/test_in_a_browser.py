"""The pages and /docs in headless Chromium, against a real server."""

import json
from base64 import b64encode
from itertools import cycle

import pytest
from playwright.sync_api import expect

from bench.harness.model_server import ModelServer, write_ensembles
from bench.harness.services import Server, wait_until
from jurybox.features.reviews.examples import REVIEWS
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.server.pages.samples import election_under, verdicts_and_grades

pytestmark = pytest.mark.slow

KEY = "a-long-enough-secret"
SIGNED_IN = {"extra_http_headers": {"Authorization": f"Basic {b64encode(f':{KEY}'.encode()).decode()}"}}
# A card clips what overflows it, so the page's width alone would not tell.
OVERFLOWING = """boxes => [...document.querySelectorAll(boxes)]
    .filter(box => box.scrollWidth > box.clientWidth).map(box => box.id || box.className || box.tagName)"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with ModelServer() as models:
        member = models.member(
            "judge", {"choice": "B", "winner": "A", "answer": "391", "grade": 4}, input_price=1, output_price=1
        )
        with Server(data_dir=folder, api_keys=KEY, ensembles=write_ensembles(folder, default=[member])) as server:
            yield server


@pytest.fixture(scope="module")
def client(server):
    with server.client(auth=("", KEY)) as client:
        yield client


@pytest.fixture(scope="module")
def addresses(client):
    def made(things, body):
        return f"/ui/{things}/{client.post(f'/v1/{things}', json=body).raise_for_status().json()['id']}"

    client.post("/v1/panels/judges/history", content=lines(simulated(60)), headers=NDJSON).raise_for_status()
    client.post("/v1/panels/judges/calibrations", json={}).raise_for_status()
    long_names = election_under("stv", "W" * 256, "M" * 256, "<script>alert(1)</script>", ["V" * 256, "y", "z"])
    client.post("/v1/panels/mixed/history", content=lines(verdicts_and_grades()), headers=NDJSON).raise_for_status()
    long_text = {"id": "I" * 200, "response": "W" * 999, "candidates": ["W" * 200, "M"], "votes": {"V" * 200: "M"}}
    client.post("/v1/panels/long/history", content=lines([long_text]), headers=NDJSON).raise_for_status()
    return {
        "verdicts and grades": "/ui/panels/mixed",
        "long labels": "/ui/panels/long",
        "sample": f"/ui/samples/{client.post('/v1/panels/long/samples', json={}).json()['id']}",
        "a queue's first page": "/ui/panels/long/conflicts?intro=true",
        "calibration": "/ui/panels/judges/calibrations/1?before=1",
        "reviews": "/ui/reviews",
        "elections": "/ui",
        "election": made("elections", election_under("stv")),
        "long names": made("elections", long_names | {"panel": "P" * 64, "item": "I" * 256}),
        "panels": "/ui/panels",
        "task": "/ui/panels/judges/task",
        "panel": "/ui/panels/judges",
        "long-named panel": f"/ui/panels/{'P' * 64}",
        "review": made("reviews", REVIEWS["With your own judges"]),
    }


@pytest.mark.parametrize(
    ("width", "scheme", "background"), [(1280, "light", "rgb(246, 247, 249)"), (360, "dark", "rgb(16, 19, 26)")]
)
def test_every_page_is_styled_from_this_server_alone_and_fits(open_tab, server, addresses, width, scheme, background):
    tab = open_tab(server, viewport={"width": width, "height": 800}, color_scheme=scheme, **SIGNED_IN)
    tab.context.add_cookies([{"name": "jurybox_name", "value": "N" * 200, "url": server.url}])
    for name, address in addresses.items():
        assert tab.goto(address).ok, name
        expect(tab.locator("body")).to_have_css("background-color", background)
        assert tab.evaluate(OVERFLOWING, "html, .card, .figure, .heading") == [], name
    assert tab.complaints == []


def test_no_table_is_cut_off_at_1000_pixels(open_tab, server, client):
    labels = [f"verdict-number-{at}" for at in range(8)]
    judges = [f"some-provider/a-rather-long-model-name-{at}" for at in range(25)]
    grades = [
        {"system": f"system-{system}", "criterion": f"criterion-{criterion}", "scale": [1, 5], "votes": {judges[0]: 3}}
        for system in range(30)
        for criterion in range(30)
    ]
    verdicts = [
        {"candidates": labels, "gold": labels[n % 8], "votes": {j: labels[n * at % 8] for at, j in enumerate(judges)}}
        for n in range(80)
    ]
    tab = open_tab(server, viewport={"width": 1000, "height": 800}, **SIGNED_IN)
    for panel, rows, section in ("graded", grades, "#means"), ("judged", verdicts, "#labels"):
        client.post(f"/v1/panels/{panel}/history", content=lines(rows), headers=NDJSON).raise_for_status()
        tab.goto(f"/ui/panels/{panel}")
        assert tab.locator(f"{section} .scroll + .scroll").count() > 0
        assert tab.evaluate(OVERFLOWING, "html, .card, .scroll") == []


def test_a_reader_filters_the_list_and_opens_an_election_and_its_panel(open_tab, server, addresses):
    tab = open_tab(server, **SIGNED_IN)
    tab.goto("/")
    tab.get_by_label("Panel", exact=True).fill("p")
    tab.get_by_label("Rule").select_option("stv")
    tab.get_by_role("button", name="Filter").click()
    expect(tab.locator("tbody tr")).to_have_count(1)
    tab.locator("tbody a").first.click()
    expect(tab.locator("h1")).to_have_text("patch wins")
    tab.get_by_role("link", name="p", exact=True).click()
    expect(tab.locator("h1")).to_have_text("p")
    tab.get_by_role("searchbox").fill(addresses["review"].rpartition("/")[2])
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_contain_text("Block")
    assert tab.complaints == []


def test_a_reader_who_signed_in_at_a_link_can_open_its_json(open_tab, server, addresses):
    # Chromium would fill its password box with these, and so never show the form, if the server made it raise one.
    tab = open_tab(server, http_credentials={"username": "anyone", "password": KEY})
    tab.goto(addresses["election"])
    tab.get_by_label("API key").fill(KEY)
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("patch wins")
    with tab.expect_navigation() as navigation:
        tab.get_by_role("link", name="as JSON").click()
    assert navigation.value.json().get("winner") == "patch"


def test_a_browser_that_remembers_its_password_can_still_sign_out_and_in(open_tab, server):
    tab = open_tab(server, **SIGNED_IN)
    tab.goto("/ui")
    tab.get_by_role("button", name="Sign out").click()
    assert tab.goto("/ui/panels").status == 401
    tab.get_by_label("API key").fill(KEY)
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("Panels")


def test_another_sites_page_cannot_give_an_outcome(open_tab, server, client, addresses):
    tab = open_tab(server, **SIGNED_IN)
    tab.goto("/ui")
    form = (
        f'<form method="post" action="{server.url}{addresses["election"]}/outcome"><button name="typed" value="wait">'
    )
    tab.goto(f"data:text/html,{form}")
    tab.locator("button").click()
    expect(tab.locator("main")).to_contain_text("another site's page")
    assert client.get(addresses["election"].replace("/ui", "/v1")).json()["outcome"] is None


def open_docs(open_tab, server):
    tab = open_tab(server)
    tab.goto("/docs")
    tab.get_by_role("button", name="Authorize").click()
    tab.locator(".modal-ux input").fill(KEY)
    tab.locator(".modal-ux .authorize").click()
    tab.locator(".modal-ux .btn-done").click()
    return tab


def operation_of(tab, name):
    return tab.locator(f".opblock[id$='-{name}']")


def test_in_the_docs_an_outcome_goes_to_the_poll_that_just_closed_and_a_history_can_be_a_file(open_tab, server, client):
    tab = open_docs(open_tab, server)
    for name in "create_election", "open_poll":
        made = try_out(operation_of(tab, name), client).json()
    for voter in "speed", "style":
        client.put(f"/v1/polls/{made['id']}/ballots/{voter}", json={"choice": "reject"}).raise_for_status()
    try_out(operation_of(tab, "cast_ballot"), client)
    assert try_out(operation_of(tab, "record_outcome"), client).json()["election"] == made["id"]

    file = {"name": "votes.csv", "mimeType": "text/csv", "buffer": b"item,x,y\nfrom-a-file,approve,reject\n"}
    assert try_out(operation_of(tab, "import_history"), client, file).json()["voters"] == ["x", "y"]


def test_try_it_out_succeeds_from_the_top_down(open_tab, server, client):
    tab = open_docs(open_tab, server)
    schema = client.get("/openapi.json").json()
    tags = [tag["name"] for tag in schema["tags"]]
    tried = 0
    # Swagger UI draws every visible operation again at each step, so only one section is open at a time.
    expect(tab.locator(".opblock").first).to_be_visible()
    tab.locator(".opblock-tag").evaluate_all("headings => headings.forEach(heading => heading.click())")
    for section in tab.locator(".opblock-tag-section").all():
        section.locator(".opblock-tag").dispatch_event("click")
        expect(section.locator(".opblock").first).to_be_visible()
        for operation in section.locator(".opblock").all():
            try_out(operation, client)
            tried += 1
        section.locator(".opblock-tag").dispatch_event("click")
    assert tried == sum(each["tags"][0] in tags for path in schema["paths"].values() for each in path.values()) > 0
    assert tab.complaints == []


def try_out(operation, client, file=None):
    operation.locator(".opblock-summary-control").dispatch_event("click")
    operation.locator(".try-out__btn").dispatch_event("click")
    if file:
        operation.locator("[type=file]").set_input_files(file)
    with operation.page.expect_response(lambda response: response.request.resource_type == "fetch") as sent:
        operation.locator(".execute").click()
    assert sent.value.ok, (sent.value.url, sent.value.text())
    expect(operation.locator(".live-responses-table tbody .response-col_status")).to_have_text(str(sent.value.status))
    if sent.value.status == 202:
        wait_for_job(client, sent.value.headers["location"])
    operation.locator(".opblock-summary-control").dispatch_event("click")
    return sent.value


def test_the_examples_further_down_each_menu_succeed_too(client):
    """Each is sent about the thing that the first example of its collection makes."""
    ids = {}
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        collection = path.split("/")[:3][-1]
        for method, operation in methods.items():
            for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
                if body["schema"].get("format") == "binary":
                    continue
                examples = [json.dumps(example["value"]) for example in body.get("examples", {}).values()]
                for example, voter in zip(examples or [body["example"]], cycle(["security", "speed"])):
                    named = {each["name"]: each.get("example") for each in operation.get("parameters", ())}
                    address = path.format_map(named | {"id": ids.get(collection), "voter": voter})
                    reply = client.request(method, address, content=example, headers={"Content-Type": media_type})
                    assert reply.is_success, (path, example, reply.text)
                    ids.setdefault(collection, reply.json().get("id"))
                    if reply.status_code == 202:
                        wait_for_job(client, reply.headers["location"])
    assert ids.keys() >= {"elections", "polls", "panels", "ensembles", "benchmarks", "reviews"}


def wait_for_job(client, address):
    wait_until(lambda: client.get(address).json()["status"] not in ("queued", "running"), "the benchmark")
    assert client.get(address).json()["status"] == "done"
