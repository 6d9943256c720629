"""A bomb with one Wires module. It answers the game's three commands, and allows no strike."""

import asyncio
import base64
import json
import random
import struct
from contextlib import asynccontextmanager
from functools import cache
from uuid import uuid4

import numpy as np
from PIL import Image, ImageDraw
from redis.asyncio import Redis

from jevplayer_fsm.service.envelope import pack, unpack

COLOURS = {
    "red": (220, 30, 30),
    "blue": (30, 60, 220),
    "yellow": (230, 210, 20),
    "green": (20, 180, 40),
    "orange": (240, 120, 10),
}
SERIAL_NUMBER = "QX7ZW4"
"""It is in the bomb state alone, so a test can tell where that went."""

_MASK_COLOURS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (0, 255, 255), (255, 0, 255)]


def encode_frames(frames, mask=None):
    """The reply to `get_frames`, without its quotes."""
    header = struct.pack("<BIII", mask is not None, len(frames), frames[0].height, frames[0].width)
    images = [*frames, mask] if mask else frames
    pixels = b"".join(np.asarray(image)[::-1].tobytes() for image in images)
    return base64.b64encode(header + pixels)


def refusal(reason):
    return {
        "__exception__": True,
        "type": "HTTPStatusError",
        "message": f"The game refused: {reason}",
        "status_code": 503,
        "headers": {"X-Reason": reason},
    }


class WiresGame:
    """Click the module to zoom in, and then cut the wire that `rule` names."""

    def __init__(self, seed=0, size=(800, 600), frame_count=1):
        chance = random.Random(seed)
        self.uuid = str(uuid4())
        self.wires = chance.sample(list(COLOURS), chance.randint(4, 5))
        self.answer = chance.randrange(1, len(self.wires))
        self.rule = f"Cut the wire just below the {self.wires[self.answer - 1]} one."
        self.module = "Wires"
        self.is_zoomed = self.is_solved = self.is_detonated = False
        self.calls, self.actions = [], []
        self.instead = {}
        """By command, a reply to give in place of the right one. A future is awaited first."""
        self._size, self._frame_count = size, frame_count
        self._mask_colours = chance.sample(_MASK_COLOURS, len(_MASK_COLOURS))
        self._frames = cache(self._draw_frames)

    def get_bomb_state(self, _=None):
        wires = [
            {"position": position, "color": colour, "isCut": False}
            for position, colour in enumerate(self.wires)
        ]
        module = {"name": self.module, "isSolved": self.is_solved, "inFocus": self.is_zoomed}
        return {
            "seed": 1,
            "maxStrikes": 1,
            "strikes": ["Wires"] * self.is_detonated,
            "isDetonated": self.is_detonated,
            "isSolved": self.is_solved,
            "timerModule": {"name": "Timer", "secondsRemaining": 90.0},
            "widgets": [{"name": "SerialNumber", "serialNumber": SERIAL_NUMBER}],
            "modules": [{**module, "wires": wires}],
        }

    def get_frames(self, _=None):
        return self._frames(self.is_zoomed)

    def send_action(self, action):
        self.actions.append(action)
        if action["action"] == "click":
            place, (width, height) = action["location"], self._size
            mask = self.draw(self.is_zoomed)[1]
            hit = mask.getpixel((int(place["x_pos"] * width), int(place["y_pos"] * height)))
            if self.is_zoomed:
                self.is_solved = hit == self._mask_colours[1 + self.answer]
                self.is_detonated = not self.is_solved
            else:
                self.is_zoomed = hit == self._mask_colours[0]
        return True

    def draw(self, is_zoomed):
        """The frame and its mask. Nothing is symmetrical, so a mirrored click misses."""
        if is_zoomed:  # a knob takes the first letter, so that letters do not count wires
            shapes = [("grey", [(0.86, 0.08), (0.92, 0.08)], 0.06)]
            for place, colour in enumerate(self.wires):
                y = 0.22 + 0.13 * place
                shapes.append((COLOURS[colour], [(0.55, y), (0.9, y + 0.03)], 0.02))
        else:
            shapes = [("grey", [(0.6, 0.3), (0.8, 0.3)], 0.25)]
        width, height = self._size
        # The grain makes a frame as costly to compress as one of the real game's.
        grain = np.random.default_rng(0).integers(70, 78, (height, width, 3), dtype=np.uint8)
        frame, mask = Image.fromarray(grain), Image.new("RGB", self._size)
        for (colour, ends, thickness), label in zip(shapes, self._mask_colours, strict=False):
            line, thick = [(x * width, y * height) for x, y in ends], round(thickness * height)
            ImageDraw.Draw(frame).line(line, colour, thick)
            fading_edge = tuple(channel // 3 for channel in label)
            ImageDraw.Draw(mask).line(line, fading_edge, thick + 2)
            ImageDraw.Draw(mask).line(line, label, thick)
        return frame, mask

    def _draw_frames(self, is_zoomed):
        frame, mask = self.draw(is_zoomed)
        return b'"%s"' % encode_frames([frame] * self._frame_count, mask)

    @asynccontextmanager
    async def served(self, url):
        async with Redis.from_url(url, protocol=2) as redis, redis.pubsub() as requests:
            await requests.psubscribe(f"game:{self.uuid}:commands:*")
            await requests.parse_response()
            task = asyncio.create_task(self._serve(redis, requests))
            try:
                yield self
            finally:
                task.cancel()
                await asyncio.wait([task])

    async def _serve(self, redis, requests):
        while True:
            *_, channel, message = await requests.parse_response()
            command, (headers, body) = channel.decode().rpartition(":")[2], unpack(message)
            self.calls.append(command)
            reply = self.instead.get(command) or getattr(self, command)(json.loads(bytes(body)))
            if asyncio.isfuture(reply):
                reply = await reply
            text = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            envelope = pack(None, correlation_id=headers["correlation_id"])
            await redis.publish(headers["reply_to"], envelope + text)
