"""The scenes run the in-game scripts under CPython, which takes much that Pyjinn would not."""

import ast
import builtins
import re
import runpy
from typing import get_args

import pytest

from jevplayer_fsm.worlds.minecraft.body.baritone.install import BRIDGE
from jevplayer_fsm.worlds.minecraft.body.baritone.primitives import PRIMITIVES
from jevplayer_fsm.worlds.minecraft.body.requests import Primitive

GAME = BRIDGE / "jevplayer_bridge" / "game"
SCRIPTS = {path.name: path.read_text() for path in GAME.glob("*.py")}
NAMES = runpy.run_path(GAME / "names.py")
PYJINN_BUILTINS = {
    *("Exception", "abs", "bool", "chr", "dict", "enumerate", "float", "hex", "int", "isinstance"),
    *("iter", "len", "list", "max", "min", "next", "ord", "print", "range", "round", "set", "str"),
    *("sum", "tuple", "type"),
}


def unknown_to_pyjinn(node):
    match node:
        case ast.Name(id=name):
            return hasattr(builtins, name) and name not in PYJINN_BUILTINS
        case ast.Assign(targets=[ast.Tuple(elts=targets)]):
            return not all(isinstance(target, ast.Name) for target in targets)
        case ast.Call(func=ast.Name(id="max" | "min"), args=[_]):
            return True
        case ast.ImportFrom(module=name) | ast.Import(names=[ast.alias(name=name)]):
            return not name.startswith(("system.pyj.", "jevplayer_bridge.game."))
    return isinstance(node, ast.With | ast.NamedExpr | ast.Match | ast.GeneratorExp)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_keeps_to_what_pyjinn_has(name):
    nodes = ast.walk(ast.parse(SCRIPTS[name]))
    assert [ast.unparse(node) for node in nodes if unknown_to_pyjinn(node)] == []


def test_the_table_holds_every_java_name_and_no_idle_one():
    others = "\n".join(text for name, text in SCRIPTS.items() if name != "names.py")
    assert not re.search(r"net\.minecraft|net\.fabricmc|baritone\.api", others)
    used = set(re.findall(r'(?:\b(?:ask|call|get|has|make)\(|found\[)"(\w+)"(?!\))', others))
    used |= {*re.findall(r'"(key_\w+)"', others), "pick", "shift", "swap"}
    for table in NAMES["GAME"].values():
        assert used == table.keys() | NAMES["BARITONE"].keys()
    assert all(name.startswith("baritone.api.") for name, _ in NAMES["BARITONE"].values())


def test_the_relay_suits_the_python_that_macos_gives_minescript():
    for path in (BRIDGE / "jevplayer.py", BRIDGE / "jevplayer_bridge" / "relay.py"):
        assert ast.parse(path.read_text(), feature_version=(3, 9)).body


def test_the_body_has_every_primitive():
    assert PRIMITIVES.keys() == set(get_args(Primitive))
