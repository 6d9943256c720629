"""What the player carries, as the open window shows it."""

from collections.abc import Iterable, Mapping

from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Item, Window
from jevplayer_fsm.worlds.minecraft.body.messages import Carried, Stack

WORN_SLOTS = {"helmet": 5, "chestplate": 6, "leggings": 7, "boots": 8, "shield": 45}


class Pack:
    def __init__(self, stack_sizes: Mapping[str, int]) -> None:
        self._stack_sizes = stack_sizes
        self._worn: tuple[str, ...] = ()
        self.show(Window(0, (None,) * 46, None))

    def show(self, window: Window) -> None:
        self.window = window
        end = len(window.slots) - (window.id == 0)  # the inventory ends with the other hand
        self.slots = range(max(end - 36, 0), end)
        """Those that are the player's own, with the hotbar last."""
        self.hotbar = self.slots[-9:]
        self.items = {slot: item for slot in self.slots if (item := window.slots[slot])}
        if window.id == 0:
            worn = ((part, it.name) for part, at in WORN_SLOTS.items() if (it := self.at(at)))
            # The person may have left anything in the off hand.
            self._worn = tuple(name for part, name in worn if part != "shield" or name == part)
        stacks = tuple(Stack(item.name, item.count, item.uses) for item in self.items.values())
        self.carried = Carried(stacks, self._worn, len(self.slots) - len(stacks))

    def at(self, slot: int) -> Item | None:
        return self.window.slots[slot] if slot < len(self.window.slots) else None

    def count_at(self, slot: int) -> int:
        return item.count if (item := self.at(slot)) else 0

    def stacks(self, name: str) -> list[tuple[int, Item]]:
        """With their slots: the smallest first, and of tools the most worn, to be used up first."""
        stacks = [(slot, item) for slot, item in self.items.items() if item.name == name]
        return sorted(stacks, key=lambda stack: (stack[1].count, stack[1].uses or 0, -stack[0]))

    def count(self, name: str) -> int:
        return sum(item.count for item in self.items.values() if item.name == name)

    def find(self, name: str) -> int:
        if not (stacks := self.stacks(name)):
            raise Failed("not_carried", f"no {name} carried")
        return stacks[0][0]

    def room_for(self, name: str, count: int, slots: Iterable[int]) -> int | None:
        """A slot that takes them all, by choice one that holds some already."""
        most, held = self._stack_sizes.get(name, 1) - count, {at: self.at(at) for at in slots}
        joined = (at for at, it in held.items() if it and it.name == name and it.count <= most)
        return next(joined, next((at for at, item in held.items() if not item), None))
