"""A panel's record as columns, for the benchmarks that alter one thousands of times and cannot read it afresh."""

from dataclasses import replace

import numpy as np

from bench.rows import json_lines
from bench.run import Row
from jurybox.core.formats.recorded import File, ReadOptions
from jurybox.core.record.arrays import Flags
from jurybox.core.record.panel_record import NO_OUTCOME, PanelRecord
from jurybox.library.history import read_history


def read_record(rows: list[Row]) -> PanelRecord:
    """Return the record that importing the rows would make, with any outcomes that it keeps chosen at random."""
    record = read_history([File("votes.jsonl", json_lines(rows))], ReadOptions(chosen_by="random")).record
    return replace(record, elections=record.elections._replace(complete=np.zeros(len(record), bool))).with_draws(())


def keeping_outcomes(record: PanelRecord, kept: Flags) -> PanelRecord:
    """Return the record with outcomes only for the elections that `kept` marks."""
    truth = np.where(kept, record.elections.truth, NO_OUTCOME)
    true_grade = np.where(kept, record.elections.true_grade, np.nan)
    return replace(record, elections=record.elections._replace(truth=truth, true_grade=true_grade))
