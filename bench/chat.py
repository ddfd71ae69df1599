"""How much longer a chat completion takes than one direct call, with five members that each take 200 ms.

python -m bench.chat [--postgres] [--no-redis] [--rounds 40]

Direct calls and votes alternate, to meet the same load. It exits 1 past the target, or if a repeat makes a call.
"""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import httpx
import typer

from bench.harness.model_server import ModelServer, completion, write_ensembles
from bench.harness.services import Postgres, Redis, Server

MEMBERS, SECONDS, TARGET = 5, 0.2, 1.15
WARM_UP = 3


def main(postgres: bool = False, redis: bool = True, rounds: int = 40) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        models = stack.enter_context(ModelServer())
        members = [models.member(f"member-{number}", completion("42", delay=SECONDS)) for number in range(MEMBERS)]
        settings = {
            "ensembles": write_ensembles(folder, jury=members),
            "database_url": stack.enter_context(Postgres()).url if postgres else f"sqlite:///{folder}/jurybox.db",
        } | ({"redis_url": stack.enter_context(Redis()).url} if redis else {})
        server = stack.enter_context(Server(**settings))
        http = stack.enter_context(httpx.Client(trust_env=False, timeout=60))

        def milliseconds(base_url: str, model: str, number: int) -> float:
            body = {"model": model, "messages": [{"role": "user", "content": f"Question {number}"}]}
            began = time.perf_counter()
            http.post(f"{base_url}/chat/completions", json=body).raise_for_status()
            return 1000 * (time.perf_counter() - began)

        pairs = [
            (milliseconds(models.base_url, "member-0", number), milliseconds(f"{server.url}/v1", "jury", number))
            for number in range(-WARM_UP, rounds)
        ]
        direct, voted = map(median, zip(*pairs[WARM_UP:], strict=True))
        sent = len(models.requests)
        repeat = median(milliseconds(f"{server.url}/v1", "jury", number) for number in range(rounds))
        sent_again = len(models.requests) - sent
    print(f"Medians of {rounds}: direct {direct:.1f} ms, voted {voted:.1f} ms: {voted / direct:.3f} times as long.")
    print(f"A repeat took {repeat:.1f} ms, and the repeats made {sent_again} upstream calls.")
    raise typer.Exit(voted > TARGET * direct or sent_again > 0)


if __name__ == "__main__":
    typer.run(main)
