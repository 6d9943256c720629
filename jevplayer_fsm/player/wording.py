"""Orders as people type them, and those that are the same in every game."""

import re
import unicodedata

from jevplayer_fsm.errors import InputError

MAX_CHARS = 256  # as long as a line of Minecraft's chat

_WORD = re.compile(r"-?[0-9]+(?:\.[0-9]+)?|[^\W\d_]+|~")
_COURTESY = re.compile(
    r"^((hey|hi|no|ok|okay|now|just|please|pls|plz|bot|jev|jevplayer|(can|could|would|will) you) )+"
    r"|( (please|pls|plz|right now|now|for me|thanks|thank you|thx))+$"
)
_WORDS = {
    "kill": "kill",
    "resume": "resume",
    "status": "status|report|where are you|what are you doing",
    "help": "help|orders|commands",
    "stop": "stop( stop)*( (it|that|there|here|(?!protecting)[a-z]+ing( [a-z]+)*))?"
    "|halt|freeze|hold still|dont move|(wait|stay)( here| there| put)?|cancel",
    "play": "play( on)?|go play|go on|carry on|continue|keep playing",
}


def plain(text: str) -> str:
    """In lower case, with no punctuation or courtesy. Numbers keep their sign and their point."""
    if len(text) > MAX_CHARS:
        raise InputError(f"The order has {len(text)} characters; the limit is {MAX_CHARS}.")
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub("[\u2010-\u2015\u2212]", "-", text).replace("'", "").replace("\u2019", "")
    return _COURTESY.sub("", " ".join(_WORD.findall(text)))


def common_order(words: str) -> str | None:
    """The name of the order, if it is one that every game takes."""
    return next((name for name, pattern in _WORDS.items() if re.fullmatch(pattern, words)), None)
