"""Each skill is a generator, stepped once a tick, that succeeds only when the game shows it."""
