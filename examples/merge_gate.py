"""A merge gate: three checks vote on a change, and only a majority of all three lets it through.

    git diff main | python examples/merge_gate.py

The checks are plain functions, so that it runs with no model. Put your agents in their place.
If a person has recorded an outcome for the same diff, that outcome overrules the checks on every later run.
"""

import asyncio
import hashlib
import re
import sys
from collections.abc import Awaitable, Callable

import jurybox

Check = Callable[[str], Awaitable[jurybox.Ballot]]


def objects_to(pattern: str, reason: str) -> Check:
    async def check(diff: str) -> jurybox.Ballot:
        if re.search(rf"^\+.*(?:{pattern})", diff, re.MULTILINE):
            return {"choice": "reject", "reason": reason}
        return {"choice": "approve"}

    return check


CHECKS = {
    "security": objects_to(r"\beval\(|shell=True", "It runs text as code."),
    "speed": objects_to(r"\bsleep\(", "It waits on the clock."),
    "style": objects_to(r"\bprint\(", "It prints rather than logs."),
}


async def hear(voter: str, check: Check, diff: str) -> jurybox.Ballot:
    """A check that breaks or hangs is a failed seat. It stays in the denominator, so an outage approves nothing."""
    try:
        ballot = await asyncio.wait_for(check(diff), timeout=60)
    except Exception as error:
        ballot = {"failed": type(error).__name__}
    return {"voter": voter, **ballot}


async def may_merge(diff: str) -> bool:
    ballots = await asyncio.gather(*(hear(voter, check, diff) for voter, check in CHECKS.items()))
    item = hashlib.sha256(diff.encode()).hexdigest()
    async with jurybox.AsyncClient() as client:
        election = await client.create_election(
            rule="majority",
            panel="merge-gate",
            item=item,
            profile={"candidates": ["approve", "reject"], "ballots": ballots},
        )
        answered = await client.list_elections(panel="merge-gate", item=item, has_outcome=True)
        annotations = await client.list_annotations(election["id"])
    for ballot in ballots:
        print(f"{ballot['voter']}: {ballot.get('choice', 'failed')}. {ballot.get('reason') or ''}".strip())
    print(f"Verdict: {election['winner'] or election['note']} (election {election['id']})")
    if annotations["conflict"]:
        print("People disagree about this change, so it cannot merge yet.")
        return False
    if answers := {each["outcome"]["truth"] for each in answered["items"] if each["outcome"]}:
        print(f"A person has answered {' and '.join(sorted(answers))}, which overrules the verdict.")
        return answers == {"approve"}
    return election["winner"] == "approve"


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(may_merge(sys.stdin.read())) else 1)
