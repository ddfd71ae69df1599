"""After `audit redact --text-only`, none of the text is anywhere, and panels know all that they knew."""

import asyncio
import random
import re

import pytest

from bench.harness.model_server import ModelServer, Response, calls_tools, write_ensembles
from bench.harness.services import run_jurybox
from jurybox.features.panels.imports import store as imports
from jurybox.infra import clock
from jurybox.infra.storage import chain
from tests.features.labelling.sheets import draw, send, sheet_of
from tests.features.panels.histories import calibrate, imported
from tests.support import reviews
from tests.support.jobs import eventually, quick_jobs  # noqa: F401
from tests.support.stored_text import binary_values, in_redis, stored, unpacked

pytestmark = pytest.mark.slow

MARK = "qzmark"
PANELS = ("p", "free", "few", "topics", "e")
PROSE = "is the answer, for reasons that take a good deal more than sixty-four characters to give."
DECISION = {"type": "object", "properties": {"decision": {"enum": ["refund", "deny"]}, "why": {"type": "string"}}}
_PANEL_READERS = ("/ui", ""), ("/ui", "/items"), ("/v1", "/items"), ("/v1", "/items.csv"), ("/v1", "/calibrations")
_READ_BY_ID = dict.fromkeys(["election", "review", "sample"], ("/v1", "/ui")) | dict.fromkeys(
    ["poll", "benchmark"], ("/v1",)
)


class Markers(set):
    """The markers that have been handed out. Calling it gives the marker of one place where text can enter."""

    def __call__(self, place):
        self.add(marker := f"{MARK}{re.sub('[^a-z]', '', place)}")
        return marker


class Scene:
    """Sends text in by every route, with a marker for each place."""

    def __init__(self, api, mark):
        self.api, self.mark = api, mark
        self.repeats = {}
        """The path and the body of each request that carried an idempotency key, by that key."""

    async def post(self, path, body):
        key = str(len(self.repeats))
        self.repeats[key] = path, body
        reply = await self.api.post(path, json=body, headers={"Idempotency-Key": key})
        assert reply.is_success, reply.text
        return reply.json()

    async def put(self, path, body):
        reply = await self.api.put(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()

    async def elections(self):
        mark, long = self.mark, f"{self.mark('long candidate')} {PROSE}"
        ballots = [
            {"voter": "a", "choice": "pass", "reason": mark("reason"), "cites": [mark("cites")]},
            {"voter": "b", "answer": f"{mark('answer to declared')}\n\nFinal answer: pass"},
            {"voter": "c", "failed": mark("failed")},
            {"voter": "d", "abstain": mark("abstain")},
        ]
        metadata = {"question": mark("metadata"), mark("metadata key"): [{"deep": mark("nested metadata")}]}
        profile = {"candidates": ["pass", "fail"], "ballots": ballots}
        self.asked = {"rule": "plurality", "panel": "topics", "item": "i", "metadata": metadata, "profile": profile}
        self.election = await self.post("/v1/elections", self.asked)
        path = f"/v1/elections/{self.election['id']}"
        await self.put(f"{path}/outcome", {"truth": "pass", "by": "Ann", "comment": mark("outcome comment")})
        await self.post(f"{path}/recount", {"rule": "borda"})
        answers = [{"answer": mark("short answer")}, {"answer": mark("other spelling")}, {"answer": "no"}]
        rankings = [{"ranking": [long, "short"]}, {"ranking": ["short", long.upper()]}, {"scores": {long: 1}}]
        same, veto = [[mark("short answer"), mark("other spelling")]], {"against": mark("veto"), "voters": ["v"]}
        batch = [
            {"rule": "plurality", "options": {"same": same}, "veto": veto, "profile": {"ballots": answers}},
            *({"rule": rule, "profile": {"ballots": rankings}} for rule in ("stv", "schulze")),
            {"rule": "consensus", "profile": {"ballots": [{"answer": f"{mark('prose')} {n} {PROSE}"} for n in "abc"]}},
        ]
        free, *_ = (await self.post("/v1/elections/batch", {"elections": batch}))["items"]
        await self.put(f"/v1/elections/{free['id']}/outcome", {"truth": mark("outcome that nobody gave")})
        assert (await self.api.delete(f"/v1/elections/{free['id']}/outcome")).is_success

    async def polls(self):
        mark = self.mark
        terms = {"rule": "plurality", "panel": "topics", "seats": 1, "metadata": {"text": mark("closed poll")}}
        closed = await self.post("/v1/polls", terms)
        await self.put(f"/v1/polls/{closed['id']}/ballots/a", {"answer": mark("poll answer")})
        await self.put(f"/v1/polls/{closed['id']}/ballots/b", {"answer": mark("late"), "reason": mark("late reason")})
        terms = terms | {"seats": 2, "candidates": ["pass", "fail"], "item": "i", "metadata": self.asked["metadata"]}
        self.open_poll = await self.post("/v1/polls", terms)
        self.ballot = {"choice": "pass", "reason": mark("open poll reason")}
        await self.put(f"/v1/polls/{self.open_poll['id']}/ballots/a", self.ballot)

    async def imports(self):
        mark, chance = self.mark, random.Random(0)

        def votes(right, wrong):
            return {judge: right if chance.random() < skill else wrong() for judge, skill in skills.items()}

        skills, labelled, free, few = {"a": 0.9, "b": 0.7, "c": 0.6}, [], [], []
        recurring = [f"{mark('recurring answer')} {number} {PROSE}" for number in ("one", "two")]
        for number in range(120):
            gold, other = chance.sample(["spam", "ham"], 2)
            text = {
                "question": f"{mark('row question')} {number // 2}",
                "response": mark("row response") * (number % 9 > 0),
            }
            row = {"id": f"q{number // 2}", "system": "xy"[number % 2], "votes": votes(gold, lambda other=other: other)}
            labelled.append(
                row | text | {"reasons": {"a": mark("row reason")}} | ({"gold": gold} if number > 7 else {})
            )
            right = f"{mark('row answer')} {number % 50}x"
            said = votes(right, lambda: f"{mark('row answer')} {chance.randrange(50)}x")
            free.append({"id": f"q{number}", "gold": right if number % 7 else mark("row gold"), "votes": said})
            gold, other = chance.sample(recurring, 2)
            few.append({"id": f"q{number}", "gold": gold, "votes": votes(gold, lambda other=other: other)})
        labelled[0] |= {"annotations": {"Ann": "spam"}, "comments": {"Ann": mark("row comment")}}
        free[0] = {"id": "q0", "votes": free[0]["votes"], "annotations": dict.fromkeys("AB", mark("row annotation"))}
        self.rows = {"p": labelled, "free": free, "few": few}
        for panel, rows in self.rows.items():
            await imported(self.api, rows, panel)
        await self.api.runtime.database.write(imports.begin, "cut off", "p", "tester", 1, "")
        await self.api.runtime.database.write(imports.stage, "cut off", [(0, mark("staged row").encode())])

    async def labelling(self):
        mark, self.sample = self.mark, await draw(self.api, 4, "teach")
        first, *_ = await sheet_of(self.api, self.sample)
        answer = {"gold": "spam", "by": "Ann", "comment": mark("sheet comment")}
        assert (reply := await send(self.api, [first | answer])).is_success, reply.text
        election = {
            "rule": "plurality",
            "panel": "topics",
            "item": "j",
            "profile": {"ballots": [{"answer": mark("said")}]},
        }
        for by, truth in (("Ann", mark("said")), ("Bo", mark("annotation")), ("Cy", mark("said").upper())):
            path = f"/v1/elections/{(await self.post('/v1/elections', election))['id']}/annotations"
            await self.put(path, {"truth": truth, "by": by, "comment": mark("annotation comment")})

    async def ensembles(self):
        mark, path = self.mark, "/v1/ensembles/e"
        await self.post(f"{path}/ask", {"question": mark("ask question"), "choices": ["spam", "ham"]})
        await self.post(
            f"{path}/ask", {"question": "Which?", "choices": [f"{mark('choice')} {n} {PROSE}" for n in "ab"]}
        )
        await self.post(f"{path}/ask", {"question": mark("open question"), "metadata": {"note": mark("ask metadata")}})
        responses = {name: f"{mark('compared response')} {name}" for name in ("old", "new")}
        comparing = {"question": mark("compare question"), "responses": responses, "rubric": mark("compare rubric")}
        await self.post(f"{path}/compare", comparing)
        grading = {"question": mark("grade question"), "response": mark("graded response"), "scale": [1, 5]}
        await self.post(f"{path}/grade", grading | {"criteria": {"clarity": mark("grade rubric")}})
        await self.put("/v1/panels/judged/task", {"rubric": "It passes if it is right.", "labels": ["pass", "fail"]})
        await self.post(f"{path}/judge", {"panel": "judged", "metadata": {"response": mark("judged response")}})

    async def chats(self):
        mark = self.mark
        tool = {"name": "settle", "description": mark("tool description"), "parameters": DECISION}
        turns = [{"role": "user", "content": mark("completions message")}]
        await self.post("/v1/chat/completions", {"model": "e", "messages": turns})
        tools = [{"type": "function", "function": tool}]
        self.chat = await self.post("/v1/chat/completions", {"model": "e", "messages": turns, "tools": tools})
        await self.post("/v1/responses", {"model": "e", "input": mark("input"), "instructions": mark("instructions")})
        turns = [{"role": "user", "content": mark("anthropic message")}]
        await self.post("/v1/messages", {"model": "e", "max_tokens": 99, "system": mark("system"), "messages": turns})

    async def reviews(self):
        mark = self.mark
        source = reviews.SOURCE | {"title": mark("source title"), "outlet": mark("outlet")}
        claims = reviews.claim(text=mark("claim"), sources=[source]), reviews.unproven("C2", text=mark("unproven"))
        context = {"context": reviews.CONTEXT | {"use": mark("context")}}
        ballots = [{"choice": "ESCALATE", "reason": mark("review ballot"), "cites": ["C2"]}]
        await self.post("/v1/reviews", reviews.request(*claims, ballots=ballots) | context)
        self.review = await self.post("/v1/reviews", reviews.request(*claims, ensemble="e") | context)
        await self.post(f"/v1/reviews/{self.review['id']}/answer", {"answer": "confirmed", "text": mark("checked")})

    async def benchmarks(self):
        """Run one benchmark of a panel and two live ones. The last fails, with a message that quotes its answers."""

        def live(question, answer):
            questions = [{"id": str(number), "question": question, "answer": answer} for number in range(12)]
            return {"ensemble": "e", "questions": questions, "max_cost": 100}

        mark = self.mark
        for body, ending in (
            ({"panel": "few"}, "done"),
            (live(mark("exam question"), mark("exam answer")), "done"),
            (live("Why?", mark("stray answer")), "failed"),
        ):
            path = f"/v1/benchmarks/{(await self.post('/v1/benchmarks', body))['id']}"

            async def ended(path=path):
                return {(await self.api.get(path)).json()["status"]} & {"done", "failed"}

            assert await eventually(ended) == {ending}


def members(models, mark):
    """Return three members that can answer any route, and one whose errors quote text."""

    def reply(request):
        if request.body.get("tools"):
            return calls_tools(("settle", {"decision": "refund", "why": f"{mark('tool argument')} {PROSE}"}))
        if mark("exam question") in request.user:
            return mark("exam answer")
        if "response_format" not in request.body:
            return f"{mark('chat reply')} of {request.model} {PROSE}"
        vote = {"choice": "A", "winner": "A", "grade": 3, "action": "ESCALATE"}
        return vote | {"reason": mark("member reason")}

    prices = {"input_price": 1, "output_price": 1}
    refusal = Response({"error": {"message": mark("endpoint error")}}, 400)
    return [*(models.member(name, reply, **prices) for name in "abc"), models.member("d", refusal, **prices)]


async def markers_in(api, database_url, redis_url):
    """Return every marker that is anywhere in the database or in Redis, as text, in hexadecimal or compressed."""
    values = [stored(database_url), *await api.runtime.database.read(binary_values), *in_redis(redis_url)]
    everything = b"\n".join(unpacked(values)).lower()
    in_hexadecimal = {"in hexadecimal"} if MARK.encode().hex().encode() in everything else set()
    return {found.decode() for found in re.findall(MARK.encode() + b"[a-z]*", everything)} | in_hexadecimal


async def what_is_learned(api):
    """Return each panel's report, estimate and next fit."""
    learned = {}
    for panel in PANELS:
        path = f"/v1/panels/{panel}"
        if panel in ("p", "free", "few"):
            fit = await calibrate(api, panel)
            learned[f"{panel} fit"] = {
                name: fit[name] for name in fit.keys() - {"version", "created_at", "receipt", "fitted_through"}
            }
        learned[f"{panel} report"] = (await api.get(path)).json() | {"active_calibration": None}
    learned["estimate"] = (await api.get("/v1/panels/p/estimate", params={"label": "spam", "versus": "x"})).json()
    assert learned["estimate"]["overall"]["estimate"] > 0
    return learned


def figures(value):
    """Return every number in some JSON, in order of size. It does not depend on what the labels are called."""
    if isinstance(value, dict | list):
        return sorted(
            each for inner in (value.values() if isinstance(value, dict) else value) for each in figures(inner)
        )
    return [value] if isinstance(value, int | float) else []


def assert_same(after, before):
    assert not any(MARK in repr(before[name]) for name in before if name.split()[0] in ("p", "free", "estimate"))
    for name in before:
        if MARK in repr(before[name]):  # So few free-text answers are named as labels, and are now stand-ins.
            assert figures(after[name]) == pytest.approx(figures(before[name]), abs=1e-9)
        else:
            assert after[name] == before[name], name


async def test_text_from_every_route_goes_and_all_that_was_learned_stays(
    database_url, redis_url, open_api, tmp_path, monkeypatch
):
    def audit(*arguments, **settings):
        return asyncio.to_thread(run_jurybox, "audit", *arguments, database_url=database_url, **settings)

    mark = Markers()
    with ModelServer() as models:
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, e=members(models, mark))))
        api = await open_api(database_url, redis_url=redis_url)
        scene = Scene(api, mark)
        for step in ("elections", "polls", "imports", "labelling", "ensembles", "chats", "reviews", "benchmarks"):
            await getattr(scene, step)()
    before = await what_is_learned(api)
    records = await api.runtime.database.read(chain.records_where)
    found = await markers_in(api, database_url, redis_url)
    assert {marker for marker in mark if not any(each.startswith(marker) for each in found)} == set()
    assert MARK.encode() in b"".join(unpacked(in_redis(redis_url)))

    redact = "redact", "--text-only", "--before", clock.now().isoformat()
    without_redis = await audit(*redact)
    assert (without_redis.returncode, "JURYBOX_REDIS_URL" in without_redis.stderr) == (2, True)
    done = await audit(*redact, redis_url=redis_url)
    assert (done.returncode, done.stderr) == (0, "")
    assert await markers_in(api, database_url, redis_url) == set()

    receipts = [word for each in records[::20] for word in ("--receipt", f"{each.sequence}:{each.hash}")]
    verified = await audit("verify", "--strict", *receipts)
    assert (verified.returncode, "lost only their text" in verified.stdout) == (0, True), verified.stdout
    assert_same(await what_is_learned(api), before)
    assert (await audit("rebuild")).returncode == 0
    assert_same(await what_is_learned(api), before)

    await check_readers(api, scene, records)
    assert await markers_in(api, database_url, redis_url) == set()
    await check_later_work(api, scene)


async def check_readers(api, scene, records):
    """Check that every route and page reads the erased records, and that repeated requests are answered."""
    paths = ["/ui", "/ui/reviews", "/v1/elections", "/v1/reviews", "/v1/outcomes", "/metrics"]
    paths += [f"{root}/panels/{panel}{leaf}" for panel in PANELS for root, leaf in _PANEL_READERS]
    for record in records:
        is_imported = record.kind == "election" and record.contents()["request"].get("panel") in scene.rows
        if record.kind in _READ_BY_ID and not (is_imported and record.sequence % 41):
            paths += [f"{root}/{record.kind}s/{record.subject}" for root in _READ_BY_ID[record.kind]]
    for path in paths:
        reply = await api.get(path)
        assert (reply.status_code, MARK in reply.text.lower()) == (200, False), (path, reply.text[:500])
    for kind, id in (("elections", scene.election["id"]), ("reviews", scene.review["id"])):
        assert (await api.get(f"/v1/{kind}/{id}")).json()["text_erased"] is True
        assert 'id="text-erased"' in (await api.get(f"/ui/{kind}/{id}")).text
    chat = (await api.get(f"/v1/elections/{scene.chat['jurybox']['election']}")).json()
    assert chat["winner"] == "refund"
    for key, (path, body) in scene.repeats.items():
        reply = await api.post(path, json=body, headers={"Idempotency-Key": key})
        is_chat = path in ("/v1/chat/completions", "/v1/responses", "/v1/messages")
        assert (reply.status_code == 410 if is_chat else reply.is_success, MARK in reply.text) == (True, False), path


async def check_later_work(api, scene):
    """Check that erased items still give their outcomes to identical ones, and that an open poll goes on."""
    assert (await scene.post("/v1/elections", scene.asked))["inherited_from"] == scene.election["id"]
    changed = scene.asked | {"metadata": {"question": "Another?"}}
    assert (await scene.post("/v1/elections", changed))["inherited"] is False
    path = f"/v1/polls/{scene.open_poll['id']}/ballots"
    assert (await scene.put(f"{path}/a", scene.ballot))["received"] == 1
    closed = (await scene.put(f"{path}/b", {"choice": "pass"}))["election"]
    assert (closed["winner"], closed["text_erased"], closed["metadata"]) == ("pass", True, None)
    assert (await api.get(f"/v1/elections/{closed['id']}")).json()["outcome"]["inherited_from"] == scene.election["id"]
    for panel, rows in scene.rows.items():
        again = await imported(api, rows, panel)
        assert (again["imported"], again["outcomes"]) == (0, 0)
    refused = await api.post(f"/v1/reviews/{scene.review['id']}/answer", json={"answer": "denied", "about": "C1"})
    assert refused.status_code == 410
