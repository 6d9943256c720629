"""Stands in for the part of Minescript's Python library that the relay uses."""

from types import SimpleNamespace

from minescript_runtime import ask, executor, tell


class _ScriptLoop:
    def __enter__(self):
        executor.append("S")

    def __exit__(self, *_):
        executor.pop()


script_loop = _ScriptLoop()


def echo(text):
    tell("echo", text)


def log(text):
    tell("log", text)


def getblock(x, y, z):
    return ask("getblock", x, y, z)


def get_block_region(low, high):
    """The blocks come in runs, unlike Minescript's, which spares the scenes much time."""
    region = SimpleNamespace(**ask("get_block_region", low, high, True), blocks=[])
    for state, count in region.runs:
        region.blocks += [state] * count
    return region
