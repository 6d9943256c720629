"""The owner's orders: reading them, and seeing them through."""
