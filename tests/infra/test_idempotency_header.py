import pytest

from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.elections import election


@pytest.mark.parametrize(("bare", "quoted"), [("abc", '"abc"'), ('a"b\\c', r'"a\"b\\c"')])
async def test_a_quoted_key_is_the_same_key(sqlite_api, bare, quoted):
    async def id_under(key):
        return (await sqlite_api.post("/v1/elections", json=election(), headers={"Idempotency-Key": key})).json()["id"]

    assert await id_under(bare) == await id_under(quoted) != await id_under(quoted[:-1])


@pytest.mark.slow
async def test_an_upload_read_in_another_way_is_no_repeat(sqlite_api):
    request = {"content": lines(simulated(2)), "headers": NDJSON | {"Idempotency-Key": "k"}}
    queries = "", "", "?encoding=utf-8"
    replies = [await sqlite_api.post(f"/v1/panels/p/history{query}", **request) for query in queries]
    assert [reply.status_code for reply in replies] == [201, 201, 422]
