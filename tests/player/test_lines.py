"""What a caller or a player of the game can see of single lines in the charts."""
