import json

from jurybox.core.jury.simulation import simulate

NDJSON = {"Content-Type": "application/x-ndjson"}


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def simulated(count, seed=0):
    return list(simulate(count, seed=seed))


async def upload(api, rows, panel="p", **headers):
    return await api.post(f"/v1/panels/{panel}/history", content=lines(rows), headers=NDJSON | headers)


async def imported(api, rows, panel="p"):
    reply = await upload(api, rows, panel)
    assert reply.status_code == 201, reply.text
    return reply.json()


async def calibrate(api, panel="p"):
    reply = await api.post(f"/v1/panels/{panel}/calibrations", json={})
    assert reply.status_code == 201, reply.text
    return reply.json()


async def report(api, panel="p", **filters):
    reply = await api.get(f"/v1/panels/{panel}", params=filters)
    assert reply.status_code == 200, reply.text
    return reply.json()


async def vote(api, votes, truth=None, rule="plurality", candidates=("A", "B", "C", "D"), panel="p", **fields):
    """Hold an election of these voters' choices, and give its outcome if there is one."""
    ballots = [{"voter": voter, "choice": choice} for voter, choice in votes.items()]
    request = {"rule": rule, "panel": panel, "profile": {"candidates": list(candidates), "ballots": ballots}, **fields}
    reply = await api.post("/v1/elections", json=request)
    assert reply.status_code == 201, reply.text
    if truth is not None:
        await label(api, reply.json(), truth)
    return reply.json()


async def label(api, election, truth):
    reply = await api.put(f"/v1/elections/{election['id']}/outcome", json={"truth": truth})
    assert reply.status_code == 200, reply.text


async def escalated_poll(api):
    """Return the id of a poll of the panel `p` that closed early, and so off the record, and escalated."""
    early = {"candidates": ["A", "B"], "electorate": list("jklmnop"), "close": "when_likely", "audit_share": 0}
    poll = (
        await api.post("/v1/polls", json={"panel": "p", "rule": "jury", "options": {"max_error": 0.1}} | early)
    ).json()
    while poll["ask_next"]:
        poll = (await api.put(f"/v1/polls/{poll['id']}/ballots/{poll['ask_next'][0]}", json={"choice": "A"})).json()
    assert (poll["election"]["status"], poll["election"]["turnout"]["unheard"] > 0) == ("escalate", True)
    return poll["id"]
