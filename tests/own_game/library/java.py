"""Stands in for the part of Minescript's `java` module that the relay uses."""

from minescript_runtime import ask


def eval_pyjinn_script(code):
    return ask("eval_pyjinn_script", "__eval_pyjinn_script__", code)
