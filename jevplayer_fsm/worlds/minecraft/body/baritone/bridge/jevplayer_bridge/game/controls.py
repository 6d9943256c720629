# All that the bridge can do to the player. Numbers arrive as floats.

from jevplayer_bridge.game.members import call, found, get, lacks, make, setting
from jevplayer_bridge.game.names import SETTINGS
from jevplayer_bridge.game.senses import crosshair
from system.pyj.minescript import get_player, player_inventory_select_slot, player_set_orientation

MOVEMENT_KEYS = ("key_forward", "key_back", "key_left", "key_right", "key_jump")


class Controls:
    def __init__(self, minecraft):
        self.minecraft = minecraft
        baritone = call("baritone", call("provider", None))
        self.goals = call("goals", baritone)
        self.pathing = call("pathing", baritone)
        self.inputs = call("inputs", baritone)
        self.controller = call("controller", call("context", baritone))
        self.options = get("options", minecraft)
        self.hand = get("hand", None)
        self.their_settings = {}
        self.held = []
        self.digging = None
        self.is_clicking = False
        self.is_using = False
        self.bow_slot = None
        self.is_in_window = False
        self.commands = {
            "attack": self.attack,
            "click": self.click,
            "close": self.close,
            "dig": self.dig,
            "draw_bow": self.draw_bow,
            "go": self.go,
            "hold": self.hold,
            "look": player_set_orientation,
            "raise_shield": lambda: self.start_using(get("off_hand", None)),
            "release": self.release,
            "respawn": lambda: call("respawn", self.player()),
            "select": lambda slot: player_inventory_select_slot(int(slot)),
            "set": self.set,
            "stop_using": self.stop_using,
            "tilt": lambda pitch: player_set_orientation(get_player().yaw, pitch),
            "use_block": self.use_block,
            "use_item": lambda: self.start_using(self.hand),
            "use_once": lambda: self.use(self.hand),
            "wake": self.wake,
        }

    def player(self):
        return get("player", self.minecraft)

    def is_person_moving(self):
        """Baritone presses none of the game's keys, so one that is down is the person's."""
        return bool([key for key in MOVEMENT_KEYS if call("is_down", get(key, self.options))])

    # Taking and giving back

    def take(self, chosen):
        self.release()
        for name in SETTINGS:
            self.their_settings[name] = get("setting_value", setting(name))
            self.set(name, SETTINGS[name] or chosen.get(name))

    def give_back(self):
        try:
            self.release()
            if self.is_in_window:
                self.close()
        finally:
            for name in self.their_settings:
                found["setting_value"].set(setting(name), self.their_settings[name])
            self.their_settings = {}

    def set(self, name, value):
        if name in self.their_settings:
            call("apply_setting", None, call("settings", None), name.lower(), value)

    def release(self):
        """`cancelEverything` alone would finish a move that it thinks unsafe to break off."""
        call("cancel_everything", self.pathing)
        call("force_cancel", self.pathing)
        call("clear_inputs", self.inputs)
        self.held = []
        self.is_clicking = False
        if self.bow_slot is not None and self.player() is not None:
            player_inventory_select_slot((self.bow_slot + 1) % 9)  # letting go would shoot
        self.stop_using()
        if self.digging is not None:
            self.digging = None
            # Baritone hides its dig from the game, which would then not tell the server of its end.
            call("set_digging", self.controller, True)
            call("stop_digging", self.controller)

    # Legs

    def go(self, x, y, z):
        call("go", self.goals, make("goal", int(x), int(y), int(z)))

    def hold(self, *names):
        for name in self.held:
            self.force(name, False)
        self.held = names
        for name in names:
            self.force(name, True)

    def force(self, name, is_down):
        call("force_input", self.inputs, call("input", None, name), is_down)

    # Hands

    def dig(self, x, y, z):
        self.digging = (int(x), int(y), int(z))

    def keep_digging(self):
        """The button is down only while the crosshair is on that block, so no other is broken."""
        cell = crosshair()
        is_on_it = cell is not None and (cell[0], cell[1], cell[2]) == self.digging
        if is_on_it != self.is_clicking:
            self.is_clicking = is_on_it
            self.force("CLICK_LEFT", is_on_it)

    def use_block(self, x, y, z, side, at_x, at_y, at_z, opens):
        point = make("point", float(at_x), float(at_y), float(at_z))
        cell = make("cell", int(x), int(y), int(z))
        hit = make("hit", point, call("side", None, side), cell, False)
        level = get("level", self.minecraft)
        self.is_in_window = self.is_in_window or opens
        call("use_block", self.controller, self.player(), level, self.hand, hit)
        call("swing", self.player(), self.hand)

    def use(self, hand):
        """With the key up, or the game would fill a bucket again that was just emptied."""
        call("use_item", self.controller, self.player(), get("level", self.minecraft), hand)

    def start_using(self, hand):
        """The game breaks off a meal, a draw or a block as soon as it finds the key up."""
        self.is_using = True
        call("set_down", get("key_use", self.options), True)
        self.use(hand)

    def draw_bow(self, slot):
        self.bow_slot = int(slot)
        self.start_using(self.hand)

    def keep_using(self):
        """Once nothing is in use, a key that stayed down would click on whatever is ahead."""
        if not call("is_using", self.player()):
            self.stop_using()

    def stop_using(self):
        """The game does not look at its keys while the chat is open, so it is told as well."""
        if not self.is_using:
            return
        self.is_using = False
        self.bow_slot = None
        call("set_down", get("key_use", self.options), False)
        player = self.player()
        if player is not None and call("is_using", player):
            call("stop_using", get("game_mode", self.minecraft), player)

    def attack(self, number):
        entity = call("entity", get("level", self.minecraft), int(number))
        if entity is not None:
            call("attack", get("game_mode", self.minecraft), self.player(), entity)
            call("swing", self.player(), self.hand)

    def click(self, window, slot, button, kind):
        """A click that was meant for a window which has closed would hit another slot."""
        player = self.player()
        if int(window) == get("menu_id", get("menu", player)):
            self.is_in_window = self.is_in_window or kind == "pick"
            how = get(kind, None)
            call("click", self.controller, int(window), int(slot), int(button), how, player)

    def close(self):
        self.is_in_window = False
        if self.player() is not None:
            call("close_menu", self.player())

    def wake(self):
        """Closing the screen that shows in bed is how the game gets up."""
        if "waking" not in lacks and call("is_sleeping", self.player()):
            screen = get("screen", self.minecraft)
            if screen is not None:
                call("close_screen", screen)
