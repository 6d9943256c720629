"""Minecraft Java Edition, played through a Node sidecar. docs/minecraft.md is the manual."""

from jevplayer_fsm.worlds.minecraft.world import MinecraftWorld

__all__ = ["MinecraftWorld"]
