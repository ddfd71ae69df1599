"""Builders of review requests, and ways to post them."""

SOURCE = {"id": "S1", "title": "Port traffic figures for the year", "outlet": "Harbour Gazette", "date": "2025-02-10"}
CONTEXT = {"role": "analyst", "use": "client note", "stakes": "high", "accountable": "research lead"}


def claim(id="C1", verdict="Supported", text="The port handled 4.1 million containers in 2024.", sources=(SOURCE,)):
    """Return a claim of a fact-checker's report, by default one that its source supports."""
    return {"id": id, "text": text, "verdict": verdict, "sources": list(sources)}


def unproven(id="C1", **fields):
    """Return a claim with no sources, whose verdict is that there is not enough evidence."""
    return claim(id, "Not enough evidence", sources=[], **fields)


def request(*claims, findings=(), **fields):
    """Return the request for a high-stakes review of these claims."""
    return {"report": {"claims": list(claims), "findings": list(findings)}, "context": CONTEXT} | fields


def ballots(failed=0, **votes):
    """Return so many ballots for each action, as in `ESCALATE=3`, and so many failed seats."""
    return [{"choice": action} for action, count in votes.items() for _ in range(count)] + [{"failed": True}] * failed


async def review(api, *claims, headers=None, **fields):
    """Post a review of these claims, and return it."""
    return _created(await api.post("/v1/reviews", json=request(*claims, **fields), headers=headers))


async def answer(api, review, reply, headers=None, **fields):
    """Post a person's answer to a review's question, and return the review that results."""
    body = {"answer": reply, "by": "research lead", "text": "Checked the ledger."} | fields
    return _created(await api.post(f"/v1/reviews/{review['id']}/answer", json=body, headers=headers))


def _created(response):
    """Check that the response is a 201, and return its JSON."""
    assert response.status_code == 201, response.text
    return response.json()
