"""The seams: what a world, a provider, a chat model and a message bus must offer."""
