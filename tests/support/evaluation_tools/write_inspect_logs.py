"""A script for Inspect AI's own Python, which writes logs over a seeded spread of options into the current folder.

Each folder under `logs` holds the runs that are to be read together. `figures.json` lists, for each folder, every
accuracy and mean that Inspect AI reported, as [model, scorer, key, reducer, figure].
"""

import json
import os
import random
from pathlib import Path

from inspect_ai import Epochs, Task, eval, eval_retry, task
from inspect_ai import scorer as scoring
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import chain_of_thought, generate, multiple_choice, solver

SPREAD = 24
REDUCERS = [None, "mean", "max", "median", "mode", "majority", "at_least_2", "pass_at_2", ["mean", "max"]]
random_source = random.Random(0)
OUTAGE = Path(os.environ["XDG_DATA_HOME"], "outage")
"""A file that exists while one sample fails. A retry loads this script afresh, so a variable would not do."""


def mock_model(name, *replies):
    """Return a model that gives one of `replies` at random. Its usage is given, so that no tokenizer is needed."""

    def reply(*_):
        output = ModelOutput.from_content(name, random_source.choice(replies))
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return output

    return get_model(f"mockllm/{name}", custom_outputs=reply, memoize=False)


def grader(name, grades="CCI"):
    return mock_model(name, "No grade from me.", *(f"I checked it. GRADE: {grade}" for grade in grades * 2))


@solver
def flaky(rate):
    async def solve(state, generate):
        if random_source.random() < rate:
            raise RuntimeError("The model is down.")
        return state

    return solve


@scoring.scorer(metrics={"*": [scoring.mean()]})
def rubric():
    async def score(state, target):
        return scoring.Score(value={"safe": random_source.random() < 0.7, "tone": random_source.random()})

    return score


SCORERS = [
    scoring.match,
    scoring.includes,
    scoring.exact,
    scoring.f1,
    scoring.choice,
    rubric,
    lambda: scoring.pattern(r"ANSWER: (\w)"),
    lambda: scoring.answer("letter"),
    lambda: scoring.model_graded_qa(model=grader("strict")),
    lambda: scoring.model_graded_fact(model=grader("kind", "CPI"), partial_credit=True),
    lambda: scoring.model_graded_qa(model=[grader(name) for name in ("x", "y", "z")]),
    lambda: scoring.multi_scorer([scoring.match(), scoring.includes()], "mean"),
    lambda: scoring.cascade(first=scoring.exact(), second=scoring.includes()),
]


def samples():
    return [
        Sample(f"Question {at}?", choices=["one", "two"], target="AB"[at % 2], metadata={"level": f"level {at % 3}"})
        for at in range(6)
    ]


def run(folder, task, models=("alpha",), **options):
    """Run a task on mock models, one sample at a time so that the seed decides everything."""
    models = [mock_model(name, "A", "B", "ANSWER: A", "ANSWER: B", "B or else C") for name in models]
    return eval(task, models, log_dir=f"logs/{folder}", display="none", max_samples=1, max_tasks=1, **options)


def run_spread(number):
    """Run one draw of the options. Scorers and reducers take turns, so that each is sure to appear."""
    reducer = REDUCERS[number % len(REDUCERS)]
    makers = {SCORERS[number % len(SCORERS)]: None, random_source.choice(SCORERS): None}
    solvers = random_source.choice([[generate()], [chain_of_thought(), generate()], [multiple_choice()]])
    spread = Task(
        samples(),
        solver=[flaky(random_source.choice([0, 0.2])), *solvers],
        scorer=[make() for make in makers],
        epochs=Epochs(random_source.choice([2, 3]), reducer) if reducer else random_source.choice([1, 2]),
        name="spread",
    )
    return run(
        f"spread-{number}",
        spread,
        ("alpha", "beta")[: random_source.choice([1, 1, 2])],
        fail_on_error=False,
        retry_on_error=random_source.choice([0, 1]),
        log_format=random_source.choice(["eval", "json"]),
    )


@solver
def scripted(right):
    is_down = OUTAGE.exists()

    async def solve(state, generate):
        if is_down and state.sample_id == 4:
            raise RuntimeError("The model is down.")
        state.output = ModelOutput.from_content("scripted", state.target.text if state.sample_id <= right else "C")
        return state

    return solve


@task
def sums(right=2):
    return Task(samples(), solver=scripted(right), scorer=scoring.match())


def figures(logs):
    return [
        [log.eval.model, score.scorer, score.name, score.reducer, metric.value]
        for log in logs
        for score in log.results.scores
        for name, metric in score.metrics.items()
        if name in ("accuracy", "mean")
    ]


if __name__ == "__main__":
    logs = {f"spread-{number}": run_spread(number) for number in range(SPREAD)}
    OUTAGE.touch()
    interrupted = eval(sums(5), "mockllm/alpha", log_dir="logs/retry", display="none", max_samples=1)
    OUTAGE.unlink()
    logs["retry"] = eval_retry(interrupted, log_dir="logs/retry", display="none")
    logs["arguments"] = eval([sums(2), sums(3)], "mockllm/alpha", log_dir="logs/arguments", display="none")
    panel = scoring.model_graded_qa(model=[grader(name) for name in ("x", "y", "z")])
    logs["panel"] = run("panel", Task(samples(), scorer=panel))
    inverted = scoring.accuracy(scoring.value_to_float(correct=0.0, incorrect=1.0))
    logs["inverted"] = run("inverted", Task(samples(), solver=scripted(2), scorer=scoring.match(), metrics=[inverted]))
    Path("figures.json").write_text(json.dumps({folder: figures(own) for folder, own in logs.items()}))
