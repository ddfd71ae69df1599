from random import Random


def with_best_judge(count, accuracy):
    """Labelled rows with no times, from three judges that are right 80% of the time and one called `best`."""
    random, accuracies = Random(accuracy), dict.fromkeys("abc", 0.8) | {"best": accuracy}
    return [
        {
            "gold": right,
            "votes": {name: right if random.random() < each else wrong for name, each in accuracies.items()},
        }
        | {"candidates": ["A", "B"], "topic": "odd" if number % 2 else "even"}
        for number, (right, wrong) in enumerate(random.choices(["AB", "BA"], k=count))
    ]
