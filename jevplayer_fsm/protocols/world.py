"""What the player needs from a survival game.

Each tick the player calls `sense`, then `reflexes`, checks its watchdogs, steps the running skill
once and calls `advance`. None of these may wait. A decision calls `menu` and `describe`.
"""

from collections.abc import Callable, Generator, Hashable, Mapping, Sequence
from enum import Enum, IntEnum, auto
from typing import Final, Literal, Protocol, TypeAlias, runtime_checkable

from msgspec import Struct

from jevplayer_fsm.meter import Meter
from jevplayer_fsm.settings import Settings


class Waiting(Enum):
    WAITING = auto()


WAITING: Final = Waiting.WAITING
"""Yielded by a skill that stands still for a reason, so that it is not taken to be stuck."""

Skill: TypeAlias = Generator[Waiting | None, None, None]
"""Works the world's controls, and yields once a tick.

It returns when the world shows that it succeeded, and raises `SkillFailed` to give up. Returning
before the first yield changed nothing, and counts as failing. A cancelled skill is closed.
"""


class Need(IntEnum):
    """What an option serves, the most pressing first. A need that is not pressing is `SPARE`."""

    DANGER = auto()
    HEALTH = auto()
    FOOD = auto()  # and water
    SHELTER = auto()  # and sleep
    MILESTONE = auto()
    SPARE = auto()


class Option(Struct, frozen=True, kw_only=True):
    """A menu entry: a skill that can be carried out now."""

    name: str
    need: Need
    gain: str
    """For the model, with the arithmetic done: "2 wood, enough for the table"."""
    cost: str
    """For the model, in the same units for every option: "about 4 s"."""
    rating: float
    """The world's own opinion. The heuristic takes the highest, and it settles ties elsewhere."""
    limit_seconds: float
    """Game time after which the skill has failed, waits included."""
    skill: Callable[[], Skill]
    goal: str = ""
    """For people: what it works toward, if that is not `View.goal`."""


class Reflex(Struct, frozen=True, kw_only=True):
    """An emergency routine. It keeps the controls until it ends, or a more urgent one is due."""

    name: str
    urgency: int
    limit_seconds: float
    skill: Callable[[], Skill]


class Condition(Enum):
    ALIVE = auto()
    DEAD = auto()
    AWAY = auto()  # the connection is lost, and the world is restoring it
    OVER = auto()  # the game has ended, and the body is alive
    PAUSED = auto()  # by a person; after one such snapshot, `next_tick` waits for them


class Snapshot(Struct, frozen=True, kw_only=True):
    """What the player checks on every tick. Nothing in it may be changed afterwards."""

    position: tuple[float, ...]
    inventory: Mapping[str, int]
    """Things carried. Vitals do not belong here, since their drift would hide a stall."""
    milestones: frozenset[str]
    """Those met so far, or met now: the player remembers the first time."""
    milestone: str
    """The one being worked toward."""
    situation: Hashable
    """Coarse bands of health, hunger, threat and daylight. A change asks for a decision."""
    condition: Condition = Condition.ALIVE
    cause: str = ""
    """Why the body is dead or away."""


class Tile(Struct, frozen=True):
    name: str
    colour: str
    """As `#rrggbb`."""
    symbol: str = "  "
    """Two terminal columns, drawn on that colour."""


class Whereabouts(Struct, frozen=True):
    """Where and when the bot is, in a game with coordinates that people use."""

    position: tuple[int, ...]
    dimension: str
    time_of_day: str
    """As on a clock: `18:30`."""


class View(Struct, frozen=True, kw_only=True):
    """What the bot sees, for people."""

    rows: Sequence[str]
    """A map from above, one character a tile. `Traits.legend` gives their meaning."""
    gauges: Mapping[str, tuple[float, float]]
    """Each vital's value and maximum."""
    whereabouts: Whereabouts | None = None
    goal: str = ""
    """What is really being worked on, in words."""
    plan: Sequence[str] = ()
    """The next steps towards it."""


class Traits(Struct, frozen=True, kw_only=True):
    ticks_per_second: int
    turn_based: bool
    """True if the game stands still until `advance`, and so can wait for a decision."""
    respawns: bool
    milestones: Sequence[str]
    """In the order in which they are usually met."""
    legend: Mapping[str, Tile]
    watch_pacing: bool = False
    """Whether a minute of effort with no new place and no gain counts as being stuck."""
    actions: Sequence[str] = ()
    """The names that a menu may hold, by which advice that comes too early is recognised."""


class Card(Struct, frozen=True):
    """The status, for a game that draws it itself."""

    lines: tuple[str, ...]
    is_disabled: bool


class Owner(Protocol):
    """The owner's controls, for a world in which the owner can reach the bot."""

    def kill(self, by: str) -> None: ...

    def resume(self, by: str) -> None: ...

    def take_over(self, by: str) -> None:
        """A person has begun to move the body by hand."""

    def advise(self, text: str) -> None: ...

    def card(self) -> Card: ...

    def headline(self) -> str:
        """The status in one line."""

    async def order(self, text: str, by: str) -> str:
        """Give an order, and return the reply. Raises a `JevPlayerError` that says why not."""


Recall: TypeAlias = Literal["saved", "fresh", "none"]
"""What a world that outlasts a match does with its memory: carry on, begin anew, or keep none."""


class WorldContext(Struct, frozen=True, kw_only=True):
    settings: Settings
    seed: int
    until: str | None
    """The match ends when a snapshot has this among its milestones."""
    meter: Meter
    owner: Owner
    recall: Recall = "none"


class World(Protocol):
    """A survival game. Register a class that takes a `WorldContext` under `jevplayer.worlds`.

    The constructor does no I/O, and raises `InputError` for an `until` that it can never meet.
    Subclass this protocol to inherit the methods that have a default.
    """

    @property
    def traits(self) -> Traits:
        """Read after `open`."""

    async def open(self) -> None:
        """Start or join the game, or raise `WorldError`. `sense` works from then on.

        After `WorldForbidden`, the player is `DISABLED` and calls only `release` and `close`.
        """

    async def close(self) -> None:
        """Called once, even if `open` failed or was cancelled."""
        return None

    async def next_tick(self) -> None:
        """Wait for the next tick of a game that is not turn-based, or raise `WorldError`.

        Ticks go on while the body is dead or away. Game time is the count of them.
        """
        return None

    def sense(self) -> Snapshot: ...

    def reflexes(self) -> Sequence[Reflex]:
        """Those that are due now, the most urgent first."""
        return ()

    def advance(self) -> None:
        """End the tick: step a turn-based game with whatever the skill did, or with nothing."""

    def menu(self, running: str | None) -> Sequence[Option]:
        """At least one option. Choosing the one named `running` lets that skill carry on."""

    def describe(self) -> Mapping[str, object]:
        """The state as the model should read it: JSON values, each fact once, numbers as bands."""

    def unstick(self) -> Skill:
        """Forget the route and the target, and step aside."""

    def move_on(self) -> Skill:
        """Give up this place for another. Called when the bot is found to be pacing."""
        return self.unstick()

    def release(self) -> None:
        """Let go of every control at once. Called whenever a skill ends or is cancelled."""
        return None

    def replan(self) -> None:
        """Plan again from the first milestone. Called when the body is back."""
        return None

    def view(self) -> View: ...

    def picture(self) -> bytes | None:
        """The game's own picture as a PNG, if it has one. Drawing must not affect the game."""
        return None

    def measurements(self) -> Mapping[str, float]:
        """Figures for the summary, such as the longest stall of a helper process."""
        return {}

    @staticmethod
    def diagnose(settings: Settings) -> Sequence[str]:
        """For `jevplayer doctor`: what is missing, and how to get it. Empty if all is ready."""
        return ()


@runtime_checkable
class Glimpsing(Protocol):
    """A world that can put off drawing its view. Any other is asked for `view` once a second."""

    def glimpse(self) -> Callable[[], View]:
        """Hold on to what is in view now. It is drawn only if the bot dies soon after."""
