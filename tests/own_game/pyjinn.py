"""Runs the bridge's Pyjinn scripts under CPython, with what Minescript gives such a script."""

import builtins
import math
import sys
from collections import defaultdict, namedtuple
from types import SimpleNamespace as Object

from tests.own_game import jdk
from tests.own_game.classes import classes

Block = namedtuple("Block", "position")


class Pyjinn:
    def __init__(self, game, folder, without):
        self._game = game
        self._listeners = defaultdict(list)
        self._at_exit = []
        vars(builtins).update(jdk.builtins(classes(game, without).__getitem__))
        library = Object(
            atexit=Object(register=self._at_exit.append),
            sys=Object(exit=lambda _: self.exit()),
            minescript=self._minescript(),
        )
        sys.modules |= {"system": Object(pyj=library), "system.pyj": library}
        sys.modules |= {f"system.pyj.{name}": module for name, module in vars(library).items()}
        sys.path.insert(0, str(folder / "minescript"))

    def call(self, number, function, arguments):
        assert function == "eval_pyjinn_script"
        exec(arguments[1], {})
        self._game.answer({"fcid": number, "retval": 1, "conn": "close"})

    def fire(self, name, **event):
        for listener in self._listeners[name]:
            listener(Object(**event))

    def exit(self):
        self._listeners.clear()
        while self._at_exit:
            self._at_exit.pop()()

    def _minescript(self):
        game = self._game

        def entity(facts):
            return Object(**{key: value for key, value in facts.items() if key != "marks"})

        def entities(max_distance, sort, limit):
            def distance(each):
                return math.dist(each["position"], game.state["me"]["position"])

            near = [each for each in game.state["entities"] if distance(each) <= max_distance]
            return [entity(each) for each in sorted(near, key=distance)[:limit]]

        return Object(
            add_event_listener=lambda name, listener: self._listeners[name].append(listener),
            echo=game.echo,
            log=game.log,
            execute=lambda command: game.client("execute", command),
            entities=entities,
            get_player=lambda: entity(game.state["me"]),
            player_name=lambda: game.state["me"]["name"],
            player_get_targeted_block=lambda _: (at := game.state["target"]) and Block(at),
            player_set_orientation=lambda *heading: game.client("look", *heading),
            player_inventory_select_slot=lambda slot: game.client("select", slot),
            version_info=lambda: Object(
                minecraft="26.1.2", minescript="5.0b11", mod_loader="Fabric", os_name="Linux"
            ),
            world_info=lambda: Object(
                **game.state["world"], hardcore=False, name="New World", address=game.address
            ),
        )
