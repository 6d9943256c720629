"""Tells the body what the owner wants left alone, and the owner when the bot is in a fix."""

from collections.abc import Callable, Iterable

from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Refusal
from jevplayer_fsm.worlds.minecraft.body.requests import Protect
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts.game import OVERWORLD
from jevplayer_fsm.worlds.minecraft.offers.menu import action_of, words
from jevplayer_fsm.worlds.minecraft.skills.travel import PORTAL_BLOCK

_REMINDER_TICKS = 300 * TICKS_PER_SECOND
_WAITING = "hold"


class Manners:
    def __init__(self, bot: Bot, settings: Settings, announce: Callable[[str], None]) -> None:
        self._bot = bot
        self._settings = settings
        self._announce = announce
        self._briefed_for: str | None = None
        self._remind_at = 0

    def rebrief(self) -> None:
        """For a new body, or after a change of what is protected."""
        self._briefed_for = None

    def update(self) -> None:
        """After each snapshot."""
        bot, senses = self._bot, self._bot.senses
        if senses.dimension != self._briefed_for:
            self._brief()
        for name, *cell in senses.harmed:
            self._announce(f"To stay alive I broke the {words(name)} at {place(cell)}. Sorry.")
        for refusal in senses.refusals:
            self._give_way(refusal)
        if bot.is_shut_in and bot.tick >= self._remind_at:
            self._remind_at = bot.tick + _REMINDER_TICKS
            self._announce(f"I am shut in at {place(bot.feet)}, and will wait. Please let me out.")

    def _give_way(self, refusal: Refusal) -> None:
        """Forget what the server will not let it have, and say why it is leaving."""
        memory, (x, _, z), radius = self._bot.memory, refusal.centre, refusal.radius
        for name, at_x, at_y, at_z in memory.landmarks():
            if max(abs(at_x - x), abs(at_z - z)) <= radius and name not in PORTAL_BLOCK:
                memory.forget(name, (at_x, at_y, at_z))
        leaving = f"so I will work more than {radius} blocks from {place(refusal.centre)}."
        if refusal.is_spawn:
            self._announce(
                f"The server's spawn protection stops me digging and building here, {leaving} "
                "To lift it, set spawn-protection=0 in server.properties."
            )
        else:
            self._announce(f"The server does not let me dig here, {leaving}")

    def _brief(self) -> None:
        bot, settings = self._bot, self._settings
        self._briefed_for = dimension = bot.senses.dimension
        given = settings.protected_boxes if dimension == OVERWORLD else ()
        boxes = [between(box[:3], box[3:]) for box in given] + bot.memory.protected
        own = tuple((name, *cell) for cell, name in bot.memory.own.items())
        bot.send(Protect(dimension, tuple(boxes), settings.banned_blocks, own))

    def allowed(self, options: Iterable[Option]) -> list[Option]:
        """Waiting is always allowed, so that the menu is never empty."""
        least = Need.HEALTH if self._bot.is_shut_in else Need.SPARE
        return [
            each
            for each in options
            if each.name == _WAITING
            or (
                {each.name, action_of(each.name)}.isdisjoint(self._settings.banned_actions)
                and (each.need <= least or each.name == "eat")
            )
        ]


def between(one: Cell, other: Cell) -> tuple[Cell, Cell]:
    (x1, x2), (y1, y2), (z1, z2) = map(sorted, zip(one, other, strict=True))
    return (x1, y1, z1), (x2, y2, z2)


def place(cell: Iterable[object]) -> str:
    return " ".join(map(str, cell))
