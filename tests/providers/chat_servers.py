"""How chat servers turn a request down, and what each reply must mean to us.

`source` says where the shape comes from: `run` is the real server on loopback, `code` its source,
`docs` the vendor's documentation, and `users` replies that users have published.
"""

from typing import NamedTuple


class Case(NamedTuple):
    server: str
    meaning: str
    source: str
    status: int
    words: str
    shape: object

    @property
    def body(self):
        return self.shape(self.words)


def nested(**codes):
    return lambda words: {"error": {"message": words, **codes}}


def openai(code, kind="invalid_request_error"):
    return nested(type=kind, param=None, code=code)


def anthropic(kind="invalid_request_error"):
    return lambda words: {"type": "error", "error": {"type": kind, "message": words}}


def gemini(code=400, status="INVALID_ARGUMENT"):
    return lambda words: [{"error": {"code": code, "message": words, "status": status}}]


def xai(code):
    return lambda words: {"code": code, "error": words}


def bare(words):
    return {"error": words}


def stopped(reason, **choice):
    return lambda _: {"choices": [{"finish_reason": reason, **choice}]}


def relayed(words):
    """OpenRouter passes on the vendor's reply as text."""
    raw = f'{{"type":"error","error":{{"type":"invalid_request_error","message":"{words}"}}}}'
    return {"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}}


def broke_off(words):
    half = {"content": '{"result": {"kind": "send_message", "data": {"message": "Cut the'}
    error = {"code": 502, "message": words}
    return {"choices": [{"message": half, "finish_reason": "error", "error": error}]}


# fmt: off
CASES = [Case(*row) for row in [
    ("OpenAI", "too long", "users", 400, "This model's maximum context length is 128000 tokens",
     openai("context_length_exceeded")),
    ("OpenAI", "too long", "users", 429, "Request too large for gpt-4o in organization org-x on "
     "tokens per min (TPM): Limit 30000, Requested 33926", openai("rate_limit_exceeded", "tokens")),
    ("OpenAI", "flagged", "users", 400, "Invalid prompt", openai("invalid_prompt")),
    ("OpenAI", "no access", "users", 403, "Project `proj_x` does not have access to model `gpt-4o`",
     openai("model_not_found")),
    ("OpenAI", "no access", "users", 404, "The model `gpt-9` does not exist or you do not have "
     "access to it", openai("model_not_found")),
    ("OpenAI", "bad key", "users", 401, "Incorrect API key provided", openai("invalid_api_key")),
    ("OpenAI", "no credit", "users", 429, "You exceeded your current quota, please check your plan "
     "and billing details", openai("insufficient_quota", "insufficient_quota")),

    ("Anthropic", "too long", "users", 400, "prompt is too long: 202128 tokens > 200000 maximum",
     anthropic()),
    ("Anthropic", "too long", "users", 400, "input length and `max_tokens` exceed context limit: "
     "190000 + 20000 > 200000", anthropic()),
    ("Anthropic", "too long", "docs", 413, "Too large", anthropic("request_too_large")),
    ("Anthropic", "flagged", "users", 400, "Output blocked by content filtering policy",
     anthropic()),
    ("Anthropic", "no access", "docs", 403, "Not permitted", anthropic("permission_error")),
    ("Anthropic", "bad key", "docs", 401, "invalid x-api-key", anthropic("authentication_error")),
    ("Anthropic", "no credit", "users", 400, "Your credit balance is too low to access the "
     "Anthropic API", anthropic()),
    ("Anthropic", "outage", "docs", 529, "Overloaded", anthropic("overloaded_error")),

    ("Gemini", "too long", "users", 400, "The input token count (34000) exceeds the maximum number "
     "of tokens allowed (32768)", gemini()),
    ("Gemini", "flagged", "users", 200, "", stopped("content_filter: PROHIBITED_CONTENT")),
    ("Gemini", "no access", "users", 403, "No permission", gemini(403, "PERMISSION_DENIED")),
    ("Gemini", "bad key", "users", 400, "API key not valid. Please pass a valid API key", gemini()),
    ("Gemini", "no credit", "users", 429, "Your prepayment credits are depleted",
     gemini(429, "RESOURCE_EXHAUSTED")),
    ("Gemini", "outage", "users", 429, "You exceeded your current quota, please check your plan "
     "and billing details", gemini(429, "RESOURCE_EXHAUSTED")),

    ("xAI", "too long", "users", 400, "This model's maximum prompt length is 131072 but the "
     "request contains 136973 tokens", xai("invalid-argument")),
    ("xAI", "flagged", "users", 403, "Content violates usage guidelines", xai("permission-denied")),
    ("xAI", "no access", "users", 404, "The model grok-x does not exist or your team does not have "
     "access to it", xai("not-found")),
    ("xAI", "bad key", "users", 400, "Incorrect API key provided", xai("invalid-argument")),
    ("xAI", "no credit", "users", 403, "Your newly created team doesn't have any credits or "
     "licenses yet", xai("permission-denied")),

    ("OpenRouter", "too long", "users", 400, "prompt is too long: 202128 tokens > 200000 maximum",
     relayed),
    ("OpenRouter", "flagged", "docs", 403, "Your chosen model requires moderation and your input "
     "was flagged", nested(code=403, metadata={"reasons": ["violence"], "flagged_input": "bomb"})),
    ("OpenRouter", "flagged", "docs", 403, "Forbidden",
     nested(code=403, metadata={"reasons": ["violence"], "flagged_input": "bomb"})),
    ("OpenRouter", "bad key", "docs", 401, "Invalid credentials", nested(code=401)),
    ("OpenRouter", "no credit", "docs", 402, "Add more credits", nested(code=402)),
    ("OpenRouter", "no credit", "docs", 200, "Add more credits", nested(code=402)),
    ("OpenRouter", "outage", "docs", 200, "Your chosen model is down", nested(code=502)),
    ("OpenRouter", "outage", "docs", 200, "Provider disconnected", broke_off),
    ("OpenRouter", "outage", "docs", 200, "", stopped("error", message={"content": '{"act'})),

    ("vLLM", "too long", "users", 400, "The decoder prompt (length 8825) is longer than the "
     "maximum model length of 8192", nested(type="BadRequestError", code=400)),
    ("vLLM", "bad key", "code", 401, "Unauthorized", bare),
    ("vLLM", "too many images", "users", 400, "At most 1 image(s) may be provided in one prompt",
     nested(type="BadRequestError", code=400)),

    ("llama.cpp", "too long", "run", 400, "request (8922 tokens) exceeds the available context "
     "size (2048 tokens), try increasing it", nested(code=400, type="exceed_context_size_error")),
    ("llama.cpp", "bad key", "run", 401, "Invalid API Key",
     nested(code=401, type="authentication_error")),
    ("llama.cpp", "outage", "run", 500, "image input is not supported",
     nested(code=500, type="server_error")),

    ("Ollama", "too long", "code", 400, "the prompt is longer than the context length currently "
     "available to the model", openai(None)),
    ("Ollama", "no access", "code", 404, "model 'llama9' not found",
     openai(None, "not_found_error")),
    ("Ollama", "bad key", "code", 401, "unauthorized", bare),
    ("Ollama", "too many images", "code", 500, "this model only supports one image while more than "
     "one image requested", openai(None, "api_error")),
]]
# fmt: on
