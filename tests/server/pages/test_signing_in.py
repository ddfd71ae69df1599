"""Sessions, and who may send a page's forms."""

from datetime import timedelta

import pytest

from jurybox.infra import auth, clock
from jurybox.server.pages.routes import routes
from tests.server.pages.reading import Page, post, visit
from tests.support.elections import election, hold

KEYS = "ana:ana-secret:read+label+vote,reader:read-secret:read,voter:vote-secret:vote"
FORMS = [operation.path for operation in routes.operations if operation.method == "POST"]
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


async def test_a_key_signs_in_at_any_page_on_every_replica_and_signs_out(open_api):
    api, replica = await open_api(api_keys=KEYS), await open_api(api_keys=KEYS)
    page = await (await visit(api, "/ui/panels?cursor=a", 401)).press("Sign in", key=" ana-secret ")
    assert (page.text("h1"), page.response.url.query, page.text(".account span")) == ("Panels", b"cursor=a", "ana")
    cookie = page.response.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "ana-secret" not in cookie
    replica.cookies = api.cookies
    assert (await replica.get("/v1/elections")).status_code == 200

    assert (await page.press("Sign out")).text("h1") == "Sign in"
    remembered = await visit(api, "/ui", 401, auth=("", "ana-secret"))
    assert not remembered.response.headers["www-authenticate"].startswith("Basic")
    assert (await api.get("/v1/elections", headers={"Authorization": "Bearer ana-secret"})).status_code == 200


async def test_signing_out_ends_that_session_on_every_replica_and_no_other(open_api, database_url):
    api, replica = [await open_api(database_url, api_keys=KEYS) for _ in range(2)]

    async def sign_in(**headers):
        api.cookies.clear()
        reply = await api.post("/ui/sign-in", data={"key": "ana-secret"}, headers=headers)
        return f"{auth.SESSION_COOKIE}={reply.cookies[auth.SESSION_COOKIE]}"

    async def statuses(*cookies):
        return [(await replica.get("/v1/elections", headers={"Cookie": cookie})).status_code for cookie in cookies]

    mine, colleagues = await sign_in(), await sign_in()
    for _ in range(2):
        assert (await api.post("/ui/sign-out", headers=FORM | {"Cookie": mine})).status_code == 303
    assert await statuses(mine, colleagues) == [401, 200]
    again = await sign_in(Cookie=colleagues)
    assert await statuses(colleagues, again) == [401, 200]


@pytest.mark.parametrize("link", ["/ui/panels?cursor=a", "/v1/elections?item=a%26b"])
async def test_a_shared_link_leads_a_browser_through_the_sign_in_page(open_api, link):
    api = await open_api(api_keys=KEYS)
    api.headers.update({"Accept": "text/html,*/*;q=0.8", "User-Agent": "Mozilla/5.0"})
    page = Page(api, await api.get(link, follow_redirects=True))
    assert "Basic" not in page.response.headers.get("www-authenticate", "")
    assert (await page.press("Sign in", key="read-secret")).response.url.raw_path == link.encode()


async def test_a_key_that_may_not_read_gives_way_to_another(open_api):
    api = await open_api(api_keys=KEYS)
    api.auth = "", "vote-secret"
    page = await visit(api, "/ui/panels", 403)
    for key, refusal in ("vote-secret", "lacks the scope 'read'"), ("guess", "not a key"):
        page = await page.press("Sign in", 403, key=key)
        assert refusal in page.text(".notice")
    assert (await page.press("Sign in", key="read-secret")).text("h1") == "Panels"


async def test_a_reader_is_offered_another_key_in_place_of_a_form(open_api):
    api = await open_api(api_keys=KEYS)
    api.auth = "", "vote-secret"
    held = await post(api, "/v1/elections", election("A", "B"))
    api.auth = "", "read-secret"
    page = await visit(api, f"/ui/elections/{held['id']}")
    assert not page.html.select("main form")
    page = await (await page.follow("Use another key")).press("Sign in", key="ana-secret")
    assert (await page.press("B")).rows("#history")[0][1:3] == ["ana", "said B"]


async def test_a_session_ends_with_time_or_with_its_key_and_cannot_be_prolonged(open_api, monkeypatch):
    api, rotated = await open_api(api_keys=KEYS), await open_api(api_keys=KEYS.replace("ana-secret", "new-secret"))
    token = auth.open_session("ana-secret")

    async def status(server, session):
        return (await server.get("/ui", headers={"Cookie": f"{auth.SESSION_COOKIE}={session}"})).status_code

    assert [await status(api, token), await status(rotated, token), await status(api, "f" + token)] == [200, 401, 401]
    later = clock.now() + auth.SESSION_LENGTH + timedelta(seconds=1)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert await status(api, token) == 401


async def test_signing_in_leads_only_to_this_servers_pages(open_api):
    api = await open_api(api_keys=KEYS)
    for place in "//other.example/ui", "https://other.example", "/ui.other.example", "/v1.other.example":
        reply = await api.post("/ui/sign-in", data={"key": "ana-secret", "next": place})
        assert reply.headers["location"] == "/ui"


async def test_every_form_but_those_of_signing_needs_label(open_api):
    api = await open_api(api_keys=KEYS)
    for path in set(FORMS) - {"/ui/sign-in", "/ui/sign-out"}:
        address = path.format(id="x", panel="p", version=1)
        assert (await api.post(address, headers=FORM)).status_code == 401
        assert (
            "lacks the scope &#39;label&#39;" in (await api.post(address, headers=FORM, auth=("", "read-secret"))).text
        )


@pytest.mark.parametrize("keys", [None, KEYS])
async def test_no_form_is_taken_from_another_sites_page(open_api, keys):
    api = await open_api(api_keys=keys)
    api.auth = "", "ana-secret"
    held = await hold(api, "A", "B", panel="p")
    for source in [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Origin": "http://127.0.0.1"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Referer": "http://other.example/127.0.0.1"},
    ]:
        for path in FORMS:
            reply = await api.post(
                path.format(id=held["id"], panel="p", version=1), data={"typed": "A"}, headers=source
            )
            assert (reply.status_code, "another site" in reply.text) == (403, True), (path, source)
    assert (await api.get(f"/v1/elections/{held['id']}")).json()["outcome"] is None
    for source in {"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.example"}, {"Origin": "http://127.0.0.1"}:
        reply = await api.post(f"/ui/elections/{held['id']}/outcome", data={"typed": "A"}, headers=source)
        assert reply.status_code == 303
