"""The replies of the models that stand in for those which the manual names. Every model gives the same reply."""

import json
import re

from bench.harness.model_server import calls_tools


def reply_to(request, says=None):
    """Return a valid reply to one of jurybox's prompts, or to a chat. `says` is the answer to give, if any."""
    system = request.system if isinstance(request.system, str) else ""
    if '"choice", the letter' in system:
        letters = {text: letter for letter, text in request.options.items()}
        answer = {"choice": letters.get(says) or letters[min(letters)]}
    elif '"answer", the final answer' in system:
        answer = {"answer": says or "Yes"}
    elif labels := re.search(r'"label", which is one of (\[.*\])', system):
        answer = {"label": says or json.loads(labels[1])[0 if _matches_reference(request) else -1]}
    elif scale := re.search(r'"grade", a number from (\S+) to (\S+)\.', system):
        answer = {"grade": float(says or scale[2 if _matches_reference(request) else 1])}
    elif '"winner", which is' in system:
        first, second = (_sections(request)[f"Response {letter}"] for letter in "AB")
        answer = {"winner": "tie" if len(first) == len(second) else "A" if len(first) > len(second) else "B"}
    elif '"choice", one of the five actions' in system:
        answer = {"cites": [], "choice": says or "APPROVE"}
    else:
        return _chat_reply(request.body, says)
    return {"reason": "A stand-in's reason."} | answer


def _sections(request):
    """Return each text that a prompt shows as data, by its title."""
    return {title: text for title, _, text in re.findall(r"(?m)^(.+):\n<(data-\w+)>\n((?s:.*?))\n</\2>", request.user)}


def _matches_reference(request):
    """Return whether the item's response contains its reference. An item that lacks either counts as a match."""
    sections = _sections(request)
    reference = sections.get("Reference", "")
    return reference.casefold() in sections.get("Response", reference).casefold()


def _chat_reply(body, says):
    """Call the chat's first tool if no tool has just answered. Otherwise follow the chat's schema, or say a word."""
    if body.get("tools") and body["messages"][-1]["role"] != "tool":
        tool = body["tools"][0]["function"]
        return calls_tools((tool["name"], _instance_of(tool.get("parameters", {}))))
    if reply_format := body.get("response_format"):
        return says or _instance_of(reply_format.get("json_schema", {}).get("schema", {}))
    return says or "Yes"


def _instance_of(schema):
    """Return a plain value that follows a JSON Schema without references: the first of each enum, and so on."""
    if "enum" in schema:
        return schema["enum"][0]
    fields = {name: _instance_of(field) for name, field in schema.get("properties", {}).items()}
    return {"string": "text", "integer": 1, "number": 1, "boolean": True, "array": []}.get(
        str(schema.get("type")), fields
    )
