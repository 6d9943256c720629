"""A System One server on loopback that fails on request, and keeps its own accounts."""

import asyncio
import json
import random
import time
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, suppress

from aiohttp import web

KEY = "sk-soak/Zq81mPx4Tr7vLc20HbNw93YdKe56GsUa48JfQo17XiRt"

USD_PER_TOKEN = 0.042 / 1_000_000
FIXED_TOKENS, TOKENS_PER_BYTE = 259, 0.38  # the dearest rates that Jev is reported to charge

FAILURES = ("refuse", "echo_key", "garble", "hang_up")
STALLS = ("stay_silent", "trickle")
UNCOUNTED = ("answer_late", "omit_usage", "claim_no_usage")


class Model:
    def __init__(self, seed):
        self.moods = {}
        """By player: the methods among which its calls are shared, if not `answer`."""
        self.calls = defaultdict(list)
        """By player: when each call arrived."""
        self.bills = Counter()
        """Dollars, by the seed of the match. A call that the player gives up on is billed too."""
        self.tally = Counter()
        self._dice = random.Random(seed)

    @asynccontextmanager
    async def serving(self):
        app = web.Application()
        app.router.add_post("/{player}", self._handle)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
            yield self
        finally:
            await runner.cleanup()

    async def _handle(self, request):
        player, body = request.match_info["player"], await request.read()
        self.calls[player].append(time.monotonic())
        asked, tokens = json.loads(body), FIXED_TOKENS + int(len(body) * TOKENS_PER_BYTE)
        mood = self._dice.choice(self.moods[player] or ["answer"])
        self.tally[mood] += 1
        if mood != "refuse":
            self.bills[asked["state"]["seed"]] += tokens * USD_PER_TOKEN
        options = asked["questions"]["action"]["criteria"]
        choice = {"probabilities": {name: self._dice.random() ** 6 + 1e-6 for name in options}}
        reply = {"answers": {"action": choice}, "usage": {"input_tokens": tokens}}
        return await getattr(self, mood)(request, reply)

    async def answer(self, request, reply):
        return _json(reply)

    async def answer_late(self, request, reply):
        await asyncio.sleep(self._dice.uniform(0.1, 0.4))
        return _json(reply)

    async def omit_usage(self, request, reply):
        return _json({"answers": reply["answers"]})

    async def claim_no_usage(self, request, reply):
        return _json(reply | {"usage": {"input_tokens": 0}})

    async def refuse(self, request, reply):
        status = self._dice.choice([400, 401, 402, 403, 429, 500, 500, 503, 529])
        detail = f"{'Sorry. ' * self._dice.randrange(30)}{request.headers['Authorization']}"
        return _json({"detail": detail}, status=status, headers={"Retry-After": "0.1"})

    async def echo_key(self, request, reply):
        key = request.headers["Authorization"].removeprefix("Bearer ")
        in_a_choice = {"answers": {"action": {"probabilities": {key: 1}}}}
        return _json(reply | self._dice.choice([{"model": "jev " * 18 + key}, in_a_choice]))

    async def garble(self, request, reply):
        return web.Response(body=self._dice.choice([b"", b"<html>", b"\xff", b"{}", b"[" * 9999]))

    async def hang_up(self, request, reply):
        request.transport.abort()
        return web.Response()

    async def stay_silent(self, request, reply):
        await asyncio.Event().wait()

    async def trickle(self, request, reply):
        response = web.StreamResponse()
        with suppress(ConnectionError):
            await response.prepare(request)
            while True:
                await response.write(b" ")
                await asyncio.sleep(0.02)
        return response


def _json(value, **options):
    """With slashes escaped, as some servers write them, so an echoed key is not the same bytes."""
    return web.json_response(text=json.dumps(value).replace("/", "\\/"), **options)
