"""Games for the pages to show."""

import asyncio
import shutil
from contextlib import asynccontextmanager

from jevplayer_fsm import Condition, Settings, View
from jevplayer_fsm.hud.web import web_hud
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.world import Whereabouts
from tests.meadow import Meadow, Scripted, meadow_match
from tests.support import eventually, play_match

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
ANY_PORT = Settings(web_port=0)
SURE = {"pick": 0.9, "walk": 0.1}
UNSURE = {"pick": 0.45, "walk": 0.55}


class Charted(Meadow):
    """It has coordinates and a plan, and its health falls by one with each tick."""

    def view(self):
        return View(
            rows=["...", ".@.", "..."],
            gauges={"health": (max(40 - self.ticks, 0), 40)},
            whereabouts=Whereabouts((120, 64, -35), "the_nether", "18:30"),
            goal="go to 900 70 -800",
            plan=["3 logs", "a boat"],
        )


@asynccontextmanager
async def playing(player, folder, world=None, speed=4, provider=None):
    """An endless game in the meadow."""
    match = meadow_match(player, folder, world, provider or Scripted(SURE), speed=speed)
    game = asyncio.create_task(play_match(match))
    try:
        await eventually(lambda: match.ticks)
        yield match
    finally:
        player.stop(StopRequest())
        await game


@asynccontextmanager
async def watched(folder, world=None, settings=ANY_PORT, provider=None, speed=4):
    """Yields a player that is playing, and the address of its dashboard."""
    player = Player(settings)
    async with web_hud(player) as address, playing(player, folder, world, speed, provider):
        yield player, address


async def record_eventful_run(folder):
    """Its third decision is gated. A wasp comes at tick 20 and a bear at 30, and it dies at 40."""
    world = Charted()

    def die():
        world.condition, world.cause = Condition.DEAD, "bear"

    world.script = {20: lambda: world.threaten("wasp"), 30: lambda: world.threaten("bear"), 40: die}
    provider = Scripted(SURE, SURE, UNSURE, SURE)
    return await play_match(meadow_match(Player(Settings()), folder, world, provider))
