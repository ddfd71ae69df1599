"""How much longer a chat completion by five members takes than one direct call. Needs Redis.

Each member takes 200 ms. Direct calls and votes alternate, to meet the same load. A repeat must call no member.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.harness.model_server import ModelServer, completion, write_ensembles
from bench.harness.services import Redis
from bench.run import Run
from bench.serving import AUTHORIZATION, serving
from bench.usage import seconds

MEMBERS, MEMBER_SECONDS, MOST_RATIO = 5, 0.2, 1.15


def measure(run: Run) -> None:
    warm_up, rounds = run.size((3, 40), tiny=(0, 2))
    with TemporaryDirectory() as folder, ModelServer() as models, Redis() as redis:
        members = [models.member(f"member-{at}", completion("42", delay=MEMBER_SECONDS)) for at in range(MEMBERS)]
        with (
            serving(ensembles=write_ensembles(Path(folder), jury=members), redis_url=redis.url) as (server, _, _),
            server.client(headers=AUTHORIZATION) as http,
        ):

            def milliseconds(base_url: str, model: str, number: int) -> float:
                body = {"model": model, "messages": [{"role": "user", "content": f"Question {number}"}]}
                return 1000 * seconds(lambda: http.post(f"{base_url}/chat/completions", json=body).raise_for_status())

            pairs = [
                (milliseconds(models.base_url, "member-0", number), milliseconds("/v1", "jury", number))
                for number in range(-warm_up, rounds)
            ]
            sent = len(models.requests)
            repeat = median(milliseconds("/v1", "jury", number) for number in range(rounds))
            sent_again = len(models.requests) - sent
    direct, voted = map(median, zip(*pairs[warm_up:], strict=True))
    run.table("Direct, ms", "Voted, ms", "Ratio", "A repeat, ms", "Calls made by repeats")
    cells = f"{direct:.1f}", f"{voted:.1f}", f"{voted / direct:.3f}", f"{repeat:.1f}", sent_again
    run.row(*cells, is_met=voted <= MOST_RATIO * direct and sent_again == 0)
