"""All the milestones, and the order in which they are worked on."""

from dataclasses import replace
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge
from jevplayer_fsm.worlds.minecraft.goals import ender, nether, overworld, portal
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal


class Route(NamedTuple):
    milestones: list[Goal]
    """In the order of a whole game."""
    shortcuts: list[list[Goal]]
    """Each goes before all else if it ends in what `--until` asks for."""

    def towards(self, target: Goal | None) -> list[Goal]:
        if target is None:
            return self.milestones
        usual = [] if target in self.milestones else [target]
        shortcut = next((each for each in self.shortcuts if each[-1] is target), usual)
        return list(dict.fromkeys([*shortcut, *self.milestones]))


def whole_game(knowledge: Knowledge) -> Route:
    start, diamonds = overworld.milestones(knowledge), overworld.diamond_pickaxe(knowledge)
    shield, bucket = overworld.for_the_nether(knowledge)
    lit = portal.milestone()
    bucket = replace(bucket, serves=lit)
    armour = overworld.iron_armour(knowledge)
    there, back = nether.round_trip()
    to_the_nether = [*start, shield, bucket, armour, lit, there]
    eyes = ender.milestones(knowledge)
    return Route(
        milestones=[*to_the_nether, *nether.milestones(), back, *eyes, diamonds],
        shortcuts=[
            # A portal that is already there is taken at once. Until then, these two wait.
            [there],
            [there, back],
            [*start, armour],
            [*start, armour, diamonds],
            [*start, bucket],
        ],
    )
