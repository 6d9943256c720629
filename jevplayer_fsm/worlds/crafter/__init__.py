"""Crafter, the embedded survival game.

`game` shows the bot what a person at the screen would see, and `memory` keeps it. `moves`, `skills`
and `shelter` turn memory into key presses, `menu` and `reflexes` say which of them can run now, and
`world` presents it all to the player. Only `game` imports Crafter, when a match opens.
"""

from jevplayer_fsm.worlds.crafter.world import CrafterWorld

__all__ = ["CrafterWorld"]
