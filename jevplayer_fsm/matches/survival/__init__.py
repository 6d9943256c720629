"""A survival match: the tick, its reflexes and watchdogs, and the decisions."""
