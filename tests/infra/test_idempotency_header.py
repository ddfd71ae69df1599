import pytest

from tests.support.elections import election


@pytest.mark.parametrize(("bare", "quoted"), [("abc", '"abc"'), ('a"b\\c', r'"a\"b\\c"')])
async def test_a_quoted_key_is_the_same_key(sqlite_api, bare, quoted):
    async def id_under(key):
        return (await sqlite_api.post("/v1/elections", json=election(), headers={"Idempotency-Key": key})).json()["id"]

    assert await id_under(bare) == await id_under(quoted) != await id_under(quoted[:-1])
