"""Whether a chat is as accurate as plain plurality, when each judge's verdict comes with reasoning of its own.

Recorded verdicts are replayed through a server as `{reasoning, decision}`. An undecided chat or a tie counts as wrong.
"""

import json
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from bench import simulated
from bench.harness.model_server import ModelServer, Response, write_ensembles
from bench.rows import request_for
from bench.run import Row, Run
from bench.serving import AUTHORIZATION, serving
from jurybox import tally


def accuracy_of_chats(rows: list[Row]) -> float:
    """Return the share of the rows on which the chat's reply holds the right decision."""

    def reply(judge: str, request: object) -> object:
        question = request.body["messages"][0]["content"]
        verdict = rows[int(question)]["votes"].get(judge)
        reasoning = f"I am {judge}, and I have weighed answer {question} in my own way."
        return {"reasoning": reasoning, "decision": verdict} if verdict else Response(status=400)

    properties = {"reasoning": {"type": "string"}, "decision": {"enum": rows[0]["candidates"]}}
    schema = {"name": "verdict", "schema": {"type": "object", "properties": properties}}
    body = {"model": "jury", "response_format": {"type": "json_schema", "json_schema": schema}}
    with TemporaryDirectory() as folder, ModelServer() as models:
        members = [models.member(judge, partial(reply, judge)) for judge in rows[0]["votes"]]
        with (
            serving(ensembles=write_ensembles(Path(folder), jury=members)) as (server, _, _),
            server.client(headers=AUTHORIZATION) as http,
        ):

            def decision(number: int) -> str | None:
                messages = [{"role": "user", "content": str(number)}]
                response = http.post("/v1/chat/completions", json=body | {"messages": messages})
                if response.status_code == 422:
                    return None
                return json.loads(response.raise_for_status().json()["choices"][0]["message"]["content"])["decision"]

            return fmean(decision(number) == row["gold"] for number, row in enumerate(rows))


def measure(run: Run) -> None:
    run.table("Data", "Plurality", "Chat")
    for name, rows in run.data_sets("khan_15", simulate=simulated.verdicts).items():
        replayed = rows[: run.size(None, tiny=10)]
        plurality = fmean(tally(request_for(row, "plurality"))["winner"] == row["gold"] for row in replayed)
        chats = accuracy_of_chats(replayed)
        run.row(f"`{name}`", f"{plurality:.2%}", f"{chats:.2%}", is_met=chats == plurality)
