"""Statecharts: load, check, run, export and replay. The only importer of `transitions`."""
