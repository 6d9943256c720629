"""A chat client, and the replies that a server may give it."""

import json

import httpx

from jevplayer_fsm import Settings
from jevplayer_fsm.protocols.chat import Message
from jevplayer_fsm.providers.chat.client import ChatClient
from jevplayer_fsm.settings import Secret

URL = "http://127.0.0.1:1/v1"
KEY = "sk-chat-0123456789abcdefghijklmnop"
HELLO = [Message("user", ["x" * 400])]
USAGE = {"prompt_tokens": 1000, "completion_tokens": 50}


def chat_settings(**settings):
    usual = {
        "chat_base_url": URL,
        "chat_model": "small",
        "chat_api_key": Secret(KEY),
        "chat_input_usd_per_million": 2,
        "chat_output_usd_per_million": 10,
    }
    return Settings(**usual | settings)


def client(spend, **settings):
    return ChatClient(chat_settings(**settings), spend)


def answered(content="Hi.", finish_reason="stop", usage=USAGE, logprobs=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    choice["logprobs"] = logprobs and {"content": logprobs}
    return httpx.Response(200, json={"model": "small-1", "choices": [choice], "usage": usage})


def error(status, message, **headers):
    return httpx.Response(status, json={"error": {"message": message}}, headers=headers)


def sent(server):
    return [json.loads(call.request.content) for call in server.calls]
