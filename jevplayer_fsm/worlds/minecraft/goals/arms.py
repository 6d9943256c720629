"""What the bot makes for a fight, if the pack happens to hold the makings."""

from collections.abc import Sequence

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.creatures import GOLD_ARMOUR
from jevplayer_fsm.worlds.minecraft.planner import Want, want
from jevplayer_fsm.worlds.minecraft.skills.pack import has_piglins

_STRING_PER_BOW = _STICKS_PER_BOW = 3
_ARROWS_PER_CRAFT = 4
_MOST_ARROWS = 32
_INGOTS_PER_BOOTS = 4
_STICKS_KEPT = 8  # for a pickaxe and a crafting table


def fighting_kit(bot: Bot) -> Sequence[Want]:
    """A bow, arrows, and golden boots for the piglins. Every step towards them is a craft."""
    sticks, kit = bot.sticks() - _STICKS_KEPT, list[Want]()
    if sticks < 0:
        return kit
    arrows = bot.count(["arrow"])
    batches = min(bot.count(["flint"]), bot.count(["feather"]))
    has_bow = bot.stock()["bow"] > 0
    has_makings = bot.count(["string"]) >= _STRING_PER_BOW and sticks > _STICKS_PER_BOW
    if not has_bow and has_makings and (arrows or batches):
        kit.append(want("bow"))
    if has_bow and arrows < _MOST_ARROWS and (batches := min(batches, sticks)):
        kit.append(want("arrow", min(arrows + _ARROWS_PER_CRAFT * batches, _MOST_ARROWS)))
    has_gold = bot.count(GOLD_ARMOUR) > 0
    if has_piglins(bot) and not has_gold and bot.count(["gold_ingot"]) >= _INGOTS_PER_BOOTS:
        kit.append(want("golden_boots"))
    return kit
