"""What a fake bot would plan and choose, by itself or when it is asked for an item."""

from jevplayer_fsm.worlds.minecraft.facts.amounts import Amount
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.goals.goal import item_goal
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu


def agenda_of(bot, item=None, number=1):
    agenda = Agenda(bot, None)
    agenda.put_first(
        item and item_goal(bot.knowledge, item, Amount(frozenset({item}), item, number))
    )
    return agenda


def ranked(bot, *order):
    """The menu, the heuristic's choice first."""
    options = Menu(agenda_of(bot, *order).offers).options(None)
    return sorted(options, key=lambda option: -option.rating)


def choice(bot, *order):
    return ranked(bot, *order)[0]


def offered(bot, *order):
    return {option.name for option in ranked(bot, *order)}
