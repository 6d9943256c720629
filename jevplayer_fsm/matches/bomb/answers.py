"""Reads the model's reply. A mistake is data: a label, for the record and for the next turn."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import json_repair

from jevplayer_fsm.matches.bomb.moves import DO_NOTHING, AllowedMoves, BombMove, Unusable
from jevplayer_fsm.matches.bomb.prompts import REWORD
from jevplayer_fsm.protocols.chat import Reply

MAX_ACTION_CHARS = 20_000
MAX_TAGS = 50

_TAG = re.compile(r"</?(?:think|thought|action)>")
_BLOCK = re.compile(
    r"<(think|thought|action)>(?:(.*?)</\1>|(?P<unclosed>.*?)(?=<(?:thought|action)>|\Z))",
    re.DOTALL,
)
_FENCE = re.compile(r"```\w*")


class ParsedReply(NamedTuple):
    move: BombMove
    labels: Sequence[str] = ()
    thoughts: str | None = None


class _Block(NamedTuple):
    tag: str
    """Empty for text outside any tags. `think` is a reasoning model's own."""
    text: str
    is_closed: bool = True


def read_answer(reply: Reply, rules: AllowedMoves) -> ParsedReply:
    if reply.ending == "refused":
        plea = DO_NOTHING if rules.protocol.is_playing_alone else BombMove("send_message", REWORD)
        return ParsedReply(plea, ["guardrail_violation"])
    if reply.ending == "out_of_tokens":  # half an action, once repaired, could be a wrong one
        return ParsedReply(DO_NOTHING, ["max_output_tokens_exceeded"], reply.reasoning or None)
    if len(_TAG.findall(reply.text)) > MAX_TAGS:
        return ParsedReply(DO_NOTHING, ["malformed_tag_structure", "action_parsing_failed"])

    blocks = _blocks(reply.text)
    thought = [block.text for block in blocks if block.tag in ("think", "thought")]
    thoughts = "\n".join(filter(None, [reply.reasoning.strip(), *thought])) or None
    aloud = rules.settings.thinking_method == "thinking-out-loud"
    labels = _faults_of_form(blocks, has_thoughts=bool(thoughts)) if aloud else []
    try:
        first, *others = _actions(blocks)
        labels += ["multiple_actions_present"] if others else []
        return ParsedReply(rules.move(first), labels, thoughts)
    except Unusable as mistake:
        return ParsedReply(DO_NOTHING, [mistake.label], thoughts)


def _blocks(text: str) -> list[_Block]:
    blocks, read_up_to = [], 0
    for found in _BLOCK.finditer(text):
        blocks.append(_Block("", text[read_up_to : found.start()]))
        inside = found[2] or found["unclosed"] or ""
        blocks.append(_Block(found[1], inside.strip(), found["unclosed"] is None))
        read_up_to = found.end()
    blocks.append(_Block("", text[read_up_to:]))
    return [block for block in blocks if block.tag or _FENCE.sub("", block.text).strip()]


def _actions(blocks: list[_Block]) -> list[object]:
    """One or more JSON values. Where the tags were forgotten, untagged JSON serves."""
    tagged = [block.text for block in blocks if block.tag == "action" and block.text]
    untagged = [block.text for block in blocks if not block.tag and "{" in block.text]
    texts = tagged or [text[text.index("{") :] for text in untagged]
    if not texts:
        raise Unusable("action_not_present")
    if sum(map(len, texts)) > MAX_ACTION_CHARS:
        raise Unusable("action_parsing_failed")
    try:
        values = [json_repair.loads(text) for text in texts]
    except (ValueError, RecursionError):
        raise Unusable("action_parsing_failed") from None
    return [
        each
        for value in values
        for each in (value if value and isinstance(value, list) else [value])
    ]


def _faults_of_form(blocks: list[_Block], *, has_thoughts: bool) -> list[str]:
    tags = [block.tag for block in blocks if block.tag != "think"]
    is_tagged = "action" in tags
    action_at = tags.index("action") if is_tagged else len(tags)
    before, after = tags[:action_at], tags[action_at + 1 :]
    is_broken = any(not b.is_closed or (not b.tag and _TAG.search(b.text)) for b in blocks)
    faults = {
        "reasoning_absent": not has_thoughts,
        "reasoning_split_across_blocks": tags.count("thought") > 1,
        "reasoning_mixed_with_untagged_text": is_tagged and "" in before,
        "action_placed_before_reasoning": "thought" in after and "thought" not in before,
        "content_after_action_complete": "" in after,
        "malformed_tag_structure": is_broken or not is_tagged,
    }
    return [label for label, is_found in faults.items() if is_found]
