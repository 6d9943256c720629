"""JevPlayer."""
