"""The menu, and how the heuristic rates what is on it."""
