"""What the owner or an Expert has lately told the survival bot, and what comes of it."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.player.status import AdviceStatus
from jevplayer_fsm.protocols.world import Option
from jevplayer_fsm.providers.heuristic import advised, best_rated, has_pressing_need, option_name
from jevplayer_fsm.text import printable

KEPT = 5
MAX_CHARS = 400
LASTS_SECONDS = 120
NEVER_MIND = "never mind"
"""The message that takes back all the advice before it."""

Reading = Literal["all", "names", "nothing"]
"""What whoever decides can make of advice."""

_FATES = {
    "waiting": "waits for the next decision",
    "read": "the model reads it with each decision",
    "followed": "being followed",
    "outranked": "a pressing need comes first",
    "replaced": "newer advice comes first",
    "not_on_offer": "not on offer now",
    "unreadable": "unreadable without a model, as it is no option's name",
    "ignored": "this provider reads no advice",
}


class _Piece(NamedTuple):
    text: str
    until: float
    is_cut: bool


class Audience(NamedTuple):
    """Whom the advice reaches, as things stood at the last decision."""

    reading: Reading
    menu: Sequence[Option]
    told: Sequence[str]
    """The advice that went into that decision."""
    actions: Collection[str]
    """All that are known, on the menu or not."""


class Advice:
    """Advice outlasts one decision, but stale or long advice would crowd out the game."""

    def __init__(self, clock: GameClock) -> None:
        self._clock = clock
        self._heard: list[_Piece] = []

    def hear(self, texts: Iterable[str]) -> None:
        self._heard = self._with(texts)

    def current(self) -> list[str]:
        return [piece.text for piece in self._heard if piece.until > self._clock.now()]

    def fates(self, unheard: Iterable[str], audience: Audience) -> list[AdviceStatus]:
        """The newest first. `unheard` is still in the inbox."""
        pieces = self._with(unheard)
        texts, statuses = [piece.text for piece in pieces], []
        for text, until, is_cut in reversed(pieces):
            fate = _fate(text, texts, audience)
            note = _FATES[fate] + f" (cut to {MAX_CHARS} characters)" * is_cut
            statuses.append(AdviceStatus(text, fate, note, round(until - self._clock.now())))
        return statuses

    def _with(self, texts: Iterable[str]) -> list[_Piece]:
        """Advice that is given again starts its time again, and takes up no second place."""
        now = self._clock.now()
        pieces = [piece for piece in self._heard if piece.until > now]
        for text in texts:
            line = printable(text, MAX_CHARS)
            if option_name(line) == option_name(NEVER_MIND):
                pieces = []
            else:
                others = [piece for piece in pieces if piece.text != line]
                pieces = [*others, _Piece(line, now + LASTS_SECONDS, len(text) > MAX_CHARS)][-KEPT:]
        return pieces


def _fate(text: str, texts: Sequence[str], audience: Audience) -> str:
    if audience.reading == "nothing":
        return "ignored"
    if audience.reading == "all":
        return "read" if text in audience.told else "waiting"
    menu = audience.menu
    if not (named := advised(menu, [text])):
        return "not_on_offer" if option_name(text) in audience.actions else "unreadable"
    if advised(menu, texts) is not named:
        return "replaced"
    if has_pressing_need(menu) and best_rated(menu) is not named:
        return "outranked"
    return "followed" if advised(menu, audience.told) is named else "waiting"
