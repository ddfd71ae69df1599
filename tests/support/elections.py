"""Small elections, and ways to hold and list them through the API."""


def election(*choices, rule="plurality", **fields):
    """Return an election request with one anonymous ballot for each choice."""
    return {"rule": rule, "profile": {"ballots": [{"choice": choice} for choice in choices or "AAB"]}, **fields}


async def hold(api, *choices, **fields):
    """Post an election with one ballot for each choice, and return the stored election."""
    reply = await api.post("/v1/elections", json=election(*choices, **fields))
    assert reply.status_code == 201, reply.text
    return reply.json()


async def listed(api, **filters):
    """Return the ids on the first page of the elections that match the filters."""
    reply = await api.get("/v1/elections", params=filters)
    assert reply.status_code == 200, reply.text
    return [item["id"] for item in reply.json()["items"]]


async def execute(api, *statements):
    """Run SQL statements behind the service's back, as someone with the database's password could."""
    for statement in statements:
        await api.runtime.database.write(lambda connection, sql: connection.exec_driver_sql(sql), statement)
