"""The actions that a chart may name. None waits: slow work is started, and ends in an event.

Each is described where it is defined. `chart check` and the replay of a scenario read the
description, in the terms of `charts/effects.py` and about the facts of `player/facts.py`.
"""

from jevplayer_fsm.player.actions import coach, controls, ending, model, orders, passes
from jevplayer_fsm.player.actions.registry import ACTIONS, DESCRIBED

__all__ = ["ACTIONS", "DESCRIBED", "coach", "controls", "ending", "model", "orders", "passes"]
