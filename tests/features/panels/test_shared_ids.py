"""Twelve systems' answers to the same 301 ids, from the file as it is to each system's pass rate and a decision."""

import json
from collections import defaultdict

import pytest

import jurybox

pytestmark = pytest.mark.slow


def test_a_server_and_the_library_give_the_same_figures(shared_data, start_server, postgres_url):
    file = shared_data / "texts/nq301.jsonl"
    golds = defaultdict(list)
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        golds[row["system"]] += [row["gold"] == "pass"] if row.get("gold") else []
    ballots = [{"voter": voter, "choice": "pass"} for voter in ("gpt-4", "bem", "text-davinci-003")]
    request = {"rule": "jury", "options": {"max_error": 0.15}, "profile": {"ballots": ballots}}

    client, panel = jurybox.Client(start_server(database_url=postgres_url).url), jurybox.Panel.read(file)
    assert client.import_history("nq", file.read_bytes())["imported"] == 3524
    estimate = client.get_estimate("nq", label="pass", versus="DPR")
    assert estimate == panel.estimate(label="pass", versus="DPR")
    rates = {each["system"]: each["estimate"] for each in estimate["systems"]}
    assert rates == pytest.approx({system: sum(passes) / len(passes) for system, passes in golds.items()}, abs=0.01)

    client.create_calibration("nq")
    served, local = client.create_election(panel="nq", **request), jurybox.tally(request, jury=panel.fit())
    assert (served["status"], served["winner"], served["confidence"]) == ("decided", "pass", local["confidence"])
    assert (local["status"], local["details"]["threshold"]) == ("decided", served["details"]["threshold"])
