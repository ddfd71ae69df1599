"""Reading a page as a person would: its words, its tables, its links and its forms."""

import re
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from jurybox.infra.web.routes import FORM


class Page:
    def __init__(self, api, response):
        self.api, self.response = api, response
        self.html = BeautifulSoup(response.text, "html.parser")

    def texts(self, selector):
        return [_words(element) for element in self.html.select(selector)]

    def text(self, selector="main"):
        (text,) = self.texts(selector)
        return text

    def rows(self, selector):
        rows = self.html.select(f"{selector} tr:not(thead tr)")
        return [[_words(cell) for cell in row.select("th, td")] for row in rows]

    @property
    def figures(self):
        return dict(zip(self.texts(".figure dt"), self.texts(".figure strong"), strict=True))

    @property
    def jargon(self):
        """The words on the page, in its title and in its labels, that an expert should never meet."""
        labels = [tag[name] for name in ("title", "aria-label", "placeholder") for tag in self.html.select(f"[{name}]")]
        return re.findall(r"\b(?:election|teach|taught|seat).{,40}", " ".join([self.html.get_text(" "), *labels]), re.I)

    async def follow(self, label):
        (link,) = [link for link in self.html.select("main a") if _words(link) == label]
        return await visit(self.api, urljoin(str(self.response.url), link["href"]))

    async def press(self, label, status=200, **typed):
        """Send the form of the button with this label, less its key."""
        (button,) = [each for each in self.html.select("button") if _label(each) == label]
        form, page = button.find_parent("form"), str(self.response.url)
        fields = {
            field["name"]: field.get("value", field.get_text())
            for field in (*form.select("input, textarea"), button)
            if field.get("name")
        }
        assert typed.keys() <= fields.keys()
        headers = {
            "Sec-Fetch-Site": "same-origin",
            "Referer": page,
            "Content-Type": FORM,
        }
        sent = await self.api.post(
            urljoin(page, form["action"]), data=fields | typed, headers=headers, follow_redirects=True
        )
        assert sent.status_code == status, sent.text
        return Page(self.api, sent)


async def visit(api, address, status=200, **options):
    response = await api.get(address, follow_redirects=True, **options)
    assert (response.status_code, response.headers["content-type"]) == (status, "text/html; charset=utf-8")
    return Page(api, response)


async def begin(api, address, name="Ann"):
    """Open a queue's first page, give a name, and return the page of the first item."""
    return await (await visit(api, address, params={"intro": "true"})).press("Start", by=name)


async def post(api, path, body):
    response = await api.post(path, json=body)
    assert response.is_success, response.text
    return response.json()


async def page_of(api, rule, ballots, **fields):
    """Hold an election, and open it."""
    election = await post(api, "/v1/elections", {"rule": rule, "profile": {"ballots": ballots}, **fields})
    return await visit(api, f"/ui/elections/{election['id']}")


def _words(element):
    return " ".join(element.get_text().split())


def _label(button):
    return _words(button).removeprefix(_words(button.kbd) if button.kbd else "").strip()
