"""`python -m scripts.playouts questions` makes the quiz, and `... deaths` studies whole games."""

import argparse
from pathlib import Path

from jevplayer_fsm.evaluation.quiz.questions import SHIPPED, write_questions
from scripts.playouts import deaths, questions
from scripts.playouts.fast_game import LAST_STEP

parser = argparse.ArgumentParser(prog="python -m scripts.playouts")
parser.add_argument("--worlds", type=Path, default=Path("build/worlds"), help="a cache of worlds")
commands = parser.add_subparsers(dest="command", required=True)
making = commands.add_parser("questions", help="make the quiz's questions")
making.add_argument("--count", type=int, default=300)
making.add_argument("--out", type=Path, default=SHIPPED)
playing = commands.add_parser("deaths", help="play whole games, and say how each ended")
playing.add_argument("--first", type=int, default=1000, help="the first seed")
playing.add_argument("--games", type=int, default=100)
playing.add_argument("--steps", type=int, default=LAST_STEP)
arguments = parser.parse_args()

if arguments.command == "questions":
    made = []
    for question in questions.make_questions(arguments.count, arguments.worlds):
        made.append(question)
        print(f"{len(made)}: {question.kind}, seed {question.seed}", flush=True)
        write_questions(arguments.out, made)
else:
    games = []
    seeds = range(arguments.first, arguments.first + arguments.games)
    for game in deaths.endings(seeds, arguments.worlds, arguments.steps):
        games.append(game)
        print(game, flush=True)
    print(deaths.summary(games))
