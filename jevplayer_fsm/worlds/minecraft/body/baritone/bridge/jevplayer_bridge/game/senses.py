# One frame a tick: what the game shows of the player and of what is around it.

from jevplayer_bridge.game.members import ask, call, get, has, lacks, make
from system.pyj.minescript import entities, get_player, player_get_targeted_block, world_info

Queue = JavaClass("java.util.concurrent.LinkedBlockingQueue")

REACH = 4.5
MOST_FAULTS = 40
NEAR, FAR = (16, 24), (48, 64)  # how far entities are listed, and how many


class Senses:
    def __init__(self, minecraft, goals):
        self.minecraft = minecraft
        self.goals = goals
        self.ticks = 0
        self.frames = 0
        self.faults = 0
        self.level = None
        self.window = ""
        self.marks = Queue()
        self.damage = None

    def glance(self, done):
        """On the game's thread, since no other may go through the entities. Returns the rest."""
        self.ticks += 1
        is_far = self.ticks % 5 == 1
        reach, most = FAR if is_far else NEAR
        around = entities(max_distance=reach, sort="nearest", limit=most)
        return lambda: self.try_frame(done, "far" if is_far else "near", around)

    def try_frame(self, done, scope, around):
        """The game may change its world under a read. Only a fault that keeps coming is one."""
        try:
            frame = self.frame(done, scope, around)
        except Exception as error:
            self.faults += 1
            if self.faults > MOST_FAULTS:
                raise error
            self.level = None
            self.window = ""
            return {"type": "idle", "paused": False}
        self.faults = 0
        return frame

    def frame(self, done, scope, around):
        """On the writer's thread, a moment later: plain fields and blocks, which it may read."""
        player, level = get("player", self.minecraft), get("level", self.minecraft)
        self.frames += 1
        selves = [entity for entity in around if entity.local]  # the dead are not among them
        frame = {"type": "frame", "done": done, "me": selves[0] if selves else get_player()}
        frame[scope] = around
        frame["target"] = crosshair()
        frame["marks"] = JavaList([self.marks.poll() for _ in range(self.marks.size())])
        frame["going"] = ask("is_going", self.goals)
        frame["food"] = ask("food", ask("food_data", player))
        frame["air"] = ask("air", player)
        frame["burning"] = ask("is_on_fire", player)
        frame["on_ground"] = ask("is_on_ground", player)
        frame["sleeping"] = ask("is_sleeping", player)
        frame["using"] = ask("is_using", player)
        frame["blocked"] = get("is_blocked", player)
        if self.frames % 10 == 0 or level is not self.level:
            self.level = level
            frame["world"] = world_info()
            frame["dimension"] = str(ask("dimension", level))
            frame["light"] = light_at(level, frame["me"].position)
        self.add_window(frame, get("menu", player))
        damage = self.damage
        if damage:
            self.damage = None
            frame["hurt_by"] = damage.cause_uuid
        return frame

    def add_window(self, frame, menu):
        """As text, a list of stacks is quick to compare. It leaves out the wear of tools."""
        number, slots, cursor = get("menu_id", menu), ask("slots", menu), ask("cursor", menu)
        window = str(number) + slots.toString() + cursor.toString()
        if window != self.window or self.frames % 20 == 3:
            self.window = window
            stacks = JavaList([describe(stack) for stack in slots])
            frame["window"] = JavaArray((number, stacks, describe(cursor)))

    def inspect(self, number):
        """Have the next frame tell what Minescript does not about an entity."""
        entity = call("entity", get("level", self.minecraft), int(number))
        if has("dropped", entity):
            item = str(ask("item", ask("dropped", entity)))
            self.marks.add(JavaArray((int(number), item)))
        elif has("is_aggressive", entity):
            is_kept = ask("is_named", entity) or ask("leash_holder", entity) is not None
            flags = (is_kept, ask("is_baby", entity), ask("is_aggressive", entity))
            moods = (ask("is_using", entity), is_screaming(entity))
            self.marks.add(JavaArray((int(number), "") + flags + moods))


def is_screaming(entity):
    return "endermen" not in lacks and has("is_screaming", entity) and ask("is_screaming", entity)


def crosshair():
    target = player_get_targeted_block(REACH)
    return target and target.position


def describe(stack):
    count = ask("count", stack)
    if count == 0:
        return None
    name = str(ask("item", stack))
    durability = ask("durability", stack) if count == 1 else 0
    if durability == 0:
        return JavaArray((name, count))
    return JavaArray((name, count, durability - ask("damage", stack), enchantments_of(stack)))


def enchantments_of(stack):
    levels = {}
    if "enchantments" not in lacks:
        held = ask("enchantments", stack)
        for kind in ask("enchantment_kinds", held):
            levels[ask("enchantment_name", kind)] = call("enchantment_level", held, kind)
    return JavaMap(levels)


def light_at(level, position):
    if "light" in lacks:
        return 15  # so that no torch is wasted
    cell = make("cell", floor(position[0]), floor(position[1]), floor(position[2]))
    return call("brightness", level, get("block_light", None), cell)


def floor(number):
    return int(number) - (1 if number < int(number) else 0)
