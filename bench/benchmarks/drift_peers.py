"""How soon drift is found when each judge in turn is swapped for the next one of its panel."""

from bench import simulated
from bench.drift import HEADINGS, print_trial, with_swap, without_failed_seats
from bench.run import Run
from jurybox.core.record.panel_record import PanelRecord


def with_next_judge(record: PanelRecord, judge: str, at: int, seed: int) -> PanelRecord:
    """Return the record in which, from election `at`, the panel's next judge votes under this judge's name."""
    judges = record.names.voters[1:]
    return without_failed_seats(with_swap(record, judge, judges[(judges.index(judge) + 1) % len(judges)], at))


def measure(run: Run) -> None:
    data_sets = run.data_sets("lsat_stated_11", "llmbar_6", "preferences_8", "khan_15", simulate=simulated.choices)
    run.table(*HEADINGS)
    for name, rows in data_sets.items():
        print_trial(run, f"`{name}`", rows, with_next_judge, shuffles=run.size(20, tiny=1))
