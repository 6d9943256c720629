# Every Java name of the game and of Baritone that the bridge uses. No other file holds one.
#
# An entry is a class and a member: a field, `method(parameters)` or `new(parameters)`. A parameter
# is the simple name of its type, or `_` for any. The bridge does without a name that is OPTIONAL.

MINECRAFT = "net.minecraft.client.Minecraft"
PLAYER = "net.minecraft.client.player.LocalPlayer"
LEVEL = "net.minecraft.client.multiplayer.ClientLevel"
OPTIONS = "net.minecraft.client.Options"
GAME_MODE = "net.minecraft.client.multiplayer.MultiPlayerGameMode"
HAND = "net.minecraft.world.InteractionHand"
KEY = "net.minecraft.client.KeyMapping"
MENU = "net.minecraft.world.inventory.AbstractContainerMenu"
CLICK = "net.minecraft.world.inventory.ContainerInput"
STACK = "net.minecraft.world.item.ItemStack"
ENCHANTMENTS = "net.minecraft.world.item.enchantment.ItemEnchantments"
LIVING = "net.minecraft.world.entity.LivingEntity"
MOB = "net.minecraft.world.entity.Mob"
GRAPHICS = "net.minecraft.client.gui.GuiGraphicsExtractor"
HUD = "net.fabricmc.fabric.api.client.rendering.v1.hud.HudElementRegistry"

GAME = {
    "26.1": {
        # The game
        "minecraft": (MINECRAFT, "getInstance()"),
        "player": (MINECRAFT, "player"),
        "level": (MINECRAFT, "level"),
        "is_single_player": (MINECRAFT, "hasSingleplayerServer()"),
        "dimension": (LEVEL, "dimension()"),
        # The person's keys
        "options": (MINECRAFT, "options"),
        "key_forward": (OPTIONS, "keyUp"),
        "key_back": (OPTIONS, "keyDown"),
        "key_left": (OPTIONS, "keyLeft"),
        "key_right": (OPTIONS, "keyRight"),
        "key_jump": (OPTIONS, "keyJump"),
        "key_use": (OPTIONS, "keyUse"),
        "is_down": (KEY, "isDown()"),
        "set_down": (KEY, "setDown(boolean)"),
        # The body
        "food_data": (PLAYER, "getFoodData()"),
        "food": ("net.minecraft.world.food.FoodData", "getFoodLevel()"),
        "air": (PLAYER, "getAirSupply()"),
        "is_on_fire": (PLAYER, "isOnFire()"),
        "is_on_ground": (PLAYER, "onGround()"),
        "is_sleeping": (PLAYER, "isSleeping()"),
        "is_blocked": (PLAYER, "horizontalCollision"),
        "respawn": (PLAYER, "respawn()"),
        "screen": (MINECRAFT, "screen"),
        "close_screen": ("net.minecraft.client.gui.screens.Screen", "onClose()"),
        # Windows
        "menu": (PLAYER, "containerMenu"),
        "close_menu": (PLAYER, "closeContainer()"),
        "menu_id": (MENU, "containerId"),
        "slots": (MENU, "getItems()"),
        "cursor": (MENU, "getCarried()"),
        "pick": (CLICK, "PICKUP"),
        "shift": (CLICK, "QUICK_MOVE"),
        "swap": (CLICK, "SWAP"),
        "item": (STACK, "getItem()"),
        "count": (STACK, "getCount()"),
        "durability": (STACK, "getMaxDamage()"),
        "damage": (STACK, "getDamageValue()"),
        "enchantments": (STACK, "getEnchantments()"),
        "enchantment_kinds": (ENCHANTMENTS, "keySet()"),
        "enchantment_level": (ENCHANTMENTS, "getLevel(_)"),
        "enchantment_name": ("net.minecraft.core.Holder", "getRegisteredName()"),
        # Hands
        "hand": (HAND, "MAIN_HAND"),
        "off_hand": (HAND, "OFF_HAND"),
        "is_using": (LIVING, "isUsingItem()"),
        "swing": (PLAYER, "swing(_)"),
        "game_mode": (MINECRAFT, "gameMode"),
        "attack": (GAME_MODE, "attack(_, _)"),
        "stop_using": (GAME_MODE, "releaseUsingItem(_)"),
        "cell": ("net.minecraft.core.BlockPos", "new(int, int, int)"),
        "point": ("net.minecraft.world.phys.Vec3", "new(double, double, double)"),
        "side": ("net.minecraft.core.Direction", "valueOf(String)"),
        "hit": ("net.minecraft.world.phys.BlockHitResult", "new(Vec3, _, _, boolean)"),
        # Creatures
        "entity": (LEVEL, "getEntity(int)"),
        "dropped": ("net.minecraft.world.entity.item.ItemEntity", "getItem()"),
        "is_baby": (MOB, "isBaby()"),
        "is_named": (MOB, "hasCustomName()"),
        "leash_holder": (MOB, "getLeashHolder()"),
        "is_aggressive": (MOB, "isAggressive()"),
        "is_screaming": ("net.minecraft.world.entity.monster.EnderMan", "isCreepy()"),
        # Light
        "brightness": (LEVEL, "getBrightness(LightLayer, _)"),
        "block_light": ("net.minecraft.world.level.LightLayer", "BLOCK"),
        # The card
        "add_to_hud": (HUD, "addLast(_, _)"),
        "remove_from_hud": (HUD, "removeElement(_)"),
        "identifier": ("net.minecraft.resources.Identifier", "parse(String)"),
        "font": (MINECRAFT, "font"),
        "width": ("net.minecraft.client.gui.Font", "width(String)"),
        "fill": (GRAPHICS, "fill(int, int, int, int, int)"),
        "text": (GRAPHICS, "text(_, String, int, int, int, boolean)"),
        # The action bar
        "set_action_bar": (PLAYER, "sendOverlayMessage(_)"),
        "literal": ("net.minecraft.network.chat.Component", "literal(String)"),
    },
}

INSTANCE = "baritone.api.IBaritone"
GOALS = "baritone.api.process.ICustomGoalProcess"
INPUT = "baritone.api.utils.IInputOverrideHandler"
CONTROLLER = "baritone.api.utils.IPlayerController"

BARITONE = {
    "provider": ("baritone.api.BaritoneAPI", "getProvider()"),
    "baritone": ("baritone.api.IBaritoneProvider", "getPrimaryBaritone()"),
    "goals": (INSTANCE, "getCustomGoalProcess()"),
    "goal": ("baritone.api.pathing.goals.GoalBlock", "new(int, int, int)"),
    "go": (GOALS, "setGoalAndPath(_)"),
    "is_going": (GOALS, "isActive()"),
    "pathing": (INSTANCE, "getPathingBehavior()"),
    "cancel_everything": ("baritone.api.behavior.IPathingBehavior", "cancelEverything()"),
    "force_cancel": ("baritone.api.behavior.IPathingBehavior", "forceCancel()"),
    "inputs": (INSTANCE, "getInputOverrideHandler()"),
    "input": ("baritone.api.utils.input.Input", "valueOf(String)"),
    "force_input": (INPUT, "setInputForceState(_, boolean)"),
    "clear_inputs": (INPUT, "clearAllKeys()"),
    "context": (INSTANCE, "getPlayerContext()"),
    "controller": ("baritone.api.utils.IPlayerContext", "playerController()"),
    "click": (CONTROLLER, "windowClick(int, int, int, _, _)"),
    "use_block": (CONTROLLER, "processRightClickBlock(_, _, _, _)"),
    "use_item": (CONTROLLER, "processRightClick(_, _, _)"),
    "set_digging": (CONTROLLER, "setHittingBlock(boolean)"),
    "stop_digging": (CONTROLLER, "resetBlockRemoving()"),
    "settings": ("baritone.api.BaritoneAPI", "getSettings()"),
    "settings_by_name": ("baritone.api.Settings", "byLowerName"),
    "setting_value": ("baritone.api.Settings$Setting", "value"),
    "apply_setting": ("baritone.api.utils.SettingsUtil", "parseAndApply(_, String, String)"),
}

# Baritone's settings while the bot has the controls. JevPlayer supplies those that are None.
# Baritone can spare blocks by type but not by place, so it may neither break nor build.
SETTINGS = {
    "legitMine": None,
    "smoothLook": None,
    "allowSprint": None,
    "allowBreak": "false",
    "allowBreakAnyway": "air",
    "allowPlace": "false",
    "allowDiagonalDescend": "false",
    "assumeWalkOnLava": "false",
    "allowInventory": "false",
    "allowParkour": "false",
    "allowWaterBucketFall": "false",
    "backfill": "false",
    "disconnectOnArrival": "false",
    "freeLook": "false",
    "maxFallHeightNoWater": "3",
}

OPTIONAL = {
    "card": ("add_to_hud", "remove_from_hud", "identifier", "font", "width", "fill", "text"),
    "action bar": ("set_action_bar", "literal"),
    "light": ("brightness", "block_light"),
    "enchantments": ("enchantments", "enchantment_kinds", "enchantment_level", "enchantment_name"),
    "endermen": ("is_screaming",),
    "waking": ("screen", "close_screen"),
}
