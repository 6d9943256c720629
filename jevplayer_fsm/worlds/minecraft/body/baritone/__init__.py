"""The user's own player, moved by Baritone. docs/minecraft-own-game.md is the manual.

`bridge/` is what runs in the game. It sends a frame each tick and carries out small commands. All
the rest is here, in JevPlayer's process: `session` answers the body protocol from those frames, and
steps the running primitive once for each.
"""
