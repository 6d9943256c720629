"""Searches for a route, a few milliseconds a tick."""

import heapq
import time
from collections.abc import Generator
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.body.baritone.destinations import Goal
from jevplayer_fsm.worlds.minecraft.body.baritone.moves import Move, Moves
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

_SLICE_SECONDS = 0.025


class Route(NamedTuple):
    moves: list[Move]
    """To the goal, or else to the most promising place that was found."""
    is_dead_end: bool = False
    """Every place that can be reached was tried."""


class _Visit(NamedTuple):
    cost: float
    blocks_left: int
    move: Move
    before: Cell | None


def search(
    moves: Moves, start: Cell, goal: Goal, *, blocks: int, most_places: int
) -> Generator[None, None, Route]:
    """A*, with so many `blocks` to build with."""
    visits = {start: _Visit(0, blocks, Move(start), None)}
    frontier = [(goal.estimate(start), goal.estimate(start), start)]
    best = goal.estimate(start), start
    tried: set[Cell] = set()
    pause_at = time.perf_counter() + _SLICE_SECONDS
    while frontier and len(tried) < most_places:
        _, estimate, at = heapq.heappop(frontier)
        if at in tried:
            continue
        if goal.is_met(at):
            return Route(_moves_to(at, visits))
        tried.add(at)
        if estimate < best[0]:
            best = estimate, at
        visit = visits[at]
        for move in moves.starting_at(at, blocks=visit.blocks_left):
            cost, known = visit.cost + move.cost, visits.get(move.to)
            if move.to not in tried and (not known or cost < known.cost):
                visits[move.to] = _Visit(cost, visit.blocks_left - len(move.to_place), move, at)
                estimate = goal.estimate(move.to)
                heapq.heappush(frontier, (cost + estimate, estimate, move.to))
        if time.perf_counter() > pause_at:
            yield
            pause_at = time.perf_counter() + _SLICE_SECONDS
    return Route(_moves_to(best[1], visits), is_dead_end=not frontier)


def _moves_to(end: Cell, visits: dict[Cell, _Visit]) -> list[Move]:
    moves, visit = [], visits[end]
    while visit.before:
        moves.append(visit.move)
        visit = visits[visit.before]
    return moves[::-1]
