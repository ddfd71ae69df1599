"""What a user's type checker sees. It is checked by mypy and never run; an ignore that is not needed is an error."""

from typing import assert_type

import jurybox
from jurybox.client.types import ListedElection


def right(client: jurybox.Client, votes: list[str]) -> None:
    election = client.create_election(rule="plurality", profile={"ballots": [{"choice": vote} for vote in votes]})
    assert_type(election, jurybox.Election)
    assert_type(election["winner"], str | None)
    assert_type(client.get_panel("panel")["judges"][0]["accuracy"], float | None)
    assert_type(next(client.iterate(client.list_elections, panel="panel")), ListedElection)
    assert_type(client.get_metrics(), str)
    client.open_poll(rule="threshold", options={"min_share": "2/3"}, electorate={"a": 2, "b": 1})
    client.recount_election("id", rule="premise_wise", options={"conclusion": {"all": ["a", {"not": "b"}]}})
    client.cast_ballot("id", "voter", ranking=["A", ["B", "C"]])
    client.create_review(report={"claims": [], "another_tools_key": 1}, context={"stakes": "high"})


async def awaited(client: jurybox.AsyncClient) -> None:
    assert_type(await client.get_poll("id", wait=30), jurybox.Poll)
    async for election in client.iterate(client.list_elections, status="tie"):
        assert_type(election, ListedElection)
    client.get_poll("id")  # type: ignore[unused-coroutine]


def wrong(client: jurybox.Client) -> None:
    client.create_election(rule="plurality")  # type: ignore[call-arg]
    client.open_poll(rule="plurarity", seats=3)  # type: ignore[arg-type]
    client.open_poll(rule="plurality", seets=3)  # type: ignore[call-arg]
    client.cast_ballot("id", "voter", estimate="12")  # type: ignore[arg-type]
    client.analyse_profile(profile={"ballots": [{"chioce": "A"}]})  # type: ignore[typeddict-unknown-key]
    client.get_election("id")["winner"].upper()  # type: ignore[union-attr]
    client.iterate(client.list_elections, pannel="panel")  # type: ignore[call-arg]
    client.create_ellection()  # type: ignore[attr-defined]
    jurybox.Cleint()  # type: ignore[attr-defined]
