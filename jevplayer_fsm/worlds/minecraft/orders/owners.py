"""The players whom the bot obeys, and where each of them is."""

from collections.abc import Iterable

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.skills.errands import Person
from jevplayer_fsm.worlds.minecraft.terrain import cell_of


class Owners:
    def __init__(self, bot: Bot, names: Iterable[str], playing_as: str | None = None) -> None:
        """`playing_as` names the person whose own player the bot moves, if it does."""
        self._bot = bot
        self._playing_as = playing_as
        self._people = {name.lower(): Person(name) for name in names}
        self._people.pop((playing_as or "").lower(), None)

    def update(self) -> None:
        """After each snapshot."""
        senses = self._bot.senses
        for name, person in self._people.items():
            person.entity = next((it for it in senses.players if it.name.lower() == name), None)
            if person.entity:
                x, y, z = person.entity.position
                person.last_seen = senses.dimension, cell_of((x, y + 0.2, z))

    def named(self, name: str) -> Person | None:
        return self._people.get(name.lower())

    def to_answer(self, by: str) -> str | None:
        """The player who is told how an order went, if it came from one."""
        return person.name if (person := self.named(by)) else by if by == self._playing_as else None

    def behind(self, by: str) -> Person:
        """Whoever gave an order. From outside the game, that is the nearest owner."""
        if self._playing_as and (by == self._playing_as or not self._people):
            raise InputError(
                "I am playing as you, so I am where you are and carry what you carry. "
                "Try go to X Y Z, or get N ITEM."
            )
        if not self._people:
            raise InputError(
                "I do not know who you are. Put your name under owners in the settings."
            )
        return self.named(by) or min(self._people.values(), key=_remoteness)

    def can_find(self, by: str) -> bool:
        return bool(self._people and by != self._playing_as and self.behind(by).place(self._bot))

    def in_sight(self, by: str) -> Person:
        """The same, if the bot knows where they are now."""
        if not (person := self.behind(by)).entity:
            raise InputError("I cannot see you from here. Tell me where to go: go to X Y Z.")
        return person


def _remoteness(person: Person) -> tuple[bool, bool, float]:
    return not person.entity, not person.last_seen, person.entity.distance if person.entity else 0
