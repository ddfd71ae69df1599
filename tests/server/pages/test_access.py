import httpx
import pytest

from jurybox.infra.settings import Settings
from jurybox.server.app import create_app
from jurybox.server.pages.routes import routes
from tests.server.pages.reading import visit
from tests.support.elections import execute, hold

READER, VOTER = "secret-of-the-reader", "secret-of-the-voter"
KEYS = f"reader:{READER}:read,voter:{VOTER}:vote"
OPEN = {"/", "/ui/", "/ui/elections", "/ui/{path:path}/", "/ui/static/{name}", "/docs", "/ui/sign-in"}


async def test_every_page_that_holds_data_needs_a_key_that_may_read(open_api):
    api = await open_api(api_keys=KEYS)
    for path in {operation.path for operation in routes.operations if operation.method == "GET"} - OPEN:
        address = path.format(id="x", panel="p", version=1)
        for auth in None, ("reader", "wrong"), (READER, ""):
            page = await visit(api, address, 401, auth=auth)
            assert page.response.headers["www-authenticate"] == 'Basic realm="jurybox"'
        assert "lacks the scope 'read'" in (await visit(api, address, 403, auth=("", VOTER))).text()


async def test_a_key_is_the_password_of_any_user_or_a_bearer_token(open_api):
    api = await open_api(api_keys=KEYS)
    for credentials in {"auth": ("anyone", READER)}, {"headers": {"Authorization": f"Bearer {READER}"}}:
        page = await visit(api, "/", **credentials)
        assert page.text("h1") == "Elections"
        assert READER not in page.response.text


async def test_the_api_asks_a_script_that_takes_html_for_a_password_and_any_other_for_a_token(open_api):
    api = await open_api(api_keys=KEYS)
    for accept, scheme in ("text/html,*/*;q=0.8", "Basic"), ("*/*", "Bearer"):
        reply = await api.get("/v1/elections", headers={"Accept": accept})
        assert (reply.status_code, reply.headers["www-authenticate"]) == (401, f'{scheme} realm="jurybox"')


async def test_the_page_that_asks_for_a_key_can_load_its_files(open_api):
    api = await open_api(api_keys=KEYS)
    files = [await api.get(link["href"]) for link in (await visit(api, "/ui", 401)).html.select("link")]
    assert {(file.status_code, file.headers["cache-control"]) for file in files} == {
        (200, "max-age=31536000, immutable")
    }
    assert (await api.get("/ui/static/pages.css?v=older")).headers["cache-control"] == "no-cache"


async def test_with_no_keys_another_sites_name_is_refused(sqlite_api):
    assert "JURYBOX_ALLOWED_HOSTS" in (await visit(sqlite_api, "/ui", 400, headers={"Host": "other.example"})).text()


async def test_a_bad_address_gets_a_page_that_names_the_cause(api):
    election = f"/ui/elections/{(await hold(api, panel='p'))['id']}"
    for address, status, cause in [
        ("/ui/nowhere", 404, "no such route"),
        ("/ui/elections/nothing", 404, "'nothing'"),
        ("/ui/elections/%00", 404, "\\x00"),
        ("/ui/reviews/%00", 404, "\\x00"),
        ("/ui/find?id=%00", 404, "\\x00"),
        ("/ui/panels/nobody", 404, "'nobody'"),
        ("/ui/static/routes.py", 404, "'routes.py'"),
        ("/ui/panels/a b", 422, "panel"),
        ("/ui/panels?cursor=%00", 422, "cursor"),
        ("/ui/panels/p?pairs=colour", 422, "kappa"),
        ("/ui?rule=bored", 422, "borda"),
        ("/ui?since=yesterday", 422, "since"),
        (f"/ui?cursor={'9' * 30}", 422, "cursor"),
        (f"{election}?page=0", 422, "page"),
    ]:
        assert cause in (await visit(api, address, status)).text(), address
    assert len((await visit(api, f"{election}?page={'9' * 30}")).rows("#ballots")) == 3


async def test_a_failure_is_a_page_too_but_only_under_ui(sqlite_api):
    await execute(sqlite_api, "DROP TABLE elections")
    page, reply = await sqlite_api.get("/ui"), await sqlite_api.get("/v1/elections")
    assert page.status_code == reply.status_code >= 500
    assert [page.headers["content-type"], reply.headers["content-type"]] == [
        "text/html; charset=utf-8",
        "application/problem+json",
    ]
    assert page.headers.keys() >= reply.headers.keys()


@pytest.mark.parametrize("address", ["/jury/", "/jury/docs", "/jury/ui/nowhere"])
async def test_links_keep_the_prefix_that_a_proxy_adds(sqlite_url, address):
    app = create_app(Settings(database_url=sqlite_url))
    transport = httpx.ASGITransport(app, root_path="/jury")
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as api,
    ):
        page = await visit(api, address, 404 if "nowhere" in address else 200)
    links = [tag[name] for name in ("href", "src", "action") for tag in page.html.select(f"[{name}]")]
    assert {link.split("/")[1] for link in links} == {"jury"}
