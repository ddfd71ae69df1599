"""How often 15% error is certified where the true error is 15.5% at every confidence, with aimed samples."""

from bench.flat_error import MAX_ERROR, print_row
from bench.partly_labelled import PartlyLabelled
from bench.run import Run


def teach_then_measure(panel: PartlyLabelled) -> None:
    panel.label_to_teach(25)
    panel.label_to_teach(25)
    panel.label_at_random(200)


def certify_twice(panel: PartlyLabelled) -> None:
    panel.label_to_certify(100, MAX_ERROR)
    panel.label_to_certify(200, MAX_ERROR)


def measure(run: Run) -> None:
    run.table("Outcomes", "Falsely certified", "Binomial test against 5%, p")
    print_row(run, "50 taught, and 200 at random", teach_then_measure)
    print_row(run, "`certify` samples of 100 and 200", certify_twice)
