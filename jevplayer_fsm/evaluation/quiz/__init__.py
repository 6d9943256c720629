"""`jevplayer quiz`: recorded questions put to a provider, with no game played."""
