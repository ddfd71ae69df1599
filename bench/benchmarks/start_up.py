"""The CPU time to start Python and import jurybox, or to run a command on a tiny file. Needs Linux."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import simulated
from bench.rows import json_lines
from bench.run import Run
from bench.usage import cpu_seconds_of, seconds

IMPORTS = "import jurybox", "from jurybox import Client", "from jurybox import tally", "from jurybox import Panel"
COMMANDS = "jurybox --help", "jurybox tally ballots.csv --rule plurality", "jurybox report votes.jsonl"


def measure(run: Run) -> None:
    run.table("Start", "CPU seconds")
    starts = {each: ["-c", each] for each in IMPORTS} | {each: ["-m", *each.split()] for each in COMMANDS}
    with TemporaryDirectory() as folder:
        Path(folder, "ballots.csv").write_text("voter,choice\nann,tea\nbob,tea\n")
        Path(folder, "votes.jsonl").write_bytes(json_lines(simulated.verdicts(100)))
        start = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        clock = partial(cpu_seconds_of, os.getpid())
        for name, arguments in starts.items():
            times = [seconds(start, [sys.executable, *arguments], clock=clock) for _ in range(run.size(5, tiny=1))]
            run.row(f"`{name}`", f"{min(times):.2f}")
