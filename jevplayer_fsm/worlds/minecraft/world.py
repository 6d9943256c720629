"""Joins the parts into the `World` that the player drives."""

import asyncio
from collections.abc import Callable, Hashable, Mapping, Sequence

from loguru import logger
from msgspec.structs import asdict

from jevplayer_fsm.errors import InputError, WorldForbidden
from jevplayer_fsm.protocols.scenic import Sight
from jevplayer_fsm.protocols.world import (
    Condition,
    Option,
    Reflex,
    Skill,
    Snapshot,
    Traits,
    View,
    World,
    WorldContext,
)
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft import view
from jevplayer_fsm.worlds.minecraft.body import Body
from jevplayer_fsm.worlds.minecraft.body.baritone.body import BaritoneBody
from jevplayer_fsm.worlds.minecraft.body.link import Link
from jevplayer_fsm.worlds.minecraft.body.messages import (
    Chat,
    Died,
    Halted,
    Joined,
    Load,
    Message,
    Paused,
    Result,
    Scenery,
    Senses,
    Typed,
)
from jevplayer_fsm.worlds.minecraft.body.mineflayer.body import MineflayerBody
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import creature
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.goals.errands import CHESTS
from jevplayer_fsm.worlds.minecraft.journey import Journey
from jevplayer_fsm.worlds.minecraft.keeper import Keeper
from jevplayer_fsm.worlds.minecraft.keyboard import Keyboard
from jevplayer_fsm.worlds.minecraft.manners import Manners
from jevplayer_fsm.worlds.minecraft.memory.sightings import Grave
from jevplayer_fsm.worlds.minecraft.offers.danger import with_peril
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu
from jevplayer_fsm.worlds.minecraft.orders.owners import Owners
from jevplayer_fsm.worlds.minecraft.orders.servant import MinecraftServant
from jevplayer_fsm.worlds.minecraft.reflexes import Reflexes
from jevplayer_fsm.worlds.minecraft.scene import Scene
from jevplayer_fsm.worlds.minecraft.skills import buckets, framing, portals, roaming, travel
from jevplayer_fsm.worlds.minecraft.skills.depths import LAVA_SOUND
from jevplayer_fsm.worlds.minecraft.skills.fighting import is_near
from jevplayer_fsm.worlds.minecraft.terrain import FLOOR, LAVA, WATER
from jevplayer_fsm.worlds.minecraft.whispers import Whispers

_LATE_TICK_SECONDS = 0.25
_ALERT_TICKS = 80  # a monster that ducks out of view is still a threat
_FIRST_LOOK_TICKS = 20
_AGE_TICKS = 100
_APPRAISE_TICKS = 10
_DEADLY_PLUNGE = 3  # blocks in a quarter of a second
_ALWAYS_WATCHED = (
    game.STONE.union(
        game.STATIONS,
        CHESTS,
        travel.PORTAL_BLOCK,
        buckets.LIQUIDS,
        framing.OBSIDIAN,
        roaming.BRICKS,
    )
    | LAVA_SOUND
)


class MinecraftWorld(World):
    # These need the version's data, and so exist from the first `Joined` on.
    _bot: Bot
    _agenda: Agenda
    _manners: Manners
    _menu: Menu
    _reflexes: Reflexes
    _owners: Owners
    _servant: MinecraftServant
    _keeper: Keeper
    _scene: Scene
    _journey: Journey

    def __init__(self, context: WorldContext, body: Body | None = None) -> None:
        self._context = context
        self._link = Link(context.settings, body or _body_for(context.settings), self._receive)
        self._whispers = Whispers(context.settings.owners, context.owner, self._link.tell)
        self._keyboard = Keyboard(context.settings, context.owner, self._link, self._whispers)
        self._ticked = asyncio.Event()
        self._reported: Condition | None = None
        """What the body has said of the game, while that is paused or may not be played."""
        self._version: str | None = None
        self._load: Load | None = None
        self._death = ""
        self._alert_until = (0, 0)
        self._situation: Hashable = None
        self._appraised: Mapping[str, int] | None = None
        self._appraise_at = 0

    @property
    def traits(self) -> Traits:
        return Traits(
            ticks_per_second=TICKS_PER_SECOND,
            turn_based=False,
            respawns=True,
            milestones=[goal.name for goal in self._agenda.milestones] if self._version else (),
            legend=view.LEGEND,
            watch_pacing=True,
            actions=view.ACTIONS,
        )

    async def open(self) -> None:
        await self._link.open()
        for _ in range(_FIRST_LOOK_TICKS):  # so that the first menu knows of the trees
            await self.next_tick()
        for _ in range(_AGE_TICKS):
            if self._bot.senses.age is not None:
                break
            await self.next_tick()
        await self._keeper.open(self._context.recall)

    async def close(self) -> None:
        self._keyboard.close()
        try:
            await self._link.close()
        finally:
            if self._version:
                await self._keeper.close()

    def servant(self) -> MinecraftServant:
        return self._servant

    async def next_tick(self) -> None:
        """The body's snapshots are the clock. Without them a timer stands in, but in no pause."""
        was_paused = self._is_paused
        await self._await_snapshot()
        while was_paused and self._is_paused:
            await self._await_snapshot()

    @property
    def _is_paused(self) -> bool:
        return self._reported is Condition.PAUSED and not self._link.absence

    async def _await_snapshot(self) -> None:
        try:
            self._link.check()
        except WorldForbidden as error:  # the person has left their world for a server
            logger.warning("{}", error)
            self._context.owner.kill(by="settings")
            self._reported = Condition.OVER
        patience = 1 / TICKS_PER_SECOND if self._link.absence else _LATE_TICK_SECONDS
        timer = asyncio.get_running_loop().call_later(patience, self._ticked.set)
        await self._ticked.wait()
        self._ticked.clear()
        timer.cancel()

    def _receive(self, message: Message) -> None:
        match message:
            case Senses():
                with self._context.meter.overhead:
                    self._perceive(message)
                self._load = message.load or self._load
                self._reported = None
                self._ticked.set()
            case Scenery():
                with self._context.meter.overhead:
                    self._scene.take(message)
            case Result():
                self._bot.answered(message)
            case Chat():
                self._whispers.hear(message.text)
            case Died():
                self._die()
            case Joined():
                self._join(message)
            case Paused():
                self._reported = Condition.PAUSED
            case Halted():
                self._keyboard.note_halt(message.cause)
            case Typed():
                self._keyboard.hear(message.text)

    def _perceive(self, senses: Senses) -> None:
        self._bot.perceive(senses)
        self._keeper.update()
        self._owners.update()
        self._manners.update()
        self._whispers.update()
        if senses.map:
            self._journey.update()
        if senses.terrain and senses.dimension == game.NETHER:
            portals.mark_the_way(self._bot)

    def _on_order(self) -> None:
        self._manners.rebrief()
        self._keeper.save_soon()

    def _join(self, joined: Joined) -> None:
        logger.info("Joined Minecraft {} as {}", joined.catalogue.version, joined.username)
        self._keyboard.note_join(joined.username)
        if self._version is None:
            knowledge = Knowledge(joined.catalogue)
            bot = Bot(knowledge, self._link.send, sprint=self._context.settings.allow_sprint)
            agenda = Agenda(bot, self._context.until)
            self._bot, self._agenda, self._reflexes = bot, agenda, Reflexes(bot)
            self._menu = Menu(agenda.offers)
            self._manners = Manners(bot, self._context.settings, self._whispers.announce)
            self._owners = Owners(bot, self._context.settings.owners, self._keyboard.name)
            self._servant = MinecraftServant(
                bot, agenda, self._owners, self._whispers, self._on_order
            )
            self._keeper = Keeper(
                bot, agenda, self._servant, self._manners, self._whispers.announce
            )
            self._scene, self._journey = Scene(bot), Journey(bot, self._context.settings)
            self._version = knowledge.version
            ores = {block for block in knowledge.blocks if block.endswith("_ore")}
            bot.watch(_ALWAYS_WATCHED.union(ores, knowledge.logs))
        else:
            self._bot.watch()
            self._scene.forget()
            self._manners.rebrief()
        self._keeper.note_join(joined)
        self._bot.capabilities = self._link.capabilities

    def _die(self) -> None:
        bot = self._bot
        self._death = _cause_of_death(bot)
        self._journey.note_death(self._death)
        self._agenda.forfeit()
        # What lies in lava is burnt, and what lies under water is not worth drowning for.
        if bot.count(game.tools("pickaxe")) and self._death not in ("lava", "drowning"):
            gone_at, last = bot.tick + game.DROP_TICKS, bot.memory.grave
            # One who dies while picking up may not have got to the rods yet.
            was_precious = last is not None and last.is_precious and bot.tick < last.gone_at
            is_precious = was_precious or bot.count(game.TROPHIES) > 0
            bot.memory.grave = Grave(bot.feet, bot.senses.cover > 3, gone_at, is_precious)
        if not bot.is_in_overworld and not bot.armour_pieces:
            bot.memory.grave = None  # it died on the way to its things, and does not try twice

    def sense(self) -> Snapshot:
        bot, agenda = self._bot, self._agenda
        condition, cause = Condition.ALIVE, ""
        if self._reported is Condition.OVER:
            condition = Condition.OVER
        elif self._link.absence:
            condition, cause = Condition.AWAY, self._link.absence
        elif not bot.senses.alive:
            condition, cause = Condition.DEAD, self._death
        elif self._is_paused:
            condition, cause = Condition.PAUSED, "in the game"
        elif bot.threats or bot.tick >= self._appraise_at or bot.inventory is not self._appraised:
            self._appraise()
        return Snapshot(
            position=bot.senses.position,
            inventory=bot.inventory,
            milestones=agenda.met,
            milestone=agenda.current.name,
            situation=self._situation,
            condition=condition,
            cause=cause,
        )

    def _appraise(self) -> None:
        """What changes slowly is not worked out on every tick."""
        bot = self._bot
        self._appraise_at, self._appraised = bot.tick + _APPRAISE_TICKS, bot.inventory
        self._agenda.update()
        self._situation = view.health_band(bot), view.hunger_band(bot), self._alert(), bot.is_night

    def _alert(self) -> int:
        """A point each for a monster in range, one near, and a wound. It falls slowly."""
        bot, (in_range, near) = self._bot, self._alert_until
        if bot.threat_within(16):
            in_range = bot.tick + _ALERT_TICKS
            near = in_range if any(is_near(bot, each) for each in bot.threats) else near
            self._alert_until = in_range, near
        return (bot.tick < in_range) + (bot.tick < near) + bot.is_under_attack

    def reflexes(self) -> Sequence[Reflex]:
        return self._reflexes.due()

    def menu(self, running: str | None) -> Sequence[Option]:
        options = self._servant.narrow(self._manners.allowed(self._menu.options(running)))
        return with_peril(self._bot, options)

    def describe(self) -> Mapping[str, object]:
        return view.describe(self._bot, self._agenda)

    def unstick(self) -> Skill:
        return travel.step_aside(self._bot)

    def move_on(self) -> Skill:
        return travel.move_on(self._bot)

    def release(self) -> None:
        if self._version:
            self._bot.release()

    def replan(self) -> None:
        self._agenda.restart()

    def view(self) -> View:
        return self.glimpse()()

    def glimpse(self) -> Callable[[], View]:
        return view.glimpse(self._bot, self._agenda)

    def show(self, sight: Sight, since: int) -> object:
        return self._scene.frame(since) if sight == "scene" else self._journey.since(since)

    def measurements(self) -> Mapping[str, float]:
        load = asdict(self._load) if self._load else {}
        figures = {f"sidecar_{name}": round(value, 1) for name, value in load.items()}
        return figures | {"reconnects": self._link.reconnects}

    @staticmethod
    def diagnose(settings: Settings) -> Sequence[str]:
        try:
            return _body_for(settings).problems()
        except InputError as error:
            return [str(error)]


def _body_for(settings: Settings) -> Body:
    return BaritoneBody(settings) if settings.body == "baritone" else MineflayerBody(settings)


def _cause_of_death(bot: Bot) -> str:
    """A guess from the last snapshot. The server's own message is chat, which anyone can forge."""
    senses = bot.senses
    killer = next((each for each in senses.monsters if each.id == senses.hurt_by), None)
    monster = bot.threats[0] if bot.threats else None
    if killer:
        return killer.name
    causes = {
        "lava": LAVA in senses.touching,
        "drowning": senses.head == WATER and senses.air < 1,
        "suffocation": senses.head in FLOOR,
        "fall": bot.track[0][1] - senses.position[1] > _DEADLY_PLUNGE,
        monster.name if monster else "": monster and monster.distance < 5,
        "fire": senses.burning,
        "starvation": senses.food == 0,
        "fireball": any(creature(each.name).flies for each in bot.threats),
        "arrow": any(creature(each.name).shoots for each in bot.threats),
    }
    otherwise = "unknown" if senses.on_ground else "fall"
    return next((cause for cause, fits in causes.items() if fits), otherwise)
