"""What the bot has learnt about one world."""
