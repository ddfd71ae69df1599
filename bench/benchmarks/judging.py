"""How near `jurybox judge` comes to the rate that its members' limits allow, and whether its memory grows."""

import csv
import os
import subprocess
import tempfile
from pathlib import Path

from bench.harness.model_server import ModelServer, completion, write_ensembles
from bench.harness.processes import JURYBOX
from bench.harness.services import environment
from bench.run import Run

SECONDS_FOR_A_REPLY = 0.2
MEMBERS, MAX_IN_FLIGHT = ("first", "second"), 16
LEAST_SHARE_OF_RATE = 0.9
MOST_GROWTH = 1.1


def write_responses(path: Path, rows: int) -> None:
    """Write a CSV file of distinct responses, each of about 2 KB."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "question", "response"])
        writer.writerows(
            [f"q{at}", f"What is {at} squared?", f"It is {at**2}. " + "So it is. " * 200] for at in range(rows)
        )


def judge(rows: int) -> tuple[float, float, float]:
    """Judge so many rows from an empty cache. Return the calls a second, the peak MiB, and the CPU seconds a call."""
    with tempfile.TemporaryDirectory() as name, ModelServer() as models:
        folder, reply = Path(name), completion({"reason": "So.", "label": "pass"}, delay=SECONDS_FOR_A_REPLY)
        members = [models.member(member, reply, max_in_flight=MAX_IN_FLIGHT) for member in MEMBERS]
        settings = environment(ensembles=write_ensembles(folder, default=members), data_dir=folder)
        write_responses(folder / "responses.csv", rows)
        (folder / "task.yaml").write_text("labels: [pass, fail]")
        command = *JURYBOX, "judge", "responses.csv", "--task=task.yaml", "--out=votes.jsonl", "--yes"
        process = subprocess.Popen(command, cwd=folder, env=settings, stderr=subprocess.DEVNULL)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode or len(models.requests) != rows * len(MEMBERS):
            raise RuntimeError(f"`judge` made {len(models.requests):,} calls, and exited with {process.returncode}.")
        calls, seconds = len(models.requests), models.requests[-1].arrived - models.requests[0].arrived
    return calls / (seconds + SECONDS_FOR_A_REPLY), used.ru_maxrss / 1024, (used.ru_utime + used.ru_stime) / calls


def measure(run: Run) -> None:
    allowed, peaks = len(MEMBERS) * MAX_IN_FLIGHT / SECONDS_FOR_A_REPLY, []
    run.table("Rows", "Calls a second", f"Share of the {allowed:.0f} allowed", "Peak memory", "CPU for each call")
    for rows in run.size((2_000, 10_000), tiny=(16,)):
        rate, peak, cpu = judge(rows)
        peaks.append(peak)
        is_met = rate >= LEAST_SHARE_OF_RATE * allowed and peak <= MOST_GROWTH * peaks[0]
        run.row(
            f"{rows:,}",
            f"{rate:.0f}",
            f"{rate / allowed:.2f}",
            f"{peak:.0f} MiB",
            f"{cpu * 1000:.1f} ms",
            is_met=is_met,
        )
