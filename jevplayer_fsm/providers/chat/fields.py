"""The optional fields of a request for a choice, and which to give up when a server objects."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from jevplayer_fsm.providers.complaints import Complaint

MOST_ALTERNATIVES = 20
"""OpenAI's limit for `top_logprobs`, and vLLM's and Ollama's."""
FEW_ALTERNATIVES = 5
"""For the servers with a lower limit."""


class Fields(Struct, frozen=True):
    alternatives: int = MOST_ALTERNATIVES
    """For each token. 0 asks for no log-probabilities."""
    schema: bool = True
    greedy: bool = True

    def body(self, names: Sequence[str]) -> dict[str, object]:
        body: dict[str, object] = {}
        if self.alternatives:
            body |= {"logprobs": True, "top_logprobs": self.alternatives}
        if self.schema:
            body["response_format"] = _one_of(names)
        if self.greedy:
            body["temperature"] = 0
        return body


def plainer(fields: Fields, complaint: Complaint) -> list[Fields]:
    """What to try after this complaint, best first. Empty if the fields are not at fault."""
    named = []
    if complaint.mentions(r"top_?logprobs|logprobs of \d+") and fields.alternatives:
        named.append(replace(fields, alternatives=FEW_ALTERNATIVES))
    if complaint.mentions(r"log.?prob"):
        named.append(replace(fields, alternatives=0))
    if complaint.mentions(r"response.?format|schema|structured output|grammar|json mode"):
        named.append(replace(fields, schema=False))
    if complaint.mentions("temperature"):
        named.append(replace(fields, greedy=False))
    if named or complaint.status not in (400, 422):
        return named
    # The server does not say what it dislikes, and a refusal costs nothing.
    return [Fields(schema=False), Fields(alternatives=0), Fields(0, schema=False, greedy=False)]


def _one_of(names: Sequence[str]) -> dict[str, object]:
    schema = {
        "type": "object",
        # Sorted, since a server compiles each schema that it has not seen, and menus are shuffled.
        "properties": {"action": {"type": "string", "enum": sorted(names)}},
        "required": ["action"],
        "additionalProperties": False,
    }
    return {
        "type": "json_schema",
        "json_schema": {"name": "pick", "strict": True, "schema": schema},
    }
