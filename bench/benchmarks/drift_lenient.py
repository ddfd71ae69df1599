"""How soon drift is found when each judge of verdicts or grades in turn becomes lenient."""

from dataclasses import replace

import numpy as np

from bench import simulated
from bench.drift import HEADINGS, print_trial
from bench.rows import GRADES, VERDICTS
from bench.run import Run
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.labels import chosen_names


def with_lenient_judge(record: PanelRecord, judge: str, at: int, seed: int) -> PanelRecord:
    """Return the record in which, from election `at`, the judge passes half of its fails or grades a point higher."""
    seats, (graded, grade) = record.seats, record.grades
    is_changed = (seats.voter == record.names.voters.index(judge)) & (record.seat_election >= at)
    if len(grade):
        raised = np.minimum(grade + is_changed[graded], record.elections.high[record.seat_election[graded]])
        return replace(record, grades=record.grades._replace(grade=raised))
    is_changed &= chosen_names(record) == record.names.candidates.index("fail")
    is_changed &= np.random.default_rng(seed).random(len(is_changed)) < 0.5
    return replace(record, seats=seats._replace(choice=np.where(is_changed, 1 - seats.choice, seats.choice)))


def measure(run: Run) -> None:
    data_sets = run.data_sets(*GRADES, *VERDICTS, simulate=simulated.verdicts)
    run.table(*HEADINGS)
    for name, rows in data_sets.items():
        print_trial(run, f"`{name}`", rows, with_lenient_judge, shuffles=run.size(10, tiny=1))
