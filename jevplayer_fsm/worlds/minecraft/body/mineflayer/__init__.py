"""The body that joins as a player of its own: mineflayer, in a Node sidecar."""
