r"""Lets JevPlayer play this world.

Usage:
  \jevplayer           start the bridge; autorun does this on entering a world
  \jevplayer status    say what the bot is doing
  \jevplayer start     give the controls to the bot
  \jevplayer stop      take them back, as F9 does
  \jevplayer check     print the self-check, for a bug report
  \jevplayer ORDER     give an order, such as: get 32 iron_ingot
"""

import asyncio
import sys

from jevplayer_bridge import relay

asyncio.run(relay.main(" ".join(sys.argv[1:])))
