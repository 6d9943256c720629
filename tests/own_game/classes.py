"""The game's and Baritone's classes, as far as reflection shows them to the bridge.

The signatures are written out here, apart from the bridge's table, and a call with the wrong
number of arguments or a float for an int fails as it would in Java.
"""

from types import SimpleNamespace as Object

DEFAULT_SETTINGS = {
    **dict.fromkeys(("allowbreak", "allowplace", "allowsprint", "allowwaterbucketfall"), True),
    **dict.fromkeys(("legitmine", "smoothlook", "allowinventory", "allowparkour"), False),
    **dict.fromkeys(("allowdiagonaldescend", "assumewalkonlava"), False),
    **{"backfill": False, "disconnectonarrival": False, "freelook": True},
    **{"allowbreakanyway": "", "maxfallheightnowater": "3"},
}
KEY_CODES = {87: "keyUp", 83: "keyDown", 65: "keyLeft", 68: "keyRight", 32: "keyJump"}
_PRIMITIVES = {"int": int, "double": float, "boolean": bool, "String": str}


class Member:
    """A field, or a method or constructor such as `getEntity(int)`."""

    def __init__(self, owner, signature, body):
        self._name, _, listed = signature.removesuffix(")").partition("(")
        self._parameters = listed.split(", ") if listed else []
        self._owner, self._body = owner.rpartition(".")[2], body
        self.get = body

    def getName(self):
        return self._name

    def getParameterTypes(self):
        return [
            Object(getSimpleName=lambda name=name: name, getClassLoader=lambda: None)
            for name in self._parameters
        ]

    def getDeclaringClass(self):
        return Object(isInstance=lambda it: it is not None and self._owner in it.classes)

    def invoke(self, target, arguments):
        for name, argument in zip(self._parameters, arguments, strict=True):
            assert type(argument) is _PRIMITIVES.get(name, type(argument)), (self._name, argument)
        return self._body(target, *arguments)

    def newInstance(self, arguments):
        return self.invoke(None, arguments)

    def set(self, target, value):
        setattr(target, self._name, value)


class JavaClass:
    def __init__(self, name, members):
        self._members = {each: Member(name, each, body) for each, body in members.items()}
        self.getField = self._members.__getitem__
        self.getConstructors = lambda: [m for s, m in self._members.items() if s[:4] == "new("]
        self.getMethods = lambda: [m for s, m in self._members.items() if "(" in s]


class Stacks(list):
    def toString(self):
        return ", ".join(stack.toString() for stack in self)


class Stack(Object):
    def __init__(self, facts):
        super().__init__(**facts or {"item": "minecraft:air", "count": 0})

    def toString(self):
        return f"{self.count} {self.item}"


def _itself(it, *_):
    return it


def _given(_, *arguments):
    return arguments[0] if len(arguments) == 1 else arguments


def _constants(*names):
    return {name: lambda _, name=name: name for name in names}


def _minecraft(game):
    def state(key):
        return lambda _: game.state[key]

    def does(order):
        return lambda _: game.client(order)

    def set_key(key, is_down):
        (game.keys_down.add if is_down else game.keys_down.discard)(key)
        game.client("use_key", is_down)

    def stop_using(*_):
        game.state["using"] = False
        game.client("stop_using")

    def entity(_, number):
        found = (each for each in game.state["entities"] if each["id"] == number)
        for each in found:
            marks = each["marks"]
            kinds = ["Mob"] * marks["mob"] + ["ItemEntity"] * bool(marks["item"])
            kinds += ["EnderMan"] * each["type"].endswith(".enderman")
            return Object(id=number, classes=kinds, **marks)
        return None

    return {
        "client.Minecraft": {
            "getInstance()": lambda _: game,
            **dict.fromkeys(("player", "options", "gameMode", "font", "screen"), _itself),
            "level": lambda _: game.levels.setdefault(game.state["dimension"], object()),
            "hasSingleplayerServer()": lambda _: game.address == "localhost",
        },
        "client.Options": _constants(*KEY_CODES.values(), "keyUse"),
        "client.KeyMapping": {
            "isDown()": lambda key: key in game.keys_down,
            "setDown(boolean)": set_key,
        },
        "client.multiplayer.ClientLevel": {
            "dimension()": lambda _: (
                f"ResourceKey[minecraft:dimension / minecraft:{game.state['dimension']}]"
            ),
            "getEntity(UUID)": None,
            "getEntity(int)": entity,
            "getBrightness(LightLayer, BlockPos)": lambda *_: game.state["light"],
        },
        "client.multiplayer.MultiPlayerGameMode": {
            "attack(Player, Entity)": lambda _, __, entity: game.client("attack", entity.id),
            "releaseUsingItem(Player)": stop_using,
        },
        "client.player.LocalPlayer": {
            "getFoodData()": _itself,
            "getAirSupply()": state("air"),
            "isOnFire()": state("burning"),
            "onGround()": state("on_ground"),
            "isSleeping()": state("sleeping"),
            "horizontalCollision": state("blocked"),
            "containerMenu": state("window"),
            "closeContainer()": does("close"),
            "respawn()": does("respawn"),
            "sendOverlayMessage(Component)": lambda _, text: game.action_bar.append(text),
            "swing(InteractionHand, boolean)": None,
            "swing(InteractionHand)": _itself,
        },
        "client.gui.screens.Screen": {"onClose()": does("wake")},
        "client.gui.Font": {"width(Component)": None, "width(String)": lambda _, it: 6 * len(it)},
        "client.gui.GuiGraphicsExtractor": {
            "fill(int, int, int, int, int)": lambda drawn, *box: drawn["boxes"].append(box),
            "text(Font, Component, int, int, int, boolean)": None,
            "text(Font, String, int, int, int, boolean)": (
                lambda drawn, _, text, *__: drawn["lines"].append(text)
            ),
        },
        "core.BlockPos": {"new(int, int, int)": _given},
        "core.Direction": {"valueOf(String)": _given},
        "core.Holder": {"getRegisteredName()": _itself},
        "network.chat.Component": {"literal(String)": _given},
        "resources.Identifier": {"parse(String)": _given},
        "world.InteractionHand": _constants("MAIN_HAND", "OFF_HAND"),
        "world.entity.LivingEntity": {
            "isUsingItem()": lambda it: game.state["using"] if it is game else it.using
        },
        "world.entity.Mob": {
            "isBaby()": lambda it: it.baby,
            "hasCustomName()": lambda it: it.named,
            "getLeashHolder()": lambda it: it.leashed or None,
            "isAggressive()": lambda it: it.aggressive,
        },
        "world.entity.item.ItemEntity": {"getItem()": _itself},
        "world.entity.monster.EnderMan": {"isCreepy()": lambda it: it.creepy},
        "world.food.FoodData": {"getFoodLevel()": state("food")},
        "world.inventory.AbstractContainerMenu": {
            "containerId": lambda window: window["id"],
            "getItems()": lambda window: Stacks(map(Stack, window["slots"])),
            "getCarried()": lambda window: Stack(window["cursor"]),
        },
        "world.inventory.ContainerInput": _constants("PICKUP", "QUICK_MOVE", "SWAP"),
        "world.item.ItemStack": {
            "getItem()": lambda it: it.item,
            "getCount()": lambda it: it.count,
            "getMaxDamage()": lambda it: it.durability,
            "getDamageValue()": lambda it: it.damage,
            "getEnchantments()": lambda it: it.enchantments,
        },
        "world.item.enchantment.ItemEnchantments": {"keySet()": list, "getLevel(Holder)": dict.get},
        "world.level.LightLayer": _constants("BLOCK"),
        "world.phys.BlockHitResult": {"new(Vec3, Direction, BlockPos, boolean)": _given},
        "world.phys.Vec3": {"new(double, double, double)": _given},
    }


def _baritone(game):
    def does(method):
        return lambda _, *given: game.client("baritone", method, *given)

    def apply_setting(_, __, name, text):
        setting = game.settings[name]
        setting.value = text == "true" if isinstance(setting.value, bool) else text

    def go(_, cell):
        game.share_settings()
        game.client("baritone", "go", cell)

    def use(_, __, ___, hand):
        """Whether the use lasts is known to the client, which says so with the next tick."""
        game.state["using"] = True
        game.client("use_item", hand)

    parts = ("CustomGoalProcess", "PathingBehavior", "InputOverrideHandler", "PlayerContext")
    return {
        "BaritoneAPI": {"getProvider()": _itself, "getSettings()": _itself},
        "IBaritoneProvider": {"getPrimaryBaritone()": _itself},
        "IBaritone": {f"get{part}()": _itself for part in parts},
        "Settings": {"byLowerName": lambda _: game.settings},
        "Settings$Setting": {"value": lambda setting: setting.value},
        # Alone, `cancelEverything` lets a move run on that is unsafe to break off.
        "behavior.IPathingBehavior": {
            "cancelEverything()": _itself,
            "forceCancel()": does("cancel"),
        },
        "pathing.goals.GoalBlock": {"new(BlockPos)": None, "new(int, int, int)": _given},
        "process.ICustomGoalProcess": {
            "setGoalAndPath(Goal)": go,
            "isActive()": lambda _: game.state["going"],
        },
        "utils.IInputOverrideHandler": {
            "setInputForceState(Input, boolean)": does("force"),
            "clearAllKeys()": does("clear"),
        },
        "utils.IPlayerContext": {"playerController()": _itself},
        "utils.IPlayerController": {
            "windowClick(int, int, int, ContainerInput, Player)": (
                lambda _, *click: game.client("click", *click[:4])
            ),
            "processRightClickBlock(LocalPlayer, Level, InteractionHand, BlockHitResult)": (
                lambda *given: game.client("use_block", given[-1][2], given[-1][1])
            ),
            "processRightClick(LocalPlayer, Level, InteractionHand)": use,
            "setHittingBlock(boolean)": _itself,
            "resetBlockRemoving()": does("stopDigging"),
        },
        "utils.SettingsUtil": {"parseAndApply(Settings, String, String)": apply_setting},
        "utils.input.Input": {"valueOf(String)": _given},
    }


def classes(game, without):
    """By name. A class or a member is left out if its name holds one of the words `without`."""
    hud = {
        "addLast(Identifier, HudElement)": lambda _, *element: game.hud.update([element]),
        "removeElement(Identifier)": lambda _, name: game.hud.pop(name),
    }
    members = {
        **{f"net.minecraft.{name}": each for name, each in _minecraft(game).items()},
        **{f"baritone.api.{name}": each for name, each in _baritone(game).items()},
        "net.fabricmc.fabric.api.client.rendering.v1.hud.HudElementRegistry": hud,
    }

    def kept(things):
        return {name: it for name, it in things.items() if not any(w in name for w in without)}

    return {name: JavaClass(name, kept(each)) for name, each in kept(members).items()}
