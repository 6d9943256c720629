"""`jevplayer eval`: many seeds for each provider, and what can be said about the difference."""
