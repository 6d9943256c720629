"""Which tool to dig with, and how long it takes."""

from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import Block
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Item

_DIGGERS = ("_pickaxe", "_axe", "_shovel")
_WEB_CUTTERS = ("_sword", "shears")
_NO_DROP, _OTHER_DROP = 100, 50  # in seconds, as all costs here


class Choice(NamedTuple):
    cost: float
    seconds: float
    slot: int | None


def tool_for(avatar: Avatar, block: Block) -> Choice:
    """The quickest that yields the usual drop. Swords are kept for fights and cobwebs."""
    fitting = _WEB_CUTTERS if block.name == "cobweb" else _DIGGERS
    tools = {slot: it for slot, it in avatar.pack.items.items() if it.name.endswith(fitting)}
    choices = [_weigh(avatar, block, tool, slot) for slot, tool in tools.items()]
    return min([_weigh(avatar, block, None, None), *choices], key=lambda choice: choice.cost)


def _weigh(avatar: Avatar, block: Block, tool: Item | None, slot: int | None) -> Choice:
    facts = avatar.data.catalogue.blocks.get(block.name)
    name, enchantments = (tool.name, tool.enchantments) if tool else ("", {})
    yields = not (facts and facts.tools) or name in facts.tools
    speed = block.data.speeds.get(name, 1)
    if speed > 1 and (efficiency := enchantments.get("minecraft:efficiency")):
        speed += efficiency**2 + 1
    seconds = block.data.hardness * (1.5 if yields else 5) / speed
    wear = 0.01 + (tool.uses or 0) / 1e6 if tool else 0  # of equals, the most worn is used up
    changes_drop = (
        "minecraft:silk_touch" in enchantments and facts and block.name not in facts.drops
    )
    loss = _NO_DROP if not yields else _OTHER_DROP if changes_drop else 0
    return Choice(seconds + wear + loss, seconds, slot)
