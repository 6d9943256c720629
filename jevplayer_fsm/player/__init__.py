"""The player: the charts' guards and actions, the tick, the watchdogs and the confidence gate."""
