"""An erasure says how much of the work that waited for a person it has dropped."""

import logging
from datetime import timedelta

import pytest

from bench.harness.services import free_port, run_jurybox
from jurybox.infra import clock
from jurybox.infra.retention import Retention
from jurybox.infra.storage.dropped_work import DroppedWork
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_before, redact_subject
from jurybox.infra.storage.text_erasure import erase_text_before, erase_text_of
from tests.features.labelling.people import annotate, judged
from tests.features.labelling.sheets import draw, fill_in, unlabelled
from tests.features.panels.histories import label, vote
from tests.support.reviews import claim, review, unproven

pytestmark = pytest.mark.slow

OPERATOR = Caller("cli:operator")
ESCALATING = {"rule": "jury", "options": {"max_error": 0.1}}
DROPPED = "The erasure dropped work that was waiting for a person ({})."
ALL_OF_IT = DROPPED.format("conflicts: 1; escalations: 2; open reviews: 1; unanswered items of samples: 3")


async def leave_work_waiting(api):
    """Store the work that `ALL_OF_IT` counts, and beside each kind some that waits for nobody. Return the sample."""
    await unlabelled(api, 6)
    sample = await draw(api, 4)
    await fill_in(api, sample, [0])
    (await api.delete(f"/v1/samples/{(await draw(api, 2))['id']}")).raise_for_status()
    settled, *_ = [await judged(api, item, **ESCALATING) for item in "abc"]
    await label(api, {"id": settled}, "A")
    for item, second_answer in ("d", "A"), ("e", "B"):
        await annotate(api, election := await judged(api, item), "Ann", "A")
        await annotate(api, election, "Bo", second_answer)
    assert [bool((await review(api, each))["question"]) for each in (unproven(), claim())] == [True, False]
    return sample


@pytest.mark.parametrize("erase_before", [erase_text_before, redact_before])
async def test_each_kind_is_counted_once_and_newer_work_is_not(api, erase_before):
    await leave_work_waiting(api)
    log, cutoff = api.runtime.log, clock.now()
    await judged(api, "newer", **ESCALATING)
    for expected in [ALL_OF_IT], []:
        await erase_before(log, OPERATOR, cutoff, dropped := DroppedWork(log))
        assert await dropped.describe() == expected


async def test_only_work_that_needs_the_erased_id_is_counted(sqlite_api):
    sample, log = await leave_work_waiting(sqlite_api), sqlite_api.runtime.log
    with_no_text = await vote(sqlite_api, {"j": "A"}, **ESCALATING)
    for erase, subject, expected in (
        (erase_text_of, with_no_text["id"], []),
        (erase_text_of, sample["items"][1]["election"], [DROPPED.format("unanswered items of samples: 1")]),
        (redact_subject, sample["id"], [DROPPED.format("unanswered items of samples: 2")]),
    ):
        await erase(log, OPERATOR, subject, dropped=(dropped := DroppedWork(log)))
        assert await dropped.describe() == expected


async def test_work_that_cannot_be_counted_does_not_stop_the_erasure(sqlite_api):
    async def fail(*_):
        raise ValueError("A damaged record.")

    log, election = sqlite_api.runtime.log, await judged(sqlite_api)
    log.find_waiting_work(fail)
    assert (await erase_text_of(log, OPERATOR, election, dropped=(dropped := DroppedWork(log)))).erased == 1
    assert "uncounted" in (await dropped.describe())[0]


@pytest.mark.parametrize(("options", "is_redis_down"), [(["--text-only"], False), (["--text-only"], True), ([], False)])
async def test_the_command_says_so_even_if_it_then_fails(sqlite_api, sqlite_url, options, is_redis_down):
    await leave_work_waiting(sqlite_api)
    redis = {"redis_url": f"redis://127.0.0.1:{free_port()}"} if is_redis_down else {}
    run = run_jurybox(
        "audit", "redact", *options, "--before", clock.now().isoformat(), database_url=sqlite_url, **redis
    )
    assert (run.returncode, run.stderr.splitlines()[0]) == (2 if is_redis_down else 0, ALL_OF_IT)


async def test_retention_logs_it_as_a_warning(sqlite_api, monkeypatch, caplog):
    await leave_work_waiting(sqlite_api)
    later = clock.now() + timedelta(days=2)
    monkeypatch.setenv("JURYBOX_TEXT_RETENTION_DAYS", "1")
    monkeypatch.setattr(clock, "now", lambda: later)
    await Retention(sqlite_api.runtime).run()
    assert ("jurybox.infra.retention", logging.WARNING, ALL_OF_IT) in caplog.record_tuples
