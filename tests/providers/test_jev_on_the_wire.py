"""The Jev client against real servers on loopback, one of which we did not write."""

import asyncio
import json
import ssl
import subprocess
import sys
from pathlib import Path

import pytest
import trustme
from hypercorn.asyncio import serve
from hypercorn.config import Config

from jevplayer_fsm import ProviderContext, Run, Settings
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.providers.endpoint import Endpoint
from jevplayer_fsm.providers.jev import JevProvider
from jevplayer_fsm.settings import Secret
from jevplayer_fsm.spend import Bill
from tests.meadow import meadow_match
from tests.support import eventually, free_port, is_listening, jevplayer, play_match, wait_for

KEY = "sk-test_0123456789abcdefghij"


async def test_calls_share_one_http2_connection(tmp_path, folder, monkeypatch):
    requests = []

    async def system_one(scope, receive, send):
        if scope["type"] == "http":
            requests.append((scope["http_version"], tuple(scope["client"])))
            while (await receive()).get("more_body"):
                pass
            reply = {"answers": {"action": {"probabilities": {"walk": 1}}}}
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body", "body": json.dumps(reply).encode()})

    authority, port, done = trustme.CA(), free_port(), asyncio.Event()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    pem = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    config = Config.from_mapping(bind=f"127.0.0.1:{port}", certfile=str(pem), keyfile=str(pem))
    server = asyncio.create_task(serve(system_one, config, shutdown_trigger=done.wait))
    await eventually(lambda: is_listening(port))

    settings = Settings(endpoint=f"https://127.0.0.1:{port}/", request_timeout_ms=30_000)
    match = meadow_match(Player(settings), folder, provider=JevProvider, max_steps=20)
    summary = await play_match(match)
    done.set()
    await server
    assert summary["decisions"]["model"] == len(requests) == 5
    assert set(requests) == {("2", requests[0][1])}


@pytest.fixture(scope="module")
def jevcompat():
    port = free_port()
    command = [Path(sys.executable).with_name("jevcompat"), "mock", "--host", "127.0.0.1"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--port", str(port), "--key", KEY], **quiet) as server:
        wait_for(lambda: is_listening(port))
        yield f"http://127.0.0.1:{port}/v1/systemone"
        server.terminate()


def play_crafter(tmp_path, **settings):
    (tmp_path / "jevplayer.json").write_text(json.dumps({"requestTimeoutMs": 30_000, **settings}))
    result = jevplayer("play", "--seed", 3, "--max-steps", 150, "--json", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    written = [path.read_text() for path in tmp_path.glob("runs/*/*")]
    assert settings["apiKey"] not in "".join([result.stdout, result.stderr, *written])
    return json.loads(result.stdout), result.stderr


def test_jevcompat_accepts_every_request_of_a_real_game(jevcompat, tmp_path):
    summary, _ = play_crafter(tmp_path, endpoint=jevcompat, apiKey=KEY)
    decisions = summary["decisions"]
    assert (summary["provider"], decisions["fallback"]) == ("jev", 0)
    assert decisions["model"] + decisions["gate"] == summary["calls"] > 0
    tokens = sum(step.input_tokens for step in Run(tmp_path / summary["run_folder"]).steps())
    assert summary["spend_usd"] == pytest.approx(tokens * 0.042 / 1e6)


def test_jevcompat_refuses_a_wrong_key_and_the_game_goes_on(jevcompat, tmp_path):
    summary, log = play_crafter(tmp_path, endpoint=jevcompat, apiKey=KEY[::-1])
    assert log.count("did not accept the API key") == 1
    assert (summary["calls"], summary["spend_usd"], summary["valid"]) == (1, 0, True)


def test_a_new_connection_resumes_the_tls_session(tmp_path, monkeypatch):
    authority, serving = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    resumed = []

    async def answer_and_hang_up(reader, writer):
        resumed.append(writer.get_extra_info("ssl_object").session_reused)
        await reader.readuntil(b"}")
        writer.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\n{}")
        writer.close()

    async def call_thrice():
        async with await asyncio.start_server(
            answer_and_hang_up, "127.0.0.1", ssl=serving, port=0
        ) as server:
            url = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
            endpoint = Endpoint(url, Secret(), timeout_ms=30_000, settings=Settings())
            for _ in range(3):
                await endpoint.post(b"{}", Bill())
            await endpoint.close()

    asyncio.run(call_thrice())
    assert resumed == [False, True, True]


async def test_jevcompat_accepts_the_question_about_an_order(jevcompat, spend):
    settings = Settings(endpoint=jevcompat, api_key=Secret(KEY), request_timeout_ms=30_000)
    jev = JevProvider(ProviderContext(settings=settings, seed=0, spend=spend))
    meanings = {"give_16_torch": "bring the owner light", "none": "anything else"}
    answer = await jev.interpret("we need light in here", meanings)
    await jev.close()
    assert answer.probabilities.keys() == meanings.keys()
