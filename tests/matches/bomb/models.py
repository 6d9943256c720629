"""A chat server on loopback, and two scripted models that see nothing but their requests."""

import asyncio
import base64
import json
import re
from contextlib import asynccontextmanager
from io import BytesIO

import numpy as np
from aiohttp import web
from PIL import Image, ImageDraw, ImageFont

from tests.matches.bomb.game import COLOURS
from tests.support import free_port


def answer(kind, **data):
    action = json.dumps({"result": {"kind": kind, "data": data}})
    return f"<thought>Let me see.</thought><action>{action}</action>"


def click(location):
    return answer("interact_game", action="click_release", location=location)


def say(message):
    return answer("send_message", message=message)


WAIT = answer("do_nothing")


def completion(text):
    return {
        "model": "scripted",
        "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }


class ChatServer:
    """Gives each reply in turn, and the last for ever.

    A reply is text, a whole response, a future of either, or a function of the messages.
    """

    def __init__(self, *replies):
        self.replies = list(replies) or [WAIT]
        self.requests = []
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}/v1"

    def stall(self):
        self.replies = [future := asyncio.get_running_loop().create_future()]
        return future

    @property
    def messages(self):
        return self.requests[-1]["messages"]

    @asynccontextmanager
    async def served(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/v1/chat/completions", self._complete)
        runner = web.AppRunner(app, shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", self._port).start()
        try:
            yield self
        finally:
            await runner.cleanup()

    async def _complete(self, request):
        self.requests.append(await request.json())
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if asyncio.isfuture(reply):
            reply = await asyncio.shield(reply)
        if callable(reply):
            reply = reply(self.messages)
        return web.json_response(completion(reply)) if isinstance(reply, str) else reply


def text_of(message):
    if isinstance(message["content"], str):
        return message["content"]
    return "\n".join(part["text"] for part in message["content"] if part["type"] == "text")


def pictures_of(message):
    parts = [] if isinstance(message["content"], str) else message["content"]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [Image.open(BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]


def expert(messages):
    """Knows the rule only from the manual, and the wires only from the Defuser."""
    rule = re.search(r"just below the (\w+) one", text_of(messages[1]))
    described = re.search(r"From the top: ([a-z ]+)\.", text_of(messages[-1]))
    if not (rule and described):
        return WAIT
    return say(f"Cut wire {described[1].split().index(rule[1]) + 2}.")


def defuser(messages):
    """Knows the wires and their letters only from the pixels, and the rule not at all."""
    if not (pictures := pictures_of(messages[-1])):
        return "We read the wires, and cut one."
    pixels = np.asarray(pictures[-1]).astype(int)
    wires, letters = _wires(pixels), _letters(pixels)
    if not wires:
        return click(next(iter(letters)))
    if order := re.search(r"Cut wire (\d)", text_of(messages[-1])):
        row = list(wires.values())[int(order[1]) - 1]
        return click(min(letters, key=lambda letter: abs(letters[letter] - row)))
    return say(f"From the top: {' '.join(wires)}.")


def _wires(pixels):
    """The row of each colour, from the top."""
    column = pixels[:, pixels.shape[1] * 3 // 5]
    rows = {name: np.abs(column - colour).max(axis=1) < 25 for name, colour in COLOURS.items()}
    found = {name: np.flatnonzero(hits).mean() for name, hits in rows.items() if hits.any()}
    return dict(sorted(found.items(), key=lambda wire: wire[1]))


def _letters(pixels):
    """The row of each letter. Letters are all that is white, and no two share a row."""
    whiteness = pixels.min(axis=2)
    rows = np.flatnonzero((whiteness > 170).any(axis=1))
    letters = {}
    for band in np.split(rows, np.flatnonzero(np.diff(rows) > 8) + 1):
        shape = _shape(whiteness[band[0] - 1 : band[-1] + 2])
        likeness = {letter: np.corrcoef(shape, _specimen(letter))[0, 1] for letter in "ABCDEFG"}
        letters[max(likeness, key=likeness.get)] = band.mean()
    return letters


def _specimen(letter):
    paper = Image.new("L", (60, 60))
    ImageDraw.Draw(paper).text((10, 5), letter, fill=255, font=ImageFont.load_default(40))
    return _shape(np.asarray(paper))


def _shape(whiteness):
    rows, columns = np.nonzero(whiteness > 140)
    glyph = whiteness[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    return np.asarray(Image.fromarray(glyph.astype(np.uint8)).resize((6, 8))).ravel()
