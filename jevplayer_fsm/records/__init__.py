"""The run folder: its formats, its writer and its reader."""
