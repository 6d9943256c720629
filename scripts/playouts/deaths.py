"""Plays whole games with the heuristic, and says how each ended and what it left undone."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from jevplayer_fsm.evaluation.statistics import outcomes, score
from jevplayer_fsm.worlds.crafter.rules import ACHIEVEMENTS, VITALS
from scripts.playouts.creatures import TILE
from scripts.playouts.fast_game import LAST_STEP, new_game
from scripts.playouts.playthrough import Playthrough, heuristic

_LAST_CHOICES = 4


class Ending(NamedTuple):
    seed: int
    steps: int
    cause: str
    """Of death, or empty."""
    achieved: frozenset[str]
    had_diamond: bool
    """Whether the world held one."""
    last_choices: tuple[str, ...]

    def __str__(self) -> str:
        missed = [name for name in ACHIEVEMENTS if name not in self.achieved]
        line = f"{self.seed}: {self.cause or 'alive'} at step {self.steps}"
        line += f"; missed {', '.join(missed)}" if missed else ""
        line += "" if self.had_diamond else "; the world has no diamond"
        return "\n    ".join([line, *(self.last_choices if self.cause else ())])


def endings(seeds: Iterable[int], cache: Path, steps: int = LAST_STEP) -> Iterator[Ending]:
    for seed in seeds:
        game = new_game(seed, cache)
        had_diamond = TILE["diamond"] in game.land.tiles
        playthrough, choices = Playthrough(game), deque[str](maxlen=_LAST_CHOICES)
        while menu := playthrough.next_menu(steps):
            option, inventory = heuristic(menu), game.look().inventory
            vitals = ", ".join(f"{vital} {inventory[vital]}" for vital in VITALS)
            choices.append(f"step {game.steps}, {vitals}: {option.name}")
            playthrough.take(option)
        last = playthrough.world.sense()
        yield Ending(seed, game.steps, last.cause, last.milestones, had_diamond, tuple(choices))


def summary(games: list[Ending]) -> str:
    causes = Counter(game.cause for game in games if game.cause)
    diamonds = sum("collect_diamond" in game.achieved for game in games)
    return (
        f"{len(games)} games, {sum(game.steps for game in games)} steps."
        f" Score {score(outcomes([game.achieved for game in games], ACHIEVEMENTS)):.1f}."
        f" Diamonds {diamonds}, of {sum(game.had_diamond for game in games)} worlds with one."
        f" Deaths {causes.total()}: {dict(causes.most_common())}."
    )
