"""What senses and acts in the game, and the protocol that it speaks."""
