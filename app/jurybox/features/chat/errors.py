"""Builds errors in the shape that OpenAI's SDKs read."""

from jurybox.features.chat.schemas import OpenAIError

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_CODES = {401: "invalid_api_key", 404: "model_not_found", 413: "request_too_large", 429: "rate_limit_exceeded"}


def error_body(status: int, message: str, *, param: str | None = None, code: str | None = None) -> OpenAIError:
    kind = _TYPES.get(status, "server_error" if status >= 500 else "invalid_request_error")
    return {"error": {"message": message, "type": kind, "param": param, "code": code or _CODES.get(status)}}
