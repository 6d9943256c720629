"""One stay in the user's game: the body protocol on one side, and the bridge on the other."""

import asyncio
import json
from collections import deque
from typing import assert_never

import msgspec

from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable
from jevplayer_fsm.worlds.minecraft.body import Connection, messages, requests
from jevplayer_fsm.worlds.minecraft.body.baritone import gaze, wire
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.controls import Controls
from jevplayer_fsm.worlds.minecraft.body.baritone.gamedata import GameData
from jevplayer_fsm.worlds.minecraft.body.baritone.pack import Pack
from jevplayer_fsm.worlds.minecraft.body.baritone.primitives import Runner
from jevplayer_fsm.worlds.minecraft.body.baritone.senses import Snapshots
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import cell_of

_CAPABILITIES: tuple[messages.Capability, ...] = ("person", "sleep", "tell", "toss", "wear", "xray")
_DECODER = msgspec.json.Decoder(wire.News)
_KEY_BEFORE_F1 = 289  # in GLFW's numbering
_MOURNING_TICKS = 20
_PAUSED_AT_START = (
    "The game is paused. Go back to it, and the bot will begin. F3+P in the game stops it from "
    "pausing whenever another window has the focus."
)


class Session(Connection):
    def __init__(
        self,
        settings: Settings,
        data: GameData,
        report: wire.Report,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._settings = settings
        self._data = data
        self._report = report
        self._reader = reader
        self._writer = writer
        self._due: deque[messages.Message] = deque()
        self._early: list[messages.Message] | None = []
        """What the person does before the first snapshot, which the player would not yet hear."""
        self._controls = Controls(smooth=settings.smooth_look)
        self._runner = Runner(self._controls, self._due.append)
        self._pack = Pack(data.stack_sizes)
        self._snapshots = Snapshots(report.world)
        self._avatar: Avatar | None = None
        self._near = wire.Near()
        self._watched: frozenset[str] = frozenset()
        self._is_fair = True
        self._has_controls = False
        """Whether the bot may keep afloat and respawn, which it does unasked."""
        self._is_disabled = True
        self._has_told_of_pause = False
        self._dead_ticks = 0
        self._flushing: asyncio.Handle | None = None
        self._due.append(messages.Hello(messages.PROTOCOL, "baritone", frozenset(_CAPABILITIES)))

    async def close(self) -> None:
        """The bridge then lets go, and restores the user's settings."""
        self._writer.close()

    # What the player asks

    def send(self, request: requests.Request) -> None:
        match request:
            case requests.Join():
                self._join(request)
            case requests.Run():
                self._run(request)
            case requests.Cancel():
                self._runner.cancel("cancelled")
            case requests.Watch(blocks):
                self._watched = frozenset(blocks)
            case requests.Protect():
                if self._avatar and self._avatar.dimension == request.dimension:
                    self._avatar.grounds.protect(request)
            case requests.Tell(player, text) if player == self._report.username:
                self._controls.ask("say", text)
            case requests.Tell(player, text):
                self._controls.ask("tell", player, text)
            case requests.Draw():
                self._draw(request)
            case requests.Ping() | requests.Show():
                pass
            case _:
                assert_never(request)
        self._flush_soon()

    def _join(self, join: requests.Join) -> None:
        settings, world = self._settings, self._report.world
        self._is_fair = join.fair
        chosen = {
            "legitMine": join.fair,
            "smoothLook": join.smooth,
            "allowSprint": settings.allow_sprint,
        }
        wishes = {
            "baritone": {name: str(is_on).lower() for name, is_on in chosen.items()},
            "allow_multiplayer": settings.allow_multiplayer,
            "kill_key": _KEY_BEFORE_F1 + int(settings.hotkey_kill_switch[1:]),
            "card_key": _KEY_BEFORE_F1 + int(settings.hotkey_toggle_hud[1:]),
            "card": settings.hud_enabled,
        }
        self._controls.ask("begin", wishes)
        identity = f"{world.address} {world.name} {world.spawn}"
        self._due.append(messages.Joined(self._report.username, self._data.catalogue, identity))

    def _run(self, run: requests.Run) -> None:
        assert self._avatar, "the player asks for nothing before the first snapshot"
        self._has_controls = True
        self._runner.start(self._avatar, run)
        asyncio.get_running_loop().call_soon(self._begin, self._avatar)

    def _begin(self, avatar: Avatar) -> None:
        """Once the player's tick is over, and without losing a tick to the next frame."""
        if avatar.loader.is_ready:
            self._runner.step(avatar.ticks)
            self._flush_soon()

    def _draw(self, card: requests.Draw) -> None:
        """A resume gives the bot the controls, even while it has nothing to do with them."""
        self._controls.ask("card", *card.lines)
        if self._is_disabled and not card.is_disabled and not self._has_controls:
            self._has_controls = True
            self._controls.release()
        self._is_disabled = card.is_disabled

    def _flush_soon(self) -> None:
        """Written as soon as the tick is over, which does no I/O itself."""
        self._flushing = self._flushing or asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self) -> None:
        self._flushing = None
        self._write(self._controls.line())

    def _write(self, line: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(line)

    # What the bridge says

    async def receive(self) -> messages.Message:
        while not self._due:
            try:
                news = _DECODER.decode(await self._reader.readuntil())
            except (asyncio.IncompleteReadError, ConnectionError):
                return messages.Left("lost", "the world was left, or the bridge stopped")
            except (msgspec.DecodeError, UnicodeError, asyncio.LimitOverrunError) as error:
                return messages.Left("lost", f"the bridge sent something unreadable: {error}")
            self._hear(news)
        return self._due.popleft()

    def _hear(self, news: wire.News) -> None:
        match news:
            case wire.Frame():
                self._tick(news)
            case wire.Near():
                self._near = news
            case wire.Section() if self._avatar:
                self._avatar.loader.take(news)
            case wire.Idle(paused):
                self._idle(paused)
            case wire.Halt(cause):
                self._halt(cause)
            case wire.Heard(text):
                self._due.append(messages.Chat(text[:400]))
            case wire.Words(text):
                self._tell_of_person(messages.Typed(printable(text, 1000)))

    def _tell_of_person(self, message: messages.Message) -> None:
        (self._due if self._early is None else self._early).append(message)

    def _idle(self, paused: bool) -> None:
        self._flush_soon()
        if paused and self._early is None:
            self._due.append(messages.Paused())
        elif paused and not self._has_told_of_pause:
            self._has_told_of_pause = True
            self._due.append(messages.Notice(_PAUSED_AT_START))

    def _halt(self, cause: messages.HaltCause) -> None:
        """What the primitive asks as it ends goes out under the old count, and is dropped."""
        self._tell_of_person(messages.Halted(cause))
        self._runner.cancel("the person took the controls")
        self._flush()
        self._controls.note_halt()
        self._has_controls = False

    def _tick(self, frame: wire.Frame) -> None:
        avatar = self._locate(frame)
        if wanted := avatar.loader.requests(cell_of(frame.me.position)):
            self._write(json.dumps({"read": wanted}).encode() + b"\n")
        if self._near.palette:
            avatar.blocks.write(self._near, loads=False)
        avatar.update(frame)
        self._snapshots.note(frame.world, frame.light)
        for entity in avatar.creatures.to_inspect():
            self._controls.ask("inspect", entity)
        self._mind_death(avatar)
        if avatar.loader.is_ready:
            self._runner.step(avatar.ticks)
            if self._has_controls and not self._runner.is_busy:
                avatar.tread_water()
            is_walking = frame.going or self._controls.is_advancing
            is_aiming = self._runner.is_busy and self._controls.is_aiming
            if self._has_controls and (is_walking or not is_aiming):
                gaze.avert(avatar)
            self._due.append(self._snapshots.take(avatar))
            self._due += self._early or ()
            self._early = None
        self._flush_soon()

    def _locate(self, frame: wire.Frame) -> Avatar:
        """All that was known of the ground is dropped on entering another dimension."""
        avatar = self._avatar
        # The game writes it as ResourceKey[minecraft:dimension / minecraft:the_nether].
        dimension = wire.bare((frame.dimension or "").removesuffix("]").rpartition(" ")[2])
        if avatar is None or dimension not in ("", avatar.dimension):
            self._runner.cancel("left the world")
            avatar = self._avatar = Avatar(
                self._data, self._controls, self._pack, frame, dimension, fair=self._is_fair
            )
        avatar.sight.watched = self._watched
        return avatar

    def _mind_death(self, avatar: Avatar) -> None:
        self._dead_ticks = 0 if avatar.is_alive else self._dead_ticks + 1
        if self._dead_ticks == 1:
            self._runner.cancel("died")
            self._due.append(messages.Died())
        is_time = self._dead_ticks % (5 * _MOURNING_TICKS) == _MOURNING_TICKS
        if is_time and self._has_controls and not self._report.world.hardcore:
            self._controls.do("respawn")
