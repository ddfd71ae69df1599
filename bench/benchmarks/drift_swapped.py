"""How soon drift is found when MMLU-Pro's best model is swapped for its weakest.

The weakest model fails one seat in five, which gives it away. So the swap is also tried with no failed seat to see.
"""

from bench import simulated
from bench.drift import HEADINGS, print_trial, with_swap, without_failed_seats
from bench.run import Run
from jurybox.core.record.panel_record import PanelRecord


def measure(run: Run) -> None:
    (rows,) = run.data_sets("mmlu_pro_9", simulate=simulated.choices).values()
    best, *_, weakest = sorted(rows[0]["votes"], key=lambda judge: -sum(r["votes"][judge] == r["gold"] for r in rows))

    def swap(record: PanelRecord, _: str, at: int, seed: int = 0) -> PanelRecord:
        return with_swap(record, best, weakest, at)

    def swap_with_no_failure(record: PanelRecord, judge: str, at: int, seed: int) -> PanelRecord:
        return without_failed_seats(swap(record, judge, at))

    def swap_where_it_answers(record: PanelRecord, judge: str, at: int, seed: int) -> PanelRecord:
        swapped = swap(record, judge, at)
        is_its_vote = (swapped.seats.voter == swapped.names.voters.index(best)) & swapped.is_choice
        return without_failed_seats(swapped.take(swapped.count_seats(is_its_vote) > 0))

    trial = {"judge": best, "shuffles": run.size(20, tiny=1)}
    run.table(*HEADINGS)
    print_trial(run, f"{best} to {weakest}", rows, swap, unchanged=lambda each: swap(each, best, len(each)), **trial)
    print_trial(run, "No failed seat, counting its own ballots", rows, swap_where_it_answers, unchanged=None, **trial)
    print_trial(run, "No failed seat", rows, swap_with_no_failure, unchanged=None, **trial)
