"""What to get or do next."""
