"""Feeds a stored run or a written scenario to fresh machines, or plays a stored game again."""
