"""What is true in every world: recipes, creatures, and where things come from."""
