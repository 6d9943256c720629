"""Plays a game where there is no `sh`, as on Windows. Takes the options of `jevplayer play`."""

import signal
import subprocess
import sys

import env

env.update("play")
# The game hears these keys too, and has a record to finish before the prompt comes back.
for number in (signal.SIGINT, getattr(signal, "SIGBREAK", signal.SIGINT)):
    signal.signal(number, lambda *_: None)
sys.exit(subprocess.call([str(env.PYTHON), "-P", "-m", "jevplayer_fsm", "play", *sys.argv[1:]]))
