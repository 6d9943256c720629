"""Reads which option a chat model named, and how likely it found each one."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jevplayer_fsm.protocols.chat import Reply
from jevplayer_fsm.providers.chat.completion import Candidate, Token

LONGEST_ANSWER = 4000
"""Of a longer reply, only this many characters at the end are searched."""

_MARKS = "\"'`*"
_LABEL = r"(?:action|answer|choice|pick)"
# Where a name is an answer, from the surest way down. In mere prose, "wait" is just a word.
_PLACES = (
    rf"{_LABEL}[{_MARKS}]{{0,3}} ?[:=]\s{{0,9}}[{_MARKS} ]{{0,5}}(NAME)",
    rf"^[-#>{_MARKS} ]{{0,9}}(NAME)[{_MARKS}]{{0,3}} ?(?:[.!:(]|- |\r?$)",
    rf"[{_MARKS}](NAME)\.?[{_MARKS}]",
    r"\b(?=[^\W_]+_)(NAME)",
)


class Pick(NamedTuple):
    name: str
    written: str
    """The reply from the name onwards, which locates it among the tokens."""


def find_pick(reply: Reply, names: Sequence[str]) -> Pick | None:
    """None if the reply names no option, or several as its answer."""
    if reply.ending == "refused":
        return None
    text = reply.text.rpartition("</think>")[2].partition("<think>")[0][-LONGEST_ANSWER:]
    longest_first = sorted(names, key=len, reverse=True)
    any_name = "|".join(re.escape(name).replace("_", "[_ -]") for name in longest_first)
    by_spelling = {_plain(name): name for name in names}
    # A reply that was cut off may be half a thought, in which a name is only being weighed.
    for place in _PLACES[:2] if reply.ending == "out_of_tokens" else _PLACES:
        pattern = place.replace("NAME", rf"(?:{any_name})(?!\w)")
        found = list(re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE | re.ASCII))
        if len(named := {by_spelling[_plain(match[1])] for match in found}) == 1:
            return Pick(named.pop(), text[found[0].start(1) : found[0].end(1) + 20].rstrip())
        if found:
            return None
    return None


def probabilities(pick: Pick, tokens: Sequence[Token], names: Sequence[str]) -> dict[str, float]:
    """By option, from the tokens that spell the pick. Empty if they cannot be found.

    Each token passes a share on to the next. An alternative that spells other options hands its
    share to them, in equal parts since the model never went on to choose between them.
    """
    shares: dict[str, float] = {}
    share, rivals = 1.0, [name for name in names if name != pick.name]
    for spelt, token in _spelling(pick, tokens):
        staying, leaving = _split(spelt, token, pick.name, rivals)
        if not (total := staying + sum(leaving.values())):
            return {}
        for name, weight in leaving.items():
            shares[name] = shares.get(name, 0) + share * weight / total
        share *= staying / total
        shares[pick.name] = share
        if not (rivals := [name for name in rivals if _begins(spelt + token.token, name)]):
            break
    return shares


def _spelling(pick: Pick, tokens: Sequence[Token]) -> Iterator[tuple[str, Token]]:
    """The tokens from the pick onwards, each after what has been spelt of the name before it."""
    text = "".join(token.token for token in tokens)
    start = text.rfind(pick.written)  # the last, as some servers list the thinking too
    place = 0
    for token in tokens if start >= 0 else ():
        if place + len(token.token) > start:
            yield text[start:place], token
        place += len(token.token)


def _split(
    spelt: str, token: Token, pick: str, rivals: Sequence[str]
) -> tuple[float, dict[str, float]]:
    """At one token: the probability of going on towards the pick, and of turning to each rival."""
    others = [each for each in token.top_logprobs or () if each.token != token.token]
    staying, leaving = _chance(token), dict.fromkeys(rivals, 0.0)
    unlisted = [name for name in rivals if not _begins(spelt + token.token, name)]
    for other in others:
        spells = [name for name in (pick, *rivals) if _begins(spelt + other.token, name)]
        unlisted = [name for name in unlisted if name not in spells]
        if pick in spells:
            staying += _chance(other)
        else:
            for name in spells:
                leaving[name] += _chance(other) / len(spells)
    # An option missing from the list is at most as likely as anything on it. Taking it for 0 would
    # make a model look certain of a name that only the schema forced on it.
    listed = [_chance(each) for each in (token, *others)]
    for name in unlisted:
        leaving[name] = min(*listed, max(1 - sum(listed), 0) / len(unlisted))
    return staying, leaving


def _begins(text: str, name: str) -> bool:
    """Whether `text` is the start of this name, or the whole of it and then no more of a word."""
    text, name = text.lstrip(f"{_MARKS}: \n"), _plain(name)
    if len(text) > len(name):
        return _plain(text).startswith(name) and not re.match(r"\w", text[len(name)])
    return bool(text) and name.startswith(_plain(text))


def _plain(text: str) -> str:
    return text.lower().replace(" ", "_").replace("-", "_")


def _chance(candidate: Candidate) -> float:
    return 0.0 if candidate.logprob is None else math.exp(min(candidate.logprob, 0))
