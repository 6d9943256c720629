# One frame a tick: what the game shows of the player and of what is around it.

from jevplayer_bridge.game.members import call, get, has, lacks, make
from system.pyj.minescript import entities, get_player, player_get_targeted_block, world_info

REACH = 4.5
NEAR, FAR = 16, 48


class Senses:
    def __init__(self, minecraft):
        self.minecraft = minecraft
        self.ticks = 0
        self.level = None
        self.window = ""
        self.target = None
        self.marks = []
        self.damage = None

    def frame(self):
        """What changes slowly is read on ticks of its own, so that no tick pays for it all."""
        player, level = get("player", self.minecraft), get("level", self.minecraft)
        me = get_player()
        self.target = player_get_targeted_block(REACH)
        frame = {
            "type": "frame",
            "me": me,
            "target": self.target and self.target.position,
            "food": call("food", call("food_data", player)),
            "air": call("air", player),
            "burning": call("is_on_fire", player),
            "on_ground": call("is_on_ground", player),
            "sleeping": call("is_sleeping", player),
            "blocked": get("is_blocked", player),
        }
        if self.ticks % 5 == 1:
            frame["far"] = entities(max_distance=FAR, sort="nearest", limit=64)
        else:
            frame["near"] = entities(max_distance=NEAR, sort="nearest", limit=24)
        if self.ticks % 10 == 0 or level is not self.level:
            self.level = level
            frame["world"] = world_info()
            frame["dimension"] = str(call("dimension", level))
            frame["light"] = light_at(level, me.position)
        self.add_window(frame, get("menu", player))
        if self.marks:
            frame["marks"] = JavaList(self.marks)
            self.marks = []
        damage = self.damage
        self.damage = None
        if damage:
            frame["hurt_by"] = damage.cause_uuid
        self.ticks += 1
        return frame

    def add_window(self, frame, menu):
        """As text, a list of stacks is quick to compare. It leaves out the wear of tools."""
        number, slots, cursor = get("menu_id", menu), call("slots", menu), call("cursor", menu)
        window = str(number) + slots.toString() + cursor.toString()
        if window != self.window or self.ticks % 20 == 3:
            self.window = window
            stacks = JavaList([describe(stack) for stack in slots])
            frame["window"] = JavaArray((number, stacks, describe(cursor)))

    def inspect(self, number):
        """Have the next frame tell what Minescript does not about an entity."""
        entity = call("entity", get("level", self.minecraft), int(number))
        if has("dropped", entity):
            item = str(call("item", call("dropped", entity)))
            self.marks.append(JavaArray((int(number), item)))
        elif has("is_aggressive", entity):
            is_kept = call("is_named", entity) or call("leash_holder", entity) is not None
            flags = (is_kept, call("is_baby", entity), call("is_aggressive", entity))
            self.marks.append(JavaArray((int(number), "") + flags))


def describe(stack):
    count = call("count", stack)
    if count == 0:
        return None
    name = str(call("item", stack))
    durability = call("durability", stack) if count == 1 else 0
    if durability == 0:
        return JavaArray((name, count))
    return JavaArray((name, count, durability - call("damage", stack), enchantments_of(stack)))


def enchantments_of(stack):
    levels = {}
    if "enchantments" not in lacks:
        held = call("enchantments", stack)
        for kind in call("enchantment_kinds", held):
            levels[call("enchantment_name", kind)] = call("enchantment_level", held, kind)
    return JavaMap(levels)


def light_at(level, position):
    if "light" in lacks:
        return 15  # so that no torch is wasted
    cell = make("cell", floor(position[0]), floor(position[1]), floor(position[2]))
    return call("brightness", level, get("block_light", None), cell)


def floor(number):
    return int(number) - (1 if number < int(number) else 0)
