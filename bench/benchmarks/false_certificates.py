"""How often 15% error is certified where the true error is 15.5% at every confidence, with random outcomes."""

from bench.flat_error import print_row
from bench.run import Run


def measure(run: Run) -> None:
    run.table("Outcomes", "Falsely certified", "Binomial test against 5%, p")
    print_row(run, "100 at random", lambda panel: panel.label_at_random(100))
    print_row(run, "300 at random", lambda panel: panel.label_at_random(300))
    print_row(run, "60 groups of five", lambda panel: panel.label_whole_groups(60), group_size=5)
