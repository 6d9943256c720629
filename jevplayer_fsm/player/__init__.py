"""The engine: the charts' guards and actions, and the work that a state owns.

Each module builds on those before it. `port` is all that a match may ask of the player, and `match`
all that the player asks of a match. `engine` runs the machines. `actions` and `guards` give the
names in a chart their meaning, and `vocabulary` gathers them. `player` is what callers use.
"""
