"""How good a text the rule `consensus` picks, and how long it takes.

`summeval_16` has a row for each article, with each system's summary in `responses` and its mean grade in `grades`.
`nq301` has a row for each system's `response` to the question `id`, with people's verdict as `gold`.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean, median

from bench.run import Row, Run
from jurybox import tally

DRAWS, LEAST_GRADE, LEAST_ACCURACY = 20, 4.30, 0.76

ScoredText = tuple[str, float]


def score(rule: str, texts: list[ScoredText]) -> float:
    """Return the mean score of the texts that the rule elects. Tied winners share the election equally."""
    result = tally({"rule": rule, "profile": {"ballots": [{"answer": text} for text, _ in texts]}})
    return fmean(fmean(texts[at][1] for at in result["details"]["groups"][winner]) for winner in result["winners"])


def elections(rows: list[Row]) -> Iterator[list[ScoredText]]:
    """Yield random sets of five of each article's summaries, or else all the responses to each question."""
    random, responses = Random(0), defaultdict(list)
    for row in rows:
        if "grades" in row:
            graded = [(text, row["grades"][system]) for system, text in row["responses"].items()]
            yield from (random.sample(graded, 5) for _ in range(DRAWS))
        else:
            responses[row["id"]].append((row["response"], row["gold"] == "pass"))
    yield from responses.values()


def essay(words: int, seed: int) -> str:
    """Return a text of so many words, drawn from a vocabulary of a thousand."""
    random = Random(seed)
    return " ".join(f"w{random.randrange(1000)}" for _ in range(words))


def simulate(count: int) -> list[Row]:
    """Return five responses to each question, of which one is a stray."""
    return [
        {
            "id": at // 5,
            "response": essay(12 + at % 5, at // 5 if at % 5 else -at),
            "gold": "pass" if at % 5 else "fail",
        }
        for at in range(count)
    ]


def milliseconds(words: int, seed: int) -> float:
    """Return the processor time that one election of five texts of so many words takes."""
    texts = [(essay(words, 5 * seed + at), 0.0) for at in range(5)]
    started = time.process_time()
    score("consensus", texts)
    return 1000 * (time.process_time() - started)


def measure(run: Run) -> None:
    run.table("Data", "A random text", "`plurality`", "`consensus`")
    for name, rows in run.data_sets("summeval_16", "nq301", simulate=simulate).items():
        held = list(elections(rows))
        chance = fmean(fmean(value for _, value in texts) for texts in held)
        plurality, consensus = (fmean(score(rule, texts) for texts in held) for rule in ("plurality", "consensus"))
        target = LEAST_GRADE if "grades" in rows[0] else LEAST_ACCURACY
        run.row(f"`{name}`", f"{chance:.3f}", f"{plurality:.3f}", f"{consensus:.3f}", is_met=consensus >= target)
    run.table("Words in each of five texts", "Milliseconds")
    for words in (250, 1_000, 4_000):
        run.row(words, f"{median(milliseconds(words, seed) for seed in range(run.size(9, tiny=1))):.1f}")
