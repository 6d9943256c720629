"""Stands in for the part of Minescript's runtime that the relay uses, on the real wire."""

import itertools
import json
import os
import queue
import sys
import threading

executor = ["R"]
_numbers = itertools.count(1001)
_answers = queue.SimpleQueue()


class JavaException(Exception):
    pass


def tell(function, *arguments, number=0):
    print(f"?mnsc:{number} {executor[-1]} {function} {json.dumps(arguments)}", flush=True)


def ask(function, *arguments):
    tell(function, *arguments, number=next(_numbers))
    answer = json.loads(_answers.get())
    if "except" in answer:
        raise JavaException(answer["except"]["message"])
    return answer["retval"]


def _listen():
    """Like the real one, it leaves with no clean-up when the game closes its input."""
    for line in open(sys.stdin.fileno(), closefd=False):  # noqa: SIM115
        _answers.put(line)
    os._exit(1)


threading.Thread(target=_listen, daemon=True).start()
