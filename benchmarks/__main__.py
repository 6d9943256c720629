"""Runs the benchmarks that are named, or all. Exits with 1 if a target is missed."""

import argparse
import pkgutil
from importlib import import_module

import benchmarks

names = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if not m.name.startswith("_")]
parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
chosen = parser.parse_args().names or names
if strangers := set(chosen) - set(names):
    parser.error(f"no benchmark is called {', '.join(strangers)}; there are {', '.join(names)}")

missed = False
for name in chosen:
    print(name, flush=True)
    for figure in import_module(f"benchmarks.{name}").measure():
        print(figure, flush=True)
        missed |= not figure.met
raise SystemExit(missed)
