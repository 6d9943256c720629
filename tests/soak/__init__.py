"""Real `serve` processes play match after match while things go wrong. Run it with `scripts/soak`.

The checks do not take the player's word. The worlds note their own moves, the model keeps its own
bills, Redis shows all its traffic, and the records are read from the disk.
"""
