"""How much longer a chat completion by five members takes than one direct call. Needs Redis.

Each member takes 200 ms, and gives a short answer or 4,000 words of its own. Direct calls and votes in each protocol
alternate, to meet the same load. A repeat must call no member.
"""

import random
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from bench.harness.model_server import ModelServer, completion, write_ensembles
from bench.harness.services import Redis
from bench.run import Run
from bench.serving import AUTHORIZATION, serving
from bench.usage import seconds

MEMBERS, MEMBER_SECONDS, MOST_RATIO = 5, 0.2, 1.15
LONG_WORDS = 4_000
PATHS = ("chat/completions", "responses", "messages")


def measure(run: Run) -> None:
    warm_up, rounds = run.size((3, 25), tiny=(0, 1))
    run.table("Replies", "Route", "Direct, ms", "Voted, ms", "Ratio", "A repeat, ms", "Calls made by repeats")
    with TemporaryDirectory() as folder, ModelServer() as models, Redis() as redis:
        ensembles = {
            "short": [models.member(f"short-{at}", completion("42", delay=MEMBER_SECONDS)) for at in range(MEMBERS)],
            "long": [models.member(f"long-{at}", essays(at, warm_up + rounds)) for at in range(MEMBERS)],
        }
        with (
            serving(ensembles=write_ensembles(Path(folder), **ensembles), redis_url=redis.url) as (server, _, _),
            server.client(headers=AUTHORIZATION) as http,
        ):

            def milliseconds(base_url: str, path: str, model: str, number: int) -> float:
                messages = [{"role": "user", "content": f"{path} question {number}"}]
                body = {"input": messages} if path == "responses" else {"messages": messages, "max_tokens": 8192}
                body["model"] = model
                return 1000 * seconds(lambda: http.post(f"{base_url}/{path}", json=body).raise_for_status())

            for name in ensembles:
                routes = [(models.base_url, PATHS[0], f"{name}-0"), *(("/v1", path, name) for path in PATHS)]
                times = [[milliseconds(*route, number) for route in routes] for number in range(warm_up + rounds)]
                direct, *by_path = map(median, zip(*times[warm_up:], strict=True))
                for path, voted in zip(PATHS, by_path, strict=True):
                    sent = len(models.requests)
                    repeat = median(milliseconds("/v1", path, name, number) for number in range(rounds))
                    sent_again = len(models.requests) - sent
                    cells = f"{direct:.1f}", f"{voted:.1f}", f"{voted / direct:.3f}", f"{repeat:.1f}", sent_again
                    run.row(name, f"/v1/{path}", *cells, is_met=voted <= MOST_RATIO * direct and sent_again == 0)


def essays(seed: int, questions: int):
    """Return a step that gives a member's next essay. None is given twice, so that no work on one can be reused.

    All members draw their words from one vocabulary, by Zipf's law. The essays are written beforehand, untimed.
    """
    spelling, chance = random.Random(-1), random.Random(seed)
    vocabulary = ["".join(spelling.choices(ascii_lowercase, k=spelling.randint(2, 9))) for _ in range(5_000)]
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]

    def essay() -> str:
        words = chance.choices(vocabulary, weights, k=LONG_WORDS)
        sentences = [" ".join(words[at : at + 20]).capitalize() + "." for at in range(0, LONG_WORDS, 20)]
        return "\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))

    replies = [completion(essay(), delay=MEMBER_SECONDS) for _ in range(questions * (len(PATHS) + 1))]
    return lambda _: replies.pop()
