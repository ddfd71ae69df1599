"""The requests that fill a release's database with every kind of record."""

import csv
import io
import json
import re
import tempfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sqlalchemy import NullPool, create_engine, func, inspect, select, table

from bench.harness.model_server import ModelServer, write_ensembles
from bench.harness.services import Server, run_jurybox, wait_until
from jurybox.core.jury.simulation import JURORS, simulate
from jurybox.features.registry import build_runtime
from jurybox.infra.settings import Settings
from jurybox.infra.storage.redaction import REDACTION
from tests.support import reviews
from tests.support.elections import election
from tests.support.manual.stand_in import reply_to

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
SECRET = "the-secret-of-a-specimen"
LIMITED_KEY = f"team:{SECRET}:read+vote+label+spend:team.*+judges"
QUESTION = {"question": "What is the capital of France?", "choices": ["Lyon", "Paris"]}

_TABLES_OF_WORK_UNDER_WAY = ("import_batches", "model_leases")
"""The tables that are empty once no request is running."""


def store_one_of_everything(database_url):
    """Store every kind of record through a server. Return its replies about them, and the log's last receipt."""
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as models:
        models.script("*", partial(reply_to, says="Paris"))
        members = [models.member(name, input_price=1, output_price=2) for name in ("small", "large")]
        graders = [models.member(f"grader-{grade}", {"grade": grade}) for grade in (2, 4)]
        labellers = [models.member(f"says-{label}", {"label": label}) for label in ("pass", "fail")]
        ensembles = write_ensembles(Path(scratch), judges=members, graders=graders, labellers=labellers)
        settings = {"database_url": database_url, "ensembles": ensembles, "refit_outcomes": 0}
        settings["panel_refresh_seconds"] = 3600  # No job runs unless it is asked for.
        with Server(**settings) as server, server.client() as client:
            session = Session(client)
            _store_texts(session, "text-erased")
            erase_text = "audit", "redact", "--text-only", "--before", datetime.now(UTC).isoformat()
            run_jurybox(*erase_text, database_url=database_url).check_returncode()
            with Server(api_keys=LIMITED_KEY, **settings) as replica, replica.client() as keyed_client:
                with_a_key = _store_with_a_limited_key(Session(keyed_client))
            _store_texts(session, "text-kept")
            _store_elections(session)
            _store_panel(session)
            _store_verdicts(session)
            _store_grades(session)
            _store_versions(session)
            _store_people(session)
            _store_polls(session)
            _store_ensemble(session)
            erased = session.send("POST", "/v1/elections", election())["id"]
            run_jurybox("audit", "redact", "--id", erased, database_url=database_url).check_returncode()
            _store_benchmark(session, {"panel": "learned"})  # After the erasure, which would delete its snapshot.
            open_poll = session.send("POST", "/v1/polls", {"rule": "plurality", "seats": 2, "deadline_seconds": 60})
            session.send("PUT", f"/v1/polls/{open_poll['id']}/ballots/first", {"choice": "A"})
            readings = session.readings()
    exported = run_jurybox("audit", "export", database_url=database_url)
    *_, last = records = [json.loads(line) for line in exported.stdout.split("\n") if line]
    return {
        "kinds": sorted({record["kind"] for record in records}),
        "kinds_with_text": sorted({record["kind"] for record in records if record["textless"]}),
        "kinds_with_text_erased": sorted({record["kind"] for record in records if record["text_erased_by"]}),
        "empty_tables": _empty_tables(database_url),
        "receipt": [last["sequence"], last["hash"]],
        "erased": erased,
        "open_poll": open_poll["id"],
        "repeats": session.repeats,
        "readings": readings,
        "with_a_key": with_a_key,
    }


def missing_from(stored):
    """Return a line for each kind of record and each table that the result of `store_one_of_everything` lacks."""
    kinds = {REDACTION, *build_runtime(Settings()).log.kinds}
    with_text, text_erased = set(stored["kinds_with_text"]), set(stored["kinds_with_text_erased"])
    return [
        *(f"a record of kind {kind}" for kind in sorted(kinds - set(stored["kinds"]))),
        *(f"a record of kind {kind} that has its text" for kind in sorted(text_erased - with_text)),
        *(f"a record of kind {kind} whose text is erased" for kind in sorted(with_text - text_erased)),
        *(f"a row of the table {name}" for name in stored["empty_tables"] if name not in _TABLES_OF_WORK_UNDER_WAY),
    ]


def _empty_tables(database_url):
    """Return the name of each table in the database that has no rows."""
    engine = create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool)
    with engine.connect() as connection:
        names = sorted(inspect(connection).get_table_names())
        return [name for name in names if not connection.scalar(select(func.count()).select_from(table(name)))]


class Session:
    """An HTTP client that remembers which `paths` to read back, and which requests to repeat after an upgrade."""

    def __init__(self, client):
        self.client = client
        self.paths = []
        self.repeats = []

    def send(self, method, path, body):
        """Send a JSON body, and return the JSON of the successful reply."""
        return self.client.request(method, path, json=body).raise_for_status().json()

    def submit(self, path, **fields):
        """Send one of the pages' forms."""
        reply = self.client.post(path, data=fields, headers={"Content-Type": "application/x-www-form-urlencoded"})
        assert reply.status_code == 303, reply.text

    def readings(self):
        """Return the server's present reply for each path to read back."""
        return {path: self.client.get(path).raise_for_status().json() for path in self.paths}

    def sheet_of(self, sample):
        """Return the rows of the sheet of the sample at this path."""
        return list(csv.DictReader(io.StringIO(self.client.get(f"{sample}/sheet.csv").raise_for_status().text)))

    def upload_csv(self, path, text):
        return self.client.post(path, content=text, headers={"Content-Type": "text/csv"}).raise_for_status().json()

    def upload_lines(self, path, rows):
        content, headers = "\n".join(map(json.dumps, rows)), {"Content-Type": "application/x-ndjson"}
        return self.client.post(path, content=content, headers=headers).raise_for_status().json()

    def create(self, path, body, collection=None):
        """Post with an idempotency key, note the request to repeat and read back later, and return the new path."""
        headers = {"Content-Type": "application/json", "Idempotency-Key": f"key-{len(self.repeats)}"}
        request = {"url": path, "headers": headers, "content": json.dumps(body)}
        id = self.client.post(**request).raise_for_status().json()["id"]
        self.repeats.append({"request": request, "id": id})
        self.paths.append(f"{collection or path}/{id}")
        return self.paths[-1]


def _store_with_a_limited_key(session):
    """Store a sign-out, and a limited key's election and spending. Return the key, and the server's replies to it."""
    session.submit("/ui/sign-in", key=SECRET)
    session.submit("/ui/sign-out")
    session.client.headers["Authorization"] = f"Bearer {SECRET}"
    asked = session.create("/v1/ensembles/judges/ask", QUESTION | {"panel": "team.gate"}, "/v1/elections")
    session.send("PUT", f"{asked}/outcome", {"truth": "B"})
    session.paths += ["/v1/elections?panel=team.gate", f"/v1/usage?month={datetime.now(UTC):%Y-%m}"]
    return {"api_keys": LIMITED_KEY, "secret": SECRET, "readings": session.readings()}


def _store_texts(session, panel):
    """Store one record of each kind that can hold text. The panel's name goes into the texts, so none is cached."""
    item = {"panel": panel, "metadata": {"question": f"Where is {panel}?", "response": "In Paris."}}
    ballots = [{"voter": voter, "answer": "Paris, France", "reason": "It says so."} for voter in ("a", "b")]
    request = item | {"item": "free-text", "rule": "plurality", "profile": {"ballots": ballots}}
    answered = session.create("/v1/elections", request)
    session.send("PUT", f"{answered}/annotations", {"truth": "Lyon, France", "by": "First", "comment": "I think so."})
    session.send("PUT", f"{answered}/outcome", {"truth": "Paris, France", "comment": "I looked it up."})
    session.create(f"{answered}/recount", {"rule": "majority"}, "/v1/elections")
    session.paths += [f"{answered}/annotations", f"{answered}/outcome"]

    electorate = {"electorate": ["a", "b", "late"], "close": "when_settled", "audit_share": 0}
    poll = session.create("/v1/polls", item | electorate | {"rule": "majority", "candidates": ["yes", "no"]})
    for voter in electorate["electorate"]:
        session.send("PUT", f"{poll}/ballots/{voter}", {"choice": "yes", "reason": "It says so."})

    question = f"What is the capital of {panel}?"
    session.create("/v1/ensembles/judges/ask", {"question": question, "panel": panel}, "/v1/elections")
    _store_chats(session, question)
    _store_review(session)
    questions = [{"id": "q1", "question": question, "options": QUESTION["choices"], "answer": "B"}]
    _store_benchmark(session, {"ensemble": "judges", "questions": questions, "max_cost": 1})
    session.upload_lines(f"/v1/panels/{panel}/history", [{"id": "q1", "votes": {"a": "yes"}, "question": question}])
    _store_calibration_of_answers(session, f"{panel}.answers")


def _store_calibration_of_answers(session, panel):
    """Store a calibration that holds text, since it has taken a few recurring free-text answers for labels."""
    towns = dict(enumerate(["Le Havre", "Le Mans"] * 20))
    profiles = {at: {"ballots": [{"voter": "a", "answer": town}]} for at, town in towns.items()}
    elections = [{"rule": "plurality", "panel": panel, "item": f"q{at}", "profile": profiles[at]} for at in towns]
    session.send("POST", "/v1/elections/batch", {"elections": elections})
    session.upload_lines(f"/v1/panels/{panel}/outcomes", [{"item": f"q{at}", "gold": towns[at]} for at in towns])
    session.send("POST", f"/v1/panels/{panel}/calibrations", {})
    session.paths.append(f"/v1/panels/{panel}/calibrations")


def _store_chats(session, question):
    """Store a chat in each of the three protocols."""
    messages = [{"role": "user", "content": question}]
    requests = {
        "/v1/chat/completions": {"messages": messages},
        "/v1/responses": {"input": question, "instructions": "Be brief."},
        "/v1/messages": {"messages": messages, "max_tokens": 50},
    }
    for path, request in requests.items():
        chat = session.send("POST", path, {"model": "judges"} | request)["jurybox"]
        session.paths.append(f"/v1/elections/{chat['election']}")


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
    session.upload_lines("/v1/panels/learned/history", rows[:-1])
    for _ in range(2):
        session.send("POST", "/v1/panels/learned/calibrations", {})
    session.send("PUT", "/v1/panels/learned/active-calibration", {"version": 1})
    ballots = [{"voter": voter, "choice": vote} for voter, vote in rows[-1]["votes"].items()]
    profile = {"candidates": rows[-1]["candidates"], "ballots": ballots}
    session.create("/v1/elections", {"rule": "jury", "panel": "learned", "profile": profile})
    session.paths += ["/v1/panels/learned/calibrations", "/v1/elections?panel=learned&limit=3"]


def _store_verdicts(session):
    """Store samples for each purpose, a jury with leans, each change of a judge, and a withdrawn panel."""
    header, *rows = (EXAMPLES / "sums.csv").read_text().splitlines()
    for panel, size in ("verdicts", 120), ("withdrawn", 2):
        session.upload_csv(f"/v1/panels/{panel}/history?candidates=pass,fail", "\n".join([header, *rows[:size]]))
    skipped = set()
    for purpose, size in ("teach", 5), ("measure", 70):
        request = {"size": size, "purpose": purpose, "seed": 1}
        sample = session.create("/v1/panels/verdicts/samples", request, "/v1/samples")
        _answer_sheet(session, sample, skipped)
    ballots = [{"voter": "strict", "choice": "pass"}, {"voter": "lenient", "choice": "fail"}]
    _fit_and_decide(session, "verdicts", {"profile": {"candidates": ["pass", "fail"], "ballots": ballots}})
    for request in {"purpose": "compare", "systems": ["main", "branch"]}, {"purpose": "certify", "max_error": 0.2}:
        aimed = session.create("/v1/panels/verdicts/samples", request | {"size": 20, "seed": 1}, "/v1/samples")
        _answer_sheet(session, aimed, skipped)
    changes = {"strict": {"since": "2026-01-01T00:00:00Z"}, "lenient": {"retired": True}, "new": {"same_as": "hasty"}}
    for voter, change in changes.items():
        session.send("PUT", f"/v1/panels/verdicts/judges/{voter}", change)
    session.send("DELETE", sample, None)
    session.send("DELETE", "/v1/panels/withdrawn", None)
    session.paths.append("/v1/outcomes?panel=verdicts&limit=5")


def _answer_sheet(session, sample, skipped):
    """Answer a sample of sums, except for the `skipped` items. Its first item becomes one of those."""
    rows = session.sheet_of(sample)
    skipped.add(rows[0]["item"])
    lines = [f"{row['item']},{row['sample']},{'' if row['item'] in skipped else verdict_on(row)}" for row in rows]
    session.upload_csv("/v1/panels/verdicts/outcomes", "\n".join(["item,sample,gold", *lines]))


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


def _store_versions(session):
    """Store a task with aliases, and an item that is judged, labelled, judged again, and then given another text."""
    task = {"rubric": "It passes if it is polite.", "labels": ["pass", "fail"], "aliases": {"pass": ["ok"]}}
    session.send("PUT", "/v1/panels/judged/task", task | {"chosen_by": "random"})
    for response, truth in ("Thanks.", "ok"), ("Thanks.", None), ("No.", "fail"):
        request = {"panel": "judged", "item": "q1", "system": "main", "metadata": {"response": response}}
        (judged,) = session.send("POST", "/v1/ensembles/labellers/judge", request)["items"]
        if truth:
            session.send("PUT", f"/v1/elections/{judged['id']}/outcome", {"truth": truth, "chosen_by": "outcome"})
        session.paths.append(f"/v1/elections/{judged['id']}")
    session.upload_csv("/v1/panels/judged/history?chosen_by=random", "item,says-pass,says-fail,gold\nq2,ok,fail,ok")
    session.paths += ["/v1/panels/judged/task", "/v1/panels/judged/items"]


def _store_people(session):
    """Store a sample with an overlap, on whose items people agree, conflict, withdraw an answer and skip.

    One more annotation is made final, and one comes from a sheet.
    """
    rows = [{"id": f"q{at}", "candidates": ["pass", "fail"], "votes": {"judge": "pass"}} for at in range(5)]
    session.upload_lines("/v1/panels/people/history", rows)
    sample = session.create("/v1/panels/people/samples", {"size": 5, "overlap": 3, "seed": 1}, "/v1/samples")
    sheet = session.sheet_of(sample)
    agreed, conflict, withdrawn, *_ = (f"/v1/elections/{row['jurybox_id']}/annotations" for row in sheet)
    for path, truths in (agreed, ("pass", "pass")), (conflict, ("pass", "fail")), (withdrawn, ("fail", "pass")):
        for by, truth in zip(("First", "Second"), truths, strict=True):
            answer = {"truth": truth, "by": by, "comment": f"I say {truth}.", "sample": sample.rpartition("/")[2]}
            session.send("PUT", path, answer)
    session.client.delete(withdrawn, params={"by": "Second"}).raise_for_status()
    queue = sample.replace("/v1/", "/ui/")
    session.submit(queue, action="start", by="First")
    skipped = _item_shown_in(session, queue)
    session.submit(queue, action="skip", item=skipped, person="First")
    final = _item_shown_in(session, queue)
    session.submit(queue, action="answer", item=final, person="First", typed="pass")
    session.submit(queue, action="reveal", item=final, person="First")
    made_final, from_sheet = (f"/v1/elections/{election}/annotations" for election in (final, skipped))
    assert session.client.delete(made_final, params={"by": "First"}).status_code == 409
    row = f"{skipped},{sample.rpartition('/')[2]},fail,Third,I read it in the sheet."
    assert session.upload_csv("/v1/panels/people/outcomes", f"jurybox_id,sample,gold,by,comment\n{row}")["recorded"]
    session.paths += [agreed, conflict, withdrawn, made_final, from_sheet]
    session.paths += ["/v1/panels/people/conflicts", "/v1/outcomes?panel=people"]


def _item_shown_in(session, queue):
    """Open the queue at this path, and return the id of the election that its page asks the person to answer."""
    _, _, answer_form = session.client.get(queue).text.partition('<form class="answer"')
    return re.search(r'name="item" value="([^"]+)"', answer_form)[1]


def _store_polls(session):
    """Store two polls that ask by price and stop at learned points, one of them within a budget."""
    costs = {juror.name: price for price, juror in enumerate(reversed(JURORS), start=1)}
    request = {"rule": "jury", "panel": "learned", "candidates": list("ABCD"), "electorate": list(costs)}
    for terms in {"close": "when_likely", "audit_share": 0}, {"budget": 12, "audit_share": 0}:
        poll = session.create("/v1/polls", request | terms | {"costs": costs})
        while voters := session.send("GET", poll, None)["ask_next"]:
            session.send("PUT", f"{poll}/ballots/{voters[0]}", {"choice": "A"})


def _store_ensemble(session):
    session.create("/v1/ensembles/judges/ask", QUESTION, "/v1/elections")
    request = {"question": "Why?", "responses": {"short": "Because.", "long": "Because it is."}}
    session.create("/v1/ensembles/judges/compare", request, "/v1/elections")
    request = {"question": "Why?", "response": "Because.", "criteria": {"depth": "Is it deep?"}, "scale": [1, 5]}
    (graded,) = session.send("POST", "/v1/ensembles/graders/grade", request)["items"]
    tool = {"name": "go_to", "parameters": {"type": "object", "properties": {"town": {"enum": ["Paris", "Lyon"]}}}}
    messages = [{"role": "user", "content": "Go to the capital."}]
    request = {"model": "judges", "messages": messages, "tools": [{"type": "function", "function": tool}]}
    chat = session.send("POST", "/v1/chat/completions", request)["jurybox"]
    session.paths += [f"/v1/elections/{graded['id']}", f"/v1/elections/{chat['election']}"]


def _store_review(session):
    """Store a review whose question is answered, taken back, and answered again."""
    request = reviews.request(reviews.claim(), reviews.unproven("C2"), ballots=reviews.ballots(ESCALATE=3))
    review = session.create("/v1/reviews", request)
    session.send("POST", f"{review}/answer", {"answer": "denied", "by": "research lead", "text": "Not seen."})
    session.submit(f"{review}/undo".replace("/v1/", "/ui/"), seen=1)
    session.create(f"{review}/answer", {"answer": "confirmed", "by": "research lead", "text": "Seen."}, "/v1/reviews")


def _store_benchmark(session, request):
    benchmark = session.create("/v1/benchmarks", request)
    wait_until(lambda: session.client.get(benchmark).json()["status"] == "done", "the benchmark", seconds=300)
