"""Minecraft Java Edition, played by one of two bodies. docs/minecraft.md is the manual."""

from jevplayer_fsm.worlds.minecraft.world import MinecraftWorld

__all__ = ["MinecraftWorld"]
