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
    return SimpleNamespace(**ask("get_block_region", low, high, True))
