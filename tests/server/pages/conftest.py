from contextlib import ExitStack, contextmanager

import pytest

from jurybox.server.pages import pause
from tests.support.compute import compute_in_threads
from tests.support.needs import need_program


@pytest.fixture(autouse=True)
def _threads_in_place_of_processes(monkeypatch):
    compute_in_threads(monkeypatch)


@pytest.fixture(autouse=True)
def _forms_may_come_back_at_once(monkeypatch):
    """A server in a process of its own keeps its pause."""
    monkeypatch.setattr(pause, "PAUSE_SECONDS", 0)


@pytest.fixture(scope="session")
def start_browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)  # The default of five seconds is too short on a busy machine.

    @contextmanager
    def start():
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(executable_path=need_program("chromium"), args=["--disable-gpu"])

    return start


@pytest.fixture(scope="module")
def browser(start_browser):
    """Playwright holds this thread's event loop, so a module that uses this can have no async test."""
    with start_browser() as browser:
        yield browser


@pytest.fixture
def open_tab(browser):
    """Opens a tab on a server. Its `complaints` gathers console errors, and requests for any other origin."""
    with ExitStack() as stack:

        def open(server, **options):
            tab = stack.enter_context(browser.new_context(base_url=server.url, **options)).new_page()
            tab.set_default_timeout(60_000)
            tab.complaints = []

            def check_origin(request):
                if not request.url.removeprefix("blob:").startswith((f"{server.url}/", "data:")):
                    tab.complaints.append(request.url)

            tab.on("request", check_origin)
            tab.on("console", lambda line: line.type == "error" and tab.complaints.append(line.text))
            tab.on("pageerror", lambda error: tab.complaints.append(str(error)))
            return tab

        yield open
