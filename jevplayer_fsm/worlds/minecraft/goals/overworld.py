"""The milestones from wood to diamonds, and what comes after them."""

from collections.abc import Sequence

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.goals.kit import AXE, IRON_PICKAXE, STONE_PICKAXE, SWORD
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose
from jevplayer_fsm.worlds.minecraft.offers.steps import is_barren
from jevplayer_fsm.worlds.minecraft.offers.supplies import handy_prey
from jevplayer_fsm.worlds.minecraft.offers.survival import shelter_offers
from jevplayer_fsm.worlds.minecraft.planner import FURNACE, TABLE, Want, want
from jevplayer_fsm.worlds.minecraft.skills.survival import can_shelter

_MEALS = 3
_WOOL_PER_BED = 3
_FEW_GAPS = 3
_FEWEST_STICKS = 5
_LOGS_FOR_A_TRIP = 12
_MEALS_FOR_A_TRIP = 16  # to last through the mine and into the Nether


class Milestone(Goal):
    """A goal that the bot sets itself."""

    def kit(self, bot: Bot) -> Sequence[Want]:
        """No sheep is sought for a bed, but the wool that hunting yields is put to use."""
        beds = bot.knowledge.beds
        if bot.count(beds) or not bot.count(bot.knowledge.logs):
            return self.equipment
        wool = {bed: bot.inventory.get(bed.replace("_bed", "_wool"), 0) for bed in beds}
        woven = sorted(bed for bed in beds if wool[bed] >= _WOOL_PER_BED)
        return (*map(want, woven[:1]), *self.equipment)


class Comfort(Milestone):
    """Nothing later depends on it, so until the iron pickaxe it waits for a cheap moment."""

    def can_wait(self, bot: Bot) -> bool:
        return not bot.count(IRON_PICKAXE.items) and not self.is_cheap(bot)

    def is_cheap(self, bot: Bot) -> bool:
        raise NotImplementedError


class Food(Comfort):
    def can_wait(self, bot: Bot) -> bool:
        return super().can_wait(bot) or (bot.count(bot.meals()) < _MEALS and is_barren(bot))

    def is_cheap(self, bot: Bot) -> bool:
        return bot.count(bot.meals()) < _MEALS and handy_prey(bot) is not None


class Torches(Comfort):
    def is_cheap(self, bot: Bot) -> bool:
        return bot.count(game.COAL) > 0

    def requires(self, bot: Bot) -> Sequence[Want]:
        """Charcoal is quicker than a search for coal."""
        has_coal = bot.count(game.COAL) or bot.nearest(bot.knowledge.ores("coal"), 20)
        is_wood_spare = bot.count(bot.knowledge.logs) >= 3
        return (want("charcoal"),) if is_wood_spare and not has_coal else self.wants


class Shelter(Comfort):
    """A bed, or a shelter that the bot has built."""

    def is_met(self, bot: Bot) -> bool:
        return bot.memory.shelter is not None or super().is_met(bot)

    def is_cheap(self, bot: Bot) -> bool:
        return len(bot.terrain.gaps(bot.feet)) <= _FEW_GAPS and can_shelter(bot)

    def requires(self, bot: Bot) -> Sequence[Want]:
        return () if can_shelter(bot) else (Want(frozenset(game.BUILDING_BLOCKS), 10),)

    def offers(self, bot: Bot) -> Offers:
        return shelter_offers(bot, Purpose(Need.MILESTONE, ratings.QUICK_STEP, "walls", self.text))


class Outfit(Milestone):
    """Pieces of gear, made one at a time so that each is of use meanwhile."""

    def kit(self, bot: Bot) -> Sequence[Want]:
        """Without wood there are no torches and no new tools, so it is fetched early, by day."""
        if bot.sticks() >= _FEWEST_STICKS or bot.is_night:
            return super().kit(bot)
        return (*super().kit(bot), Want(bot.knowledge.logs, _LOGS_FOR_A_TRIP))

    def requires(self, bot: Bot) -> Sequence[Want]:
        stock = bot.stock()
        return [each for each in self.wants if not any(stock[item] for item in each.items)][:1]

    def remaining(self, bot: Bot) -> Sequence[Want]:
        return self.wants


class FreePlay(Outfit):
    """Diamond gear piece by piece, and then more diamonds. It is never met."""

    def is_met(self, bot: Bot) -> bool:
        return False

    def requires(self, bot: Bot) -> Sequence[Want]:
        return super().requires(bot) or (want("diamond", bot.count(["diamond"]) + 1),)


def milestones(knowledge: Knowledge) -> list[Goal]:
    logs, meals = knowledge.logs, knowledge.meals
    raw_iron = Want(game.RAW_IRON | {"iron_ingot"}, 3)
    pickaxe = Milestone("wooden_tools", "a wooden pickaxe", (Want(game.tools("pickaxe")),))
    iron_pickaxe = Milestone("iron_tools", "an iron pickaxe", (IRON_PICKAXE,))
    sword = Want(game.tools("sword", "iron"))
    return [
        Milestone("wood", "logs", (Want(logs, 4),), serves=pickaxe),
        Milestone("crafting_table", "a crafting table", (Want(TABLE),), serves=pickaxe),
        pickaxe,
        Milestone("stone_tools", "a stone pickaxe", (STONE_PICKAXE,), equipment=(SWORD, AXE)),
        Food(
            "furnace_food",
            "a furnace and a store of food",
            (Want(meals, _MEALS), Want(FURNACE)),
            patience_seconds=90,
            is_optional=True,
            benefit="ends hunger, so that health comes back",
        ),
        Torches(
            "coal_torches",
            "torches",
            (want("torch", 4),),
            patience_seconds=180,
            is_optional=True,
            benefit="keep monsters out of a mine",
        ),
        Shelter(
            "shelter_bed",
            "a shelter",
            (Want(knowledge.beds),),
            patience_seconds=60,
            is_lasting=True,
            is_optional=True,
            benefit="a place to heal in",
            extra_seconds=6,
        ),
        Milestone("iron", "iron", (raw_iron,), serves=iron_pickaxe),
        iron_pickaxe,
        _outfit(knowledge, "iron_sword", "an iron sword", "a fight costs a sixth less", sword),
    ]


def for_the_nether(knowledge: Knowledge) -> tuple[Goal, Goal]:
    shield = _outfit(knowledge, "shield", "a shield", "blocks arrows and blows", want("shield"))
    benefit = "carries the water for a portal"
    return shield, _outfit(knowledge, "bucket", "a bucket", benefit, Want(game.BUCKETS))


def iron_armour(knowledge: Knowledge) -> Goal:
    benefit = "a fight costs half the health"
    return _outfit(knowledge, "iron_armour", "iron armour", benefit, *_armour("iron"))


def diamond_pickaxe(knowledge: Knowledge) -> Goal:
    pickaxe = Want(game.tools("pickaxe", "diamond"))
    return _outfit(knowledge, "diamond_pickaxe", "a diamond pickaxe", "mines obsidian", pickaxe)


def _outfit(knowledge: Knowledge, name: str, text: str, benefit: str, *wants: Want) -> Goal:
    return Outfit(
        name,
        text,
        wants,
        equipment=(IRON_PICKAXE,),
        supplies=_long_trip(knowledge),
        is_optional=True,
        benefit=benefit,
    )


def free_play(knowledge: Knowledge) -> Goal:
    tools = (Want(game.tools(kind, "diamond")) for kind in ("pickaxe", "sword"))
    gear = (*tools, *_armour("diamond"))
    supplies = _long_trip(knowledge)
    return FreePlay("free_play", "diamond gear", gear, equipment=(IRON_PICKAXE,), supplies=supplies)


def _armour(tier: str) -> tuple[Want, ...]:
    return tuple(Want(game.armour(part, tier)) for part in game.ARMOUR_PARTS)


def _long_trip(knowledge: Knowledge) -> tuple[Want, ...]:
    logs, next_pickaxe = Want(knowledge.logs, _LOGS_FOR_A_TRIP), want("iron_ingot", 3)
    return logs, Want(knowledge.meals, _MEALS_FOR_A_TRIP), Want(game.COAL, 10), next_pickaxe
