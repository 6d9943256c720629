"""The orders among which a model chooses, for an owner's text that is none of them."""

import re
from contextlib import suppress

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.wording import plain
from jevplayer_fsm.worlds.minecraft.facts.amounts import MOST, read_amount
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge

_ERRANDS = {
    "come": "walk over to the owner",
    "follow": "stay with the owner wherever they go",
    "go home": "walk back to its home",
    "set home": "make this place its home",
    "store": "put what it carries into the chest at home",
    "protect": "never dig, build or hunt around this place",
}
_STAPLES = {
    "torch": (16, "light"),
    "food": (8, "something to eat"),
    "log": (16, "wood"),
    "cobblestone": (32, "stone, or blocks to build with"),
    "coal": (8, "fuel"),
    "iron ingot": (8, "iron"),
    "stone pickaxe": (1, "a tool to mine with"),
    "stone sword": (1, "a weapon"),
    "bed": (1, "somewhere to sleep"),
}
_MOST_NAMED = 5
_LONGEST_NAME = 3


def meanings(knowledge: Knowledge, text: str, *, can_bring: bool) -> dict[str, str]:
    """The staples, and any item that the text names, in the amount that it names."""
    said = plain(text).split()
    numbers = [int(word) for word in said if re.fullmatch("[0-9]{1,4}", word)]
    asked = next((number for number in numbers if 1 <= number <= MOST), None)
    named = {name: (_STAPLES.get(name, (1,))[0], name) for name in _items_in(knowledge, said)}
    verb, gist = ("give", "bring the owner") if can_bring else ("get", "gather or make")
    things = {
        f"{verb} {asked or usual} {name}": f"{gist} {use}"
        for name, (usual, use) in (named | _STAPLES).items()
    }
    return things | _ERRANDS


def _items_in(knowledge: Knowledge, said: list[str]) -> list[str]:
    """The longest names first, so that "iron sword" is not lost among "iron" and "sword"."""
    names = []
    for length in range(_LONGEST_NAME, 0, -1):
        for start in range(len(said) - length + 1):
            with suppress(InputError):
                amount = read_amount(knowledge, " ".join(said[start : start + length]), hints=False)
                names += [amount.name] * (knowledge.seconds(amount.items) < float("inf"))
    return list(dict.fromkeys(names))[:_MOST_NAMED]
