"""A scriptable OpenAI-compatible chat endpoint on loopback.

    with ModelServer() as server:
        server.script("judge", Response(status=503), {"choice": "A"})  # in turn; the last one repeats
        server.script("oracle", picks("Paris"))                        # or a function of the request
        path = write_ensembles(tmp_path, panel=[server.member("judge"), server.member("oracle", weight=2)])

A step is the assistant's text, a dict (sent as JSON text), a whole `Response`, or a function that returns one of these.
"""

import json
import re
import sys
import threading
import time
import uuid
from copy import deepcopy
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import yaml


@dataclass
class Request:
    """A chat request that the stand-in received."""

    body: dict
    headers: dict
    arrived: float = field(default_factory=time.monotonic)

    @property
    def model(self):
        return self.body["model"]

    @property
    def system(self):
        """Return the text of the first message, which is the system prompt."""
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        """Return the text of the last message."""
        return self.body["messages"][-1]["content"]

    @property
    def options(self):
        """Return the text of each option in the last message, by its letter."""
        return dict(re.findall(r"^([A-Z]+)\. (.*)$", self.user, re.MULTILINE))


@dataclass
class Response:
    """A reply to send. `body` is JSON, or bytes to send as they are. A `status` of None drops the connection."""

    body: object = field(default_factory=dict)
    status: int | None = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


def completion(content, *, finish_reason="stop", delay=0, message=None, **usage):
    """Return a well-formed chat completion, of 100 tokens in and 20 out unless `usage` says otherwise."""
    text = json.dumps(content) if isinstance(content, dict) else content
    said = {"role": "assistant", "content": text} | (message or {})
    choice = {"index": 0, "message": said, "finish_reason": finish_reason}
    heading = {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": "chat.completion", "created": int(time.time())}
    usage = {"prompt_tokens": 100, "completion_tokens": 20} | usage
    return Response(heading | {"choices": [choice], "usage": usage}, delay=delay)


def calls_tools(*calls, content=None):
    """Return a completion that calls tools. Each call is a name and its arguments, as a dict or as the model's text."""
    written = [
        {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
        for name, arguments in calls
    ]
    tool_calls = [{"id": f"call_{uuid.uuid4().hex}", "type": "function", "function": call} for call in written]
    return completion(content, finish_reason="tool_calls", message={"tool_calls": tool_calls})


def gemini_error(status, message, retry_delay=None):
    """Return an error as Gemini's compatible endpoint gives it: in an array, with any delay in it and no header."""
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": retry_delay}] if retry_delay else []
    return Response([{"error": {"code": status, "message": message, "details": details}}], status)


def like_azure(step):
    """Wrap a step so that, like Azure, it refuses a strict schema that bounds a string, a number or an array."""

    def strict(request):
        if bound := re.search(r'"(m(?:in|ax)(?:Length|imum|Items))"', json.dumps(request.body.get("response_format"))):
            return Response({"error": {"message": f"Invalid schema: '{bound[1]}' is not permitted."}}, 400)
        return step

    return strict


def like_anthropic(step):
    """Wrap a step so that, like Anthropic's newer models, it refuses a temperature or a schema that is not strict."""

    def answer(request):
        if not request.body.get("response_format", {}).get("json_schema", {"strict": True}).get("strict"):
            message = "response_format.json_schema.strict: Input should be True"
        elif "temperature" in request.body:
            message = "`temperature` is deprecated for this model."
        else:
            return step
        return Response({"error": {"code": "invalid_request_error", "message": message, "param": None}}, 400)

    return answer


def like_vllm(step, context):
    """Wrap a step so that, like vLLM, it refuses a token limit too large for its context, and names the parameter."""

    def answer(request):
        if (asked := request.body.get("max_tokens") or request.body["max_completion_tokens"]) < context:
            return step
        message = (
            f"'max_tokens' or 'max_completion_tokens' is too large: {asked}. "
            f"This model's maximum context length is {context} tokens."
        )
        return Response({"error": {"message": message, "type": "BadRequestError", "param": None, "code": 400}}, 400)

    return answer


def like_gemini(step):
    """Wrap a step so that, like Gemini 3, it signs its first tool call, and wants a signature on every turn of calls.

    It takes its own signatures, and the stand-in that Google documents for calls that another model wrote.
    """
    signatures = {"skip_thought_signature_validator"}

    def answer(request):
        for calls in filter(None, (message.get("tool_calls") for message in request.body["messages"])):
            signature = calls[0].get("extra_content", {}).get("google", {}).get("thought_signature")
            if signature is None:
                return gemini_error(400, "Function call is missing a thought_signature in functionCall parts.")
            if signature not in signatures:
                return gemini_error(400, "Corrupted thought signature.")
        if unknown := request.body.keys() & {"store", "metadata", "prompt_cache_key"}:
            return gemini_error(400, f'Invalid JSON payload received. Unknown name "{min(unknown)}".')
        response, message = _response_and_message(step, request)
        for call in message.get("tool_calls", [])[:1]:
            signatures.add(signature := uuid.uuid4().hex)
            call["extra_content"] = {"google": {"thought_signature": signature}}
        return response

    return answer


def like_deepseek(step):
    """Wrap a step so that, like DeepSeek when it thinks, it gives `reasoning_content` and wants that back with calls.

    It also refuses the role `developer`, a JSON Schema for the reply, and a `tool_choice` that forces a call.
    """

    def answer(request):
        body = request.body
        if any(each.get("tool_calls") and not each.get("reasoning_content") for each in body["messages"]):
            complaint = "The `reasoning_content` in the thinking mode must be passed back to the API."
        elif any(each["role"] == "developer" for each in body["messages"]):
            complaint = "messages[0].role: unknown variant `developer`"
        elif body.get("response_format", {}).get("type") == "json_schema":
            complaint = "This response_format type is unavailable now"
        elif body.get("tool_choice", "auto") not in ("auto", "none"):
            complaint = "Thinking mode does not support this tool_choice"
        else:
            response, message = _response_and_message(step, request)
            message["reasoning_content"] = f"Thinking about {len(body['messages'])} messages."
            return response
        return Response({"error": {"message": complaint, "code": "invalid_request_error"}}, 400)

    return answer


def like_mistral(step):
    """Wrap a step so that, like Mistral, it gives and demands ids of nine letters and digits.

    It also refuses any field that it does not know, and a user's message straight after a tool's.
    """
    parameters = {"model", "messages", "temperature", "top_p", "max_tokens", "stop", "random_seed", "response_format"}
    parameters |= {"tools", "tool_choice", "parallel_tool_calls", "presence_penalty", "frequency_penalty", "n"}
    fields = {"role", "content", "name", "tool_calls", "tool_call_id", "prefix", "id", "type", "function"}

    def answer(request):
        messages = request.body["messages"]
        calls = [call for message in messages for call in message.get("tool_calls", ())]
        ids, roles = [call["id"] for call in calls], [message["role"] for message in messages]
        if unknown := (request.body.keys() - parameters) | (set().union(*messages, *calls) - fields):
            fault = {"type": "extra_forbidden", "msg": "Extra inputs are not permitted"}
            detail = [fault | {"loc": ["body", name]} for name in sorted(unknown)]
            return Response({"object": "error", "message": {"detail": detail}}, 422)
        if wrong := [each for each in ids if not re.fullmatch("[a-zA-Z0-9]{9}", each)]:
            complaint = f"Tool call id was {wrong[0]} but must be a-z, A-Z, 0-9, with a length of 9."
        elif sorted(ids) != sorted(each["tool_call_id"] for each in messages if each["role"] == "tool"):
            complaint = "Not the same number of function calls and responses"
        elif ("tool", "user") in pairwise(roles):
            complaint = "Unexpected role 'user' after role 'tool'"
        elif "developer" in roles:
            complaint = "Input tag 'developer' found using 'role' does not match any of the expected tags"
        else:
            response, message = _response_and_message(step, request)
            for call in message.get("tool_calls", ()):
                call["id"] = uuid.uuid4().hex[:9]
            return response
        return Response({"object": "error", "message": complaint}, 400)

    return answer


def _response_to(step, request):
    """Return the `Response` that a step gives to a request."""
    step = step(request) if callable(step) else step
    return step if isinstance(step, Response) else completion(step)


def _response_and_message(step, request):
    """Return a copy of the completion that a step gives to a request, and the message in that copy, to be changed."""
    response = deepcopy(_response_to(step, request))
    return response, response.body["choices"][0]["message"]


def picks(text, *, delay=0):
    """Return a step that chooses the option with this text, wherever it is shown."""

    def step(request):
        letter = next(letter for letter, option in request.options.items() if option == text)
        return completion({"choice": letter}, delay=delay)

    return step


def prefers(*texts):
    """Return a step that judges a pair by this order of responses, best first, wherever they are shown."""

    def step(request):
        shown = [text for text in texts if text in request.user]
        return {"winner": "A" if min(shown, key=request.user.index) == shown[0] else "B"}

    return step


def write_ensembles(folder, chat=None, **members_by_ensemble):
    """Write ensembles.yaml in the folder, with one ensemble for each keyword, and return its path."""
    path = folder / "ensembles.yaml"
    sections = {
        name: {"members": members} | ({"chat": chat} if chat else {}) for name, members in members_by_ensemble.items()
    }
    path.write_text(yaml.safe_dump({"ensembles": sections}))
    return path


class ModelServer:
    """A stand-in for a model provider. `requests` holds all that arrived; `most_in_flight`, the most served at once."""

    def __init__(self, ssl_context=None):
        self.requests = []
        self.most_in_flight = 0
        self._in_flight = 0
        self._scripts = {}
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.respond = self._respond
        if ssl_context:
            self._http.socket = ssl_context.wrap_socket(self._http.socket, server_side=True)
        self.base_url = f"{'https' if ssl_context else 'http'}://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def script(self, model, *steps):
        """Set a model's replies in turn. The model "*" stands for any with no script, which otherwise gets a 404."""
        self._scripts[model] = list(steps)

    def member(self, name, *steps, **fields):
        """Return an ensemble member whose model has the same name and is served here. Any `steps` become its script."""
        if steps:
            self.script(name, *steps)
        return {"name": name, "base_url": self.base_url, "model_id": name} | fields

    def requests_to(self, model):
        return [request for request in self.requests if request.model == model]

    def _respond(self, request):
        """Record the request, and return the response from the next step of its model's script."""
        with self._lock:
            self.requests.append(request)
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
            steps = self._scripts.get(request.model) or self._scripts.get("*") or [Response(status=404)]
            step = steps.pop(0) if len(steps) > 1 else steps[0]
        try:
            response = _response_to(step, request)
            time.sleep(response.delay)
            if isinstance(response.body, dict) and "choices" in response.body:
                return replace(response, body={"model": request.model} | response.body)
            return response
        finally:
            with self._lock:
                self._in_flight -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # the client timed out, or was killed
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Providers keep connections open.
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            self.send_error(404)
            return
        response = self.server.respond(Request(body, {name.lower(): value for name, value in self.headers.items()}))
        if response.status is None:
            self.close_connection = True
            return
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
