"""Reads the `samples_*.jsonl` that lm-evaluation-harness writes with `--log_samples`, and its results."""

from jurybox.core.formats.recorded.logs.lm_eval.results import apply_totals, read_results
from jurybox.core.formats.recorded.logs.lm_eval.samples import read_samples

__all__ = ["apply_totals", "read_results", "read_samples"]
