# The part of the bridge that runs on the game's own thread, in Pyjinn: Python's syntax with Java's
# library. It is here that the person takes the controls back, whatever becomes of any Python.
#
# Each line from JevPlayer is [number, halts, command...]. `halts` is how many halts it had heard
# of, so a command that was on its way when the person pressed F9 is dropped.

import system.pyj.atexit as atexit
import system.pyj.sys as sys
from jevplayer_bridge.game.card import Card
from jevplayer_bridge.game.controls import Controls
from jevplayer_bridge.game.line import Line, now
from jevplayer_bridge.game.members import call, get, lacks, missing, resolve
from jevplayer_bridge.game.senses import Senses
from system.pyj.minescript import (
    add_event_listener,
    echo,
    execute,
    get_player,
    player_name,
    version_info,
    world_info,
)

SILENCE_SECONDS = 3
TICKLESS_SECONDS = 0.2
IDLE_SECONDS = 0.5
KEY_UP = 0
RESTART = "Type \\jevplayer to start it anew."


def start(port, token):
    versions = version_info()
    resolve(versions.minecraft)
    line = Line(port)
    atexit.register(line.close)
    line.send({"token": token, "role": "game"})
    can_move = "moving" not in lacks
    line.send(
        {
            "type": "report",
            "text": JavaList(self_check(versions)),
            "missing": len(missing),
            "can_move": can_move,
            "single_player": can_move and call("is_single_player", call("minecraft", None)),
            "minecraft": versions.minecraft,
            "username": player_name(),
            "world": world_info(),
        }
    )
    if can_move:
        Bridge(line, str(port)).listen()


def self_check(versions):
    lines = [
        f"JevPlayer self-check: Minecraft {versions.minecraft}, {versions.mod_loader}, "
        + f"Minescript {versions.minescript}, {versions.os_name}"
    ]
    for purpose, name in missing:
        lines.append(f"missing, for {purpose}: {name}")
    if "moving" in lacks:
        return lines + ["The bot will not move."]
    return lines + ["The bot can do without these." if missing else "Every name was found."]


class Bridge:
    def __init__(self, line, tag):
        self.line = line
        self.minecraft = call("minecraft", None)
        self.controls = Controls(self.minecraft)
        self.card = Card(self.minecraft, tag)
        self.senses = Senses(self.minecraft, self.controls.goals)
        self.uuid = get_player().uuid
        self.wishes = None  # JevPlayer's settings, while it is connected
        self.has_controls = False
        self.halts = 0
        self.done = 0
        self.was_key_pressed = False
        self.ticked_at = now()
        self.tickless_frames = 0
        self.idled_at = now()
        self.commands = {
            "begin": self.begin,
            "card": self.card.show,
            "end": self.end,
            "inspect": lambda number: self.senses.inspect(number),
            "say": lambda text: echo("[JevPlayer] " + text),
            "tell": lambda name, text: execute("msg " + name + " " + text),
        }

    def listen(self):
        atexit.register(self.card.detach)
        atexit.register(self.end)
        add_event_listener("tick", lambda event: self.guarded(self.on_tick))
        add_event_listener("render", self.on_render)
        add_event_listener("key", self.on_key)
        add_event_listener("chat", self.on_chat)
        add_event_listener("damage", self.on_damage)

    def guarded(self, work):
        """A fault would come back on every tick, so it ends the bridge, and with it any move."""
        try:
            work()
        except Exception as error:
            echo(f"[JevPlayer] The bridge has stopped: {error}. {RESTART}")
            sys.exit(1)

    # The game's events

    def on_tick(self):
        if get("player", self.minecraft) is None:
            return
        self.ticked_at = now()
        self.tickless_frames = 0
        if self.was_key_pressed:
            self.was_key_pressed = False
            if self.has_controls and self.controls.is_person_moving():
                self.halt("movement", "You have the controls.")
        if self.exchange(self.ticked_at):
            self.line.send_later(self.senses.glance(self.done))
        if self.controls.digging:
            self.controls.keep_digging()
        if self.controls.is_using:
            self.controls.keep_using()

    def on_render(self, event):
        """A game that is paused draws, but does not tick. One slow frame is no pause."""
        self.tickless_frames += 1
        if self.tickless_frames > 1 and now() - self.ticked_at > TICKLESS_SECONDS:
            self.guarded(self.on_tickless)

    def on_tickless(self):
        if get("player", self.minecraft) is not None and self.exchange(now()):
            self.idle(True)

    def on_key(self, event):
        if self.wishes is None or event.action == KEY_UP:
            return
        if event.key == int(self.wishes.get("kill_key")):
            if event.action == 1:
                self.halt("kill_key", "Killed.")
        elif event.key == int(self.wishes.get("card_key")):
            if event.action == 1:
                self.card.toggle()
        else:
            self.was_key_pressed = True  # the game has yet to work out what the key is bound to

    def on_chat(self, event):
        if self.wishes is not None and not self.line.is_backed_up():
            self.line.send({"type": "heard", "text": event.message})

    def on_damage(self, event):
        """This one is also called on the network's thread."""
        if event.entity_uuid == self.uuid:
            self.senses.damage = event

    # JevPlayer's lines

    def exchange(self, time):
        """Obey what has come. Returns whether JevPlayer is there to be told something."""
        batch = self.line.inbox.poll()
        while batch is not None:
            self.obey(*batch)
            batch = self.line.inbox.poll()
        if self.line.is_closed:
            echo(f"[JevPlayer] The bridge has stopped: {self.line.fault}. {RESTART}")
            sys.exit(0)
        if self.wishes is None:
            return False
        if time - self.line.heard_at > SILENCE_SECONDS:
            if self.has_controls:
                self.halt("silence", "JevPlayer has fallen silent, so you have the controls.")
            self.idle(False)
            return False
        return not self.line.is_backed_up()

    def idle(self, is_paused):
        if now() - self.idled_at > IDLE_SECONDS and not self.line.is_backed_up():
            self.idled_at = now()
            self.line.send({"type": "idle", "paused": is_paused})

    def obey(self, number, halts, commands):
        for name, arguments in commands:
            if name in self.commands:
                self.commands[name](*arguments)
            elif halts == self.halts and (self.has_controls or self.take_controls()):
                self.controls.commands[name](*arguments)
        self.done = number

    def begin(self, wishes):
        self.wishes = wishes
        self.halts = 0
        self.senses = Senses(self.minecraft, self.controls.goals)
        self.card.is_shown = wishes.get("card")

    def end(self):
        self.wishes = None
        self.card.show()
        self.give_controls_back()

    # Who has the controls

    def take_controls(self):
        if self.wishes is None:
            return False
        if call("is_single_player", self.minecraft) or self.wishes.get("allow_multiplayer"):
            self.has_controls = True
            self.was_key_pressed = True  # one may be down already
            self.controls.take(self.wishes.get("baritone"))
        return self.has_controls

    def give_controls_back(self):
        if self.has_controls:
            self.has_controls = False
            self.controls.give_back()

    def halt(self, cause, text):
        self.halts += 1
        self.controls.release()
        self.give_controls_back()
        self.line.send({"type": "halt", "cause": cause})
        echo("[JevPlayer] " + text + " Type \\jevplayer start to let the bot go on.")
