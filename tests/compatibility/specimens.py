"""The requests that fill a release's database with every kind of record."""

import csv
import io
import json
import tempfile
from pathlib import Path

from bench.harness.model_server import ModelServer, picks, write_ensembles
from bench.harness.services import Server, run_jurybox, wait_until
from jurybox.core.jury.simulation import simulate
from tests.support import reviews
from tests.support.elections import election

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
RANKINGS = [{"ranking": ["A", ["B", "C"]], "weight": 0.1}, {"ranking": ["B"], "weight": 0.2}, {"abstain": True}]
SITTING = {"first": "A", "second": "B", "winner": "B"}
BALLOTS_BY_RULE = [
    (
        "majority",
        [{"voter": "é\u0000", "choice": "=1+1", "reason": "<b>🗳</b>", "cites": ["S1"]}, {"failed": "timeout"}],
    ),
    ("stv", RANKINGS),
    ("kemeny", RANKINGS),
    ("approval", [{"approved": ["A", "B"]}, {"approved": []}]),
    ("score_median", [{"scores": {"A": 8, "B": 6.5}}, {"scores": {"B": 9}}]),
    ("log_pool", [{"distribution": {"A": 0.7, "B": 0.31}}, {"choice": "B"}]),
    ("bradley_terry", [{"comparisons": [SITTING]}]),
    ("plurality", [{"answer": "The answer is 7."}, {"answer": "seven"}, {"answer": "8"}]),
    ("estimate_median", [{"estimate": 1207}, {"estimate": 0.5}]),
]


def store_one_of_everything(database_url):
    """Store every kind of record through a server. Return its replies about them, and the log's last receipt."""
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as models:
        members = [models.member(name, picks("Paris")) for name in ("small", "large")]
        graders = [models.member(f"grader-{grade}", {"grade": grade}) for grade in (2, 4)]
        ensembles = write_ensembles(Path(scratch), judges=members, graders=graders)
        with Server(database_url=database_url, ensembles=ensembles) as server, server.client() as client:
            session = Session(client)
            _store_elections(session)
            _store_panel(session)
            _store_verdicts(session)
            _store_grades(session)
            _store_polls(session)
            _store_ensemble(session)
            _store_review(session)
            _store_benchmark(session)
            open_poll = session.send("POST", "/v1/polls", {"rule": "plurality", "seats": 2, "deadline_seconds": 60})[
                "id"
            ]
            session.send("PUT", f"/v1/polls/{open_poll}/ballots/first", {"choice": "A"})
            erased = session.send("POST", "/v1/elections", election())["id"]
            run_jurybox("audit", "redact", "--id", erased, database_url=database_url).check_returncode()
            readings = {path: client.get(path).raise_for_status().json() for path in session.paths}
    exported = run_jurybox("audit", "export", database_url=database_url)
    *_, last = records = [json.loads(line) for line in exported.stdout.split("\n") if line]
    return {
        "kinds": sorted({record["kind"] for record in records}),
        "receipt": [last["sequence"], last["hash"]],
        "erased": erased,
        "open_poll": open_poll,
        "repeats": session.repeats,
        "readings": readings,
    }


class Session:
    """An HTTP client that remembers which `paths` to read back, and which requests to repeat after an upgrade."""

    def __init__(self, client):
        self.client = client
        self.paths = []
        self.repeats = []

    def send(self, method, path, body):
        """Send a JSON body, and return the JSON of the successful reply."""
        return self.client.request(method, path, json=body).raise_for_status().json()

    def upload_csv(self, path, text):
        return self.client.post(path, content=text, headers={"Content-Type": "text/csv"}).raise_for_status().json()

    def create(self, path, body, collection=None):
        """Post with an idempotency key, note the request to repeat and read back later, and return the new path."""
        headers = {"Content-Type": "application/json", "Idempotency-Key": f"key-{len(self.repeats)}"}
        request = {"url": path, "headers": headers, "content": json.dumps(body)}
        id = self.client.post(**request).raise_for_status().json()["id"]
        self.repeats.append({"request": request, "id": id})
        self.paths.append(f"{collection or path}/{id}")
        return self.paths[-1]


def _store_elections(session):
    for rule, ballots in BALLOTS_BY_RULE:
        session.create("/v1/elections", {"rule": rule, "profile": {"ballots": ballots}})
    judgements = {"ballots": [{"judgements": {"correct": True, "risky": False}}]}
    options = {"conclusion": {"all": ["correct", {"not": "risky"}]}}
    session.create("/v1/elections", {"rule": "premise_wise", "profile": judgements, "options": options})
    tie = session.create("/v1/elections", election("A", "B", tie_break="random", item="pr-1", metadata={"n": [1.5]}))
    for truth in "AB":
        session.send("PUT", f"{tie}/outcome", {"truth": truth})
    session.create(f"{tie}/recount", {"rule": "borda"}, "/v1/elections")
    ballots = [{"voter": "guard", "choice": "B"}, {"choice": "A"}, {"choice": "A"}]
    gates = {"veto": {"voters": ["guard"], "against": "A"}, "top": 1}
    vetoed = session.create("/v1/elections", {"rule": "plurality", "profile": {"ballots": ballots}} | gates)
    session.send("PUT", f"{vetoed}/outcome", {"truth": "B", "selected": True})
    session.send("DELETE", f"{vetoed}/outcome", None)
    for by, truth in {"First": "A", "Second": "B", "Third": "B"}.items():
        session.send("PUT", f"{vetoed}/annotations", {"truth": truth, "by": by, "comment": "As I read it."})
    session.paths.append(f"{vetoed}/annotations")


def _store_panel(session):
    rows = list(simulate(41))
    history = "\n".join(map(json.dumps, rows[:-1]))
    headers = {"Content-Type": "application/x-ndjson"}
    session.client.post("/v1/panels/learned/history", content=history, headers=headers).raise_for_status()
    for _ in range(2):
        session.send("POST", "/v1/panels/learned/calibrations", {})
    session.send("PUT", "/v1/panels/learned/active-calibration", {"version": 1})
    ballots = [{"voter": voter, "choice": vote} for voter, vote in rows[-1]["votes"].items()]
    profile = {"candidates": rows[-1]["candidates"], "ballots": ballots}
    session.create("/v1/elections", {"rule": "jury", "panel": "learned", "profile": profile})
    session.paths += ["/v1/panels/learned/calibrations", "/v1/elections?panel=learned&limit=3"]


def _store_verdicts(session):
    """Store samples of both kinds, a jury that has learned leans, each change of a judge, and a withdrawn panel."""
    header, *rows = (EXAMPLES / "sums.csv").read_text().splitlines()
    for panel, size in ("verdicts", 80), ("withdrawn", 2):
        session.upload_csv(f"/v1/panels/{panel}/history?candidates=pass,fail", "\n".join([header, *rows[:size]]))
    for purpose, size in ("teach", 5), ("measure", 70):
        request = {"size": size, "purpose": purpose, "seed": 1}
        sample = session.create("/v1/panels/verdicts/samples", request, "/v1/samples")
        skipped, *answered = csv.DictReader(io.StringIO(session.client.get(f"{sample}/sheet.csv").text))
        lines = [f"{skipped['item']},", *(f"{row['item']},{verdict_on(row)}" for row in answered)]
        session.upload_csv("/v1/panels/verdicts/outcomes", "\n".join(["item,gold", *lines]))
    ballots = [{"voter": "strict", "choice": "pass"}, {"voter": "lenient", "choice": "fail"}]
    _fit_and_decide(session, "verdicts", {"profile": {"candidates": ["pass", "fail"], "ballots": ballots}})
    changes = {"strict": {"since": "2026-01-01T00:00:00Z"}, "lenient": {"retired": True}, "new": {"same_as": "hasty"}}
    for voter, change in changes.items():
        session.send("PUT", f"/v1/panels/verdicts/judges/{voter}", change)
    session.send("DELETE", sample, None)
    session.send("DELETE", "/v1/panels/withdrawn", None)
    session.paths.append("/v1/outcomes?panel=verdicts&limit=5")


def verdict_on(row):
    """Return `pass` if the response in a row of sums.csv is the right sum, and otherwise `fail`."""
    is_right = sum(map(int, row["question"].rstrip("?").split("+"))) == int(row["response"])
    return "pass" if is_right else "fail"


def _store_grades(session):
    """Store a panel of grades, with a task and a jury."""
    criteria = {name: {"rubric": f"5 is the best {name}.", "scale": [1, 5]} for name in ("clarity", "accuracy")}
    session.send("PUT", "/v1/panels/grades/task", {"instructions": "Grade the reply.", "criteria": criteria})
    session.paths.append("/v1/panels/grades/task")
    rows = (EXAMPLES / "grades.csv").read_text().splitlines()[:41]
    session.upload_csv("/v1/panels/grades/history?scale=1,5", "\n".join(rows))
    ballots = [{"voter": "harsh", "estimate": 2}, {"voter": "careful", "estimate": 3}]
    terms = {"scale": [1, 5], "criterion": "clarity", "system": "main", "group": "q1"}
    _fit_and_decide(session, "grades", terms | {"profile": {"ballots": ballots}})


def _fit_and_decide(session, panel, request):
    """Fit a calibration for the panel, and store one election that its jury decides."""
    session.send("POST", f"/v1/panels/{panel}/calibrations", {})
    session.create("/v1/elections", {"rule": "jury", "panel": panel} | request)
    session.paths += [f"/v1/panels/{panel}/calibrations", f"/v1/panels/{panel}/calibrations/1/jury.json"]


def _store_polls(session):
    request = {"rule": "majority", "electorate": ["a", "b", "late"], "close": "when_settled", "audit_share": 0}
    poll = session.create("/v1/polls", request | {"candidates": ["yes", "no"]})
    for voter in request["electorate"]:
        session.send("PUT", f"{poll}/ballots/{voter}", {"choice": "yes"})


def _store_ensemble(session):
    question = {"question": "What is the capital of France?", "choices": ["Lyon", "Paris"]}
    session.create("/v1/ensembles/judges/ask", question, "/v1/elections")
    request = {"question": "Why?", "response": "Because.", "criteria": {"depth": "Is it deep?"}, "scale": [1, 5]}
    (graded,) = session.send("POST", "/v1/ensembles/graders/grade", request)["items"]
    request = {"model": "graders", "messages": [{"role": "user", "content": "Grade this."}]}
    chat = session.send("POST", "/v1/chat/completions", request)["jurybox"]
    session.paths += [f"/v1/elections/{graded['id']}", f"/v1/elections/{chat['election']}"]


def _store_review(session):
    request = reviews.request(reviews.claim(), reviews.unproven("C2"), ballots=reviews.ballots(ESCALATE=3))
    review = session.create("/v1/reviews", request)
    session.create(f"{review}/answer", {"answer": "confirmed", "by": "research lead", "text": "Seen."}, "/v1/reviews")


def _store_benchmark(session):
    benchmark = session.create("/v1/benchmarks", {"panel": "learned"})
    wait_until(lambda: session.client.get(benchmark).json()["status"] == "done", "the benchmark", seconds=300)
