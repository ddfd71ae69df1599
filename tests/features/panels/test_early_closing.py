"""A poll that stops early asks its last judges only the hard questions. That must not reach their records."""

from jurybox.core.jury.simulation import Juror, simulate
from tests.features.panels.histories import calibrate, imported, label, report
from tests.features.polls.conftest import Clerk

JURORS = [Juror(name, 0.7) for name in "abc"]
LEARNED = ("outcomes", "weights", "accuracy", "plurality_accuracy", "certified")


async def polled(clerk, row, audit_share):
    """Whether the row's poll asked everyone."""
    terms = {"rule": "plurality", "candidates": row["candidates"], "electorate": list(row["votes"])}
    poll = await clerk.open(**terms, panel="p", topic=row["topic"], close="when_settled", audit_share=audit_share)
    while poll["ask_next"]:
        voter = poll["ask_next"][0]
        poll = await clerk.cast(poll, voter, choice=row["votes"][voter])
    await label(clerk.api, poll, row["gold"])
    return poll["closed_by"] == "full"


async def test_the_report_and_the_next_fit_are_those_of_the_audited_polls_alone(sqlite_api):
    clerk, rows = Clerk(sqlite_api), list(simulate(30, JURORS, candidates="AB"))
    audited, others = rows[:15], rows[15:]
    assert all([await polled(clerk, row, audit_share=1) for row in audited])
    # The split ones ran to the end as well, and would be the whole of the last judge's record.
    assert {await polled(clerk, row, audit_share=0) for row in others} == {True, False}

    await imported(sqlite_api, audited, panel="control")
    assert await report(sqlite_api) | {"panel": "control"} == await report(sqlite_api, "control")
    fit, control = await calibrate(sqlite_api), await calibrate(sqlite_api, "control")
    assert [fit[field] for field in LEARNED] == [control[field] for field in LEARNED]
