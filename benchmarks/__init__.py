"""Benchmarks. Each module has a `measure()` that yields `Figure`s; `scripts/bench` prints them."""

from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return not too_high and (self.at_least is None or self.value >= self.at_least)

    def __str__(self) -> str:
        bounds = ((">=", self.at_least), ("<=", self.at_most))
        target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
        verdict = f"target {target:<9}{'met' if self.met else 'MISSED'}" if target else ""
        return f"  {self.name:<58}{self.value:>9.4g} {self.unit:<6}{verdict}".rstrip()
