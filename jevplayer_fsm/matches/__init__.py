"""What is played: a survival game, its coach, or a bomb. `build` makes each."""
