"""A key's budget across two real replicas and a worker on one PostgreSQL. A reply costs 1 for each token."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

import jurybox
from bench.harness.model_server import ModelServer, Response, completion, write_ensembles
from bench.harness.services import Server, Worker, run_jurybox, wait_until

pytestmark = pytest.mark.slow

LIMIT = 30
PRICED = {"input_price": 0, "output_price": 1_000_000, "max_tokens": LIMIT}
KEYS = "team:secret:read+spend"
HEADERS = {"Authorization": "Bearer secret"}
REQUESTS = 200


@pytest.fixture
def models():
    with ModelServer() as server:
        yield server


@pytest.fixture
def start(models, postgres_url, tmp_path):
    """Starts processes of these kinds, with the members a, b and c and a budget, and yields them."""

    @contextmanager
    def processes(budget, *kinds):
        path = write_ensembles(tmp_path, panel=[models.member(name, **PRICED) for name in "abc"])
        settings = {"database_url": postgres_url, "ensembles": path, "api_keys": KEYS, "key_budgets": f"team:{budget}"}
        with ExitStack() as stack:
            launched = [stack.push(kind(**settings).launch()) for kind in kinds]
            yield [process.wait() for process in launched]

    return processes


def ask(server, number):
    """Put a question of its own to the server, through `ask` or, for an odd number, as a chat."""
    question = f"Is change {number} safe?"
    with server.client(headers=HEADERS) as client:
        if number % 2:
            chat = {"model": "panel", "messages": [{"role": "user", "content": question}]}
            return client.post("/v1/chat/completions", json=chat)
        return client.post("/v1/ensembles/panel/ask", json={"question": question, "choices": ["yes", "no"]})


def usage(server):
    with server.client(headers=HEADERS) as client:
        return client.get("/v1/usage").raise_for_status().json()


@pytest.mark.parametrize("most_billed", [LIMIT, 2 * LIMIT], ids=["within their limits", "beyond their limits"])
def test_two_replicas_pass_the_budget_only_by_what_providers_bill_beyond_their_limits(models, start, most_billed):
    budget, bills, chance = 3000, [], random.Random(0)

    def bill_and_answer(_):
        """Bill for the request, even where it fails and will be retried, as one in ten does."""
        bills.append(tokens := chance.randint(LIMIT // 2, most_billed))
        reply = completion("A", completion_tokens=tokens, delay=chance.uniform(0.01, 0.1))
        return Response({"usage": reply.body["usage"]}, 503) if chance.random() < 0.1 else reply

    models.script("*", bill_and_answer)
    with start(budget, Server, Server) as replicas, ThreadPoolExecutor(REQUESTS) as threads:
        replies = list(threads.map(lambda number: ask(replicas[number // 2 % 2], number), range(REQUESTS)))
        wait_until(lambda: all(usage(replica)["spent"] == sum(bills) for replica in replicas), "the bills", 10)
        with replicas[0].client(headers=HEADERS) as client:
            stored = client.get("/v1/elections?limit=1000").json()["items"]
            votes = [client.get(f"/v1/elections/{election['id']}").json() for election in stored]

    statuses, beyond_limits = (
        Counter(reply.status_code for reply in replies),
        sum(max(0, bill - LIMIT) for bill in bills),
    )
    print(f"Spent {sum(bills)} of {budget}, of which {beyond_limits} beyond the limits. Statuses: {dict(statuses)}.")
    assert budget - 3 * LIMIT < sum(bills) <= budget + beyond_limits
    assert statuses.keys() == {200, 201, 402}
    assert len(votes) == statuses[200] + statuses[201]
    assert {len(vote["replies"]) for vote in votes} == {3}
    assert {reply["failed"] for vote in votes for reply in vote["replies"]} <= {None, "HTTP 503"}
    if not beyond_limits:  # Where calls cost more than was held for them, many votes run out of money halfway.
        assert sum(vote["usage"]["cost"] for vote in votes) > 0.75 * sum(bills), "Most must go on whole votes."


def test_a_killed_replicas_calls_are_charged_and_then_block_nobody(models, start):
    killed = threading.Event()
    models.script("*", lambda _: killed.wait(60) and "A")
    with start(180, Server, Server) as (doomed, survivor), ThreadPoolExecutor() as threads:
        threads.submit(ask, doomed, 0)
        wait_until(lambda: len(models.requests) == 3, "the calls")
        doomed.process.kill()
        killed.set()
        assert ask(survivor, 2).status_code == 201
        assert (usage(survivor)["spent"], usage(survivor)["reserved"]) == (60, 90)
        assert ask(survivor, 4).status_code == 402  # It waits until the dead replica's reservations are spent.
        assert (usage(survivor)["spent"], usage(survivor)["reserved"], len(models.requests)) == (150, 0, 6)


def test_the_sdks_read_the_refusal_and_do_not_retry(start):
    import anthropic
    import openai

    chat = {"model": "panel", "max_tokens": 9, "messages": [{"role": "user", "content": "Is it safe?"}]}
    with start(0, Server) as (server,):
        with (
            openai.OpenAI(base_url=f"{server.url}/v1", api_key="secret") as sdk,
            pytest.raises(openai.APIStatusError, match="budget of 0") as refusal,
        ):
            sdk.chat.completions.create(**chat, stream=True)
        assert refusal.value.code == "insufficient_quota"
        with (
            anthropic.Anthropic(base_url=server.url, api_key="secret") as sdk,
            pytest.raises(anthropic.APIStatusError, match="billing_error"),
        ):
            sdk.messages.create(**chat)
        with jurybox.Client(server.url, api_key="secret") as client:
            with pytest.raises(jurybox.ApiError, match="budget of 0"):
                client.create_chat_completion(**chat)
            assert client.get_usage()["remaining"] == 0
        assert server.log().count('"status":402') == 3


def test_a_worker_charges_a_benchmark_to_the_key_that_sent_it(models, start):
    models.script("*", "A")
    questions = [{"id": f"q{at}", "question": f"{at}?", "options": ["no", "yes"], "answer": "A"} for at in range(9)]
    with start(200, Worker, Server) as (worker, server), server.client(headers=HEADERS) as client:
        request = {"ensemble": "panel", "questions": questions, "max_cost": 1000}
        path = client.post("/v1/benchmarks", json=request).headers["location"]
        assert "has spent 120 of its budget of 200" in wait_until(lambda: client.get(path).json()["error"], "the job")
        assert usage(server)["spent"] == 20 * len(models.requests) == 120
        wait_until(lambda: "live_benchmark" in worker.log(), "the worker's log", 10)


@pytest.mark.parametrize("command", ["serve --port 0", "worker", "doctor"])
def test_a_budget_for_no_key_is_refused_at_the_start(sqlite_url, command):
    run = run_jurybox(*command.split(), database_url=sqlite_url, api_keys=KEYS, key_budgets="taem:5")
    assert run.returncode
    assert "JURYBOX_KEY_BUDGETS: entry 1 names no key" in run.stdout + run.stderr
