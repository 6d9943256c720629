"""What people see, and the keys that they press."""
