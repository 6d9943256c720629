"""A package, or the `tests` that one of Crafter's dependencies installs would hide it."""
