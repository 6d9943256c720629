"""Clicking in the game's windows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from jevplayer_fsm.worlds.minecraft.body.baritone import hands
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps, expect
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

OUTSIDE = -999
_LEFT, _RIGHT = 0, 1
_CLICKS_PER_TICK = 8


class Clicker:
    """Clicks in the window that is open now, and fails if the game or the person closes it."""

    def __init__(self, avatar: Avatar) -> None:
        self._avatar = avatar
        self._pack = avatar.pack
        self._window = avatar.pack.window.id

    def open(self, cell: Cell | None) -> Steps:
        """That of the block, or with None the player's own."""
        if self._window:
            self._avatar.controls.do("close")
            yield from expect(lambda: not self._pack.window.id, "another window stays open")
        if cell:
            yield from hands.use(self._avatar, cell, opens=True)
            yield from expect(lambda: self._pack.window.id, "it did not open")
            yield  # its contents come in a packet of their own
        self._window = self._pack.window.id

    def expect(self, condition: Callable[[], object], otherwise: str, ticks: int = 60) -> Steps:
        def is_met() -> object:
            if self._pack.window.id != self._window:
                raise Failed("refused", "the window was closed")
            return condition()

        yield from expect(is_met, otherwise, ticks)

    def _click(self, clicks: Sequence[tuple[int, int]], kind: str = "pick") -> Steps:
        for number, (slot, button) in enumerate(clicks, 1):
            self._avatar.controls.do("click", self._window, slot, button, kind)
            if number % _CLICKS_PER_TICK == 0:
                yield
        yield from self._avatar.settle()

    def shift(self, slot: int) -> Steps:
        yield from self._click([(slot, _LEFT)], "shift")

    def exchange(self, slot: int, other: int) -> Steps:
        yield from self._click([(slot, _LEFT), (other, _LEFT), (slot, _LEFT)])
        yield from self._empty_cursor()

    def deal(self, item: str, slots: Sequence[int]) -> Steps:
        """Put one of the item into each of the slots. A slot may be named many times."""
        if self._pack.count(item) < len(slots):
            raise Failed("not_carried", f"too little {item} carried")
        while slots:
            source = self._pack.find(item)
            count = self._pack.count_at(source)
            targets, slots = slots[:count], slots[count:]
            if len(targets) == count and len(set(targets)) == 1:
                clicks = [(targets[0], _LEFT)]
            else:
                clicks = [(target, _RIGHT) for target in targets]
            rest = [(source, _LEFT)] * (len(targets) < count)
            yield from self._click([(source, _LEFT), *clicks, *rest])
            yield from self._empty_cursor()

    def take(self, slot: int) -> Steps:
        """Move a slot's whole stack into the pack."""
        if item := self._pack.at(slot):
            before = self._pack.count(item.name)
            if self._pack.room_for(item.name, item.count, self._pack.slots) is None:
                raise Failed("no_room", "the inventory is full")
            yield from self.shift(slot)
            yield from self.expect(
                lambda: self._pack.count(item.name) > before, f"the {item.name} did not come out"
            )

    def _empty_cursor(self) -> Steps:
        """An item that is picked up between two clicks takes the slot that the rest was to have."""
        for _ in range(4):
            if not (item := self._pack.window.cursor):
                return
            if (slot := self._pack.room_for(item.name, item.count, self._pack.slots)) is None:
                raise Failed("no_room", "the inventory is full")
            yield from self._click([(slot, _LEFT)])
        raise Failed("refused", "the game does not go along with the clicks")


@contextmanager
def clicking(avatar: Avatar) -> Iterator[Clicker]:
    """Closing a window returns what lies in its grid or hangs on the cursor.

    It would also close the chat in which the person is typing, so it is done only if needed.
    """
    avatar.tread_water()
    is_tidy = False
    try:
        yield Clicker(avatar)
        is_tidy = avatar.pack.window.id == 0
    finally:
        if not is_tidy:
            avatar.controls.do("close")
