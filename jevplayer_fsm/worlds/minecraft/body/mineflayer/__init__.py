"""The body that joins a server as a player of its own: mineflayer, in a Node sidecar."""
