"""The time to cast a ballot in a poll, as the poll grows. Needs PostgreSQL."""

from statistics import median

import jurybox
from bench.run import Run
from bench.serving import NO_MONITORING, serving
from bench.usage import seconds

POLLS = {
    "Declared, `when_full`": {"candidates": ["A", "B"]},
    "Declared, `when_settled`": {"candidates": ["A", "B"], "close": "when_settled"},
    "Undeclared, `when_full`": {},
}
ROUNDS = 11


def cast(client: jurybox.Client, poll_id: str, number: int) -> None:
    """Cast the ballot of voter `number`. Votes alternate, so that the poll is never settled."""
    client.cast_ballot(poll_id, str(number), choice="AB"[number % 2])


def open_partly_filled(client: jurybox.Client, settings: dict[str, object], ballots: int, seats: int) -> str:
    """Open a poll with so many seats, cast so many ballots in it, and return its id."""
    poll_id = client.open_poll(rule="plurality", seats=seats, audit_share=0, deadline_seconds=3600, **settings)["id"]
    for number in range(ballots):
        cast(client, poll_id, number)
    return poll_id


def measure(run: Run) -> None:
    sizes = run.size([(5, 20), (1_000, 2_000), (3_000, 100_000)], tiny=[(5, 20), (5, 200)])
    run.table("Candidates and close", *(f"After {ballots:,} of {seats:,} seats" for ballots, seats in sizes))
    with serving(on_postgres=True, **NO_MONITORING) as (_, client, _):
        for name, settings in POLLS.items():
            polls = [open_partly_filled(client, settings, *size) for size in sizes]
            rounds = [[seconds(cast, client, poll, 10_000 + turn) for poll in polls] for turn in range(ROUNDS)]
            small, *larger = map(median, zip(*rounds, strict=True))
            run.row(name, f"{1000 * small:.1f} ms", *(f"× {each / small:.1f}" for each in larger))
