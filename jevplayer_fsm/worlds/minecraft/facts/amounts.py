"""Items and amounts as people say them: "24 sticks", "a stack of iron", "torch x16"."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from jevplayer_fsm.errors import InputError, NotAnOrder
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge, Names

STACK = 64
MOST = 16 * STACK

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SUMMANDS = {
    **{word: count for count, word in enumerate(_SMALL.split(), 1)},
    **{word: 10 * count for count, word in enumerate(_TENS.split(), 2)},
    **{"couple": 2, "few": 4, "some": 8},
}
_FACTORS = {
    "a": 1,
    "an": 1,
    "half": 0.5,
    "dozen": 12,
    "hundred": 100,
    "stack": STACK,
    "stacks": STACK,
}
_FILLERS = frozenset(
    {"more", "and", "me", "us", "the", "your", "my", "of", "x", "all", "piece", "pieces"}
)
_NICKNAMES = {
    **{metal: f"{metal}_ingot" for metal in ("iron", "gold", "copper", "netherite")},
    **dict.fromkeys(("table", "workbench", "crafting_bench"), "crafting_table"),
    **{"cobble": "cobblestone", "lapis": "lapis_lazuli", "steak": "cooked_beef"},
    **{"pork": "porkchop", "seed": "wheat_seeds", "pearl": "ender_pearl", "oven": "furnace"},
    **{"eye_of_ender": "ender_eye", "sugarcane": "sugar_cane"},
}
_SPELLINGS = (
    (r"^wood_", "wooden_"),
    (r"^gold_", "golden_"),
    (r"_bar$", "_ingot"),
    (r"_wood$", "_log"),
    (r"^raw_", ""),
    (r"^wood(en)?_planks", "planks"),
    (r"^(.*)_block$", r"\1"),
    (r"^block_of_(.*)", r"\1_block"),
)
_KINDS = ("pickaxe", "axe", "shovel", "sword", "hoe", "wool", "bed", "door", "boat", "fence")


class Amount(NamedTuple):
    items: Names
    """Any of these will do."""
    name: str
    """One that would be read as the same items again."""
    number: int | None
    """`None` if none was given."""


def read_amount(knowledge: Knowledge, words: str, *, hints: bool = True) -> Amount:
    """`words` are in lower case, with no punctuation. Raises `InputError`.

    That is a `NotAnOrder` if they name no item, as in "get out of here".
    """
    number, rest = _split_number(words.split())
    if number is not None and not (1 <= number <= MOST and number == int(number)):
        raise InputError(f"The amount must be a whole number from 1 to {MOST}.")
    if not rest:
        raise InputError("Say which item, as in: get 24 sticks.")
    groups = _groups(knowledge)
    for name in _readings(rest):
        if items := groups.get(name) or knowledge.items & {name}:
            return Amount(items, name.replace("_", " "), int(number) if number else None)
    nearest = hints and get_close_matches("_".join(rest), [*groups, *knowledge.items], 1, 0.7)
    hint = f" Do you mean {nearest[0].replace('_', ' ')}?" if nearest else ""
    raise NotAnOrder(f"I know no such item.{hint}")


def _split_number(words: list[str]) -> tuple[float | None, list[str]]:
    """It reads "twenty four" as a sum, and "two dozen" or "half a stack" as a product."""
    words = re.sub(r"\b([0-9]) ([0-9]{3})\b", r"\1\2", " ".join(words)).split()  # once "1,000"
    number: float | None = None
    is_article = False
    while words and (words[0] in {*_FILLERS, *_SUMMANDS, *_FACTORS} or _is_number(words[0])):
        word, *words = words
        if word in _FACTORS:
            is_article = number is None and _FACTORS[word] == 1
            number = (1 if number is None else number) * _FACTORS[word]
        elif word not in _FILLERS:
            number = (0 if is_article else number or 0) + (_SUMMANDS.get(word) or float(word))
    if number is None and words and _is_number(words[-1]):
        return float(words[-1]), [word for word in words[:-1] if word != "x"]
    return number, words


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", word))


def _readings(words: list[str]) -> Iterator[str]:
    """The names that the words may stand for, the most literal first."""
    words = [word for word in words if word != "minecraft"]
    said = "_".join("pickaxe" if word in ("pick", "picks") else word for word in words)
    forms = [said, said.removesuffix("s"), said.removesuffix("es"), f"{said}s"]
    forms += [re.sub("ies$", "y", said), re.sub("ves$", "f", said), said.replace("s_of_", "_of_")]
    for form in forms:
        yield _NICKNAMES.get(form, form)
    for pattern, replacement in _SPELLINGS:
        yield from (re.sub(pattern, replacement, form) for form in forms)


@lru_cache(maxsize=4)
def _groups(knowledge: Knowledge) -> dict[str, Names]:
    kinds = {
        kind: frozenset(item for item in knowledge.items if item.endswith(f"_{kind}"))
        for kind in _KINDS
    }
    return kinds | {
        **dict.fromkeys(("log", "wood"), knowledge.logs),
        **dict.fromkeys(("iron_ore", "raw_iron"), game.RAW_IRON & knowledge.items),
        "planks": knowledge.planks,
        "food": knowledge.meals,
    }
