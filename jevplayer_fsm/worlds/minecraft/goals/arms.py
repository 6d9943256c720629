"""What the bot makes for a fight, if the pack happens to hold the makings."""

from collections.abc import Sequence

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.planner import Want, want

_STRING_PER_BOW = _STICKS_PER_BOW = 3
_ARROWS_PER_CRAFT = 4
_MOST_ARROWS = 32
_STICKS_KEPT = 8  # for a pickaxe and a crafting table


def fighting_kit(bot: Bot) -> Sequence[Want]:
    """A bow and arrows. Every step towards them is a craft."""
    sticks, kit = bot.sticks() - _STICKS_KEPT, list[Want]()
    if sticks < 0:
        return kit
    arrows = bot.count(["arrow"])
    flints = bot.count(["flint"]) - ("flint_and_steel" not in bot.inventory)  # for the portal
    batches = max(0, min(flints, bot.count(["feather"])))
    has_bow = bot.stock()["bow"] > 0
    has_makings = bot.count(["string"]) >= _STRING_PER_BOW and sticks > _STICKS_PER_BOW
    if not has_bow and has_makings and (arrows or batches):
        kit.append(want("bow"))
    if has_bow and arrows < _MOST_ARROWS and (batches := min(batches, sticks)):
        kit.append(want("arrow", min(arrows + _ARROWS_PER_CRAFT * batches, _MOST_ARROWS)))
    return kit
