"""`jevplayer players`, `send`, `kill`, `resume`, `say`, `do` and `fire`, over Redis."""

import argparse
import asyncio
import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, TypeAlias
from uuid import UUID

import msgspec

from jevplayer_fsm.cli.common import Commands, add_command, between, print_json
from jevplayer_fsm.errors import InputError, JevPlayerError, MatchError
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.player.wording import common_order, plain
from jevplayer_fsm.text import printable

if TYPE_CHECKING:
    from jevplayer_fsm.service import Client, RemotePlayer

URL_VARIABLE = "JEVPLAYER_REDIS_URL"
LOCAL_REDIS = "redis://127.0.0.1:6379"

_Job: TypeAlias = Callable[["Client", argparse.Namespace], Awaitable[None]]
_POLL_SECONDS = 0.5
_ID_HELP = "a player's id, or the start of it"


def add_redis_option(parser: argparse.ArgumentParser, default: str | None = LOCAL_REDIS) -> None:
    """The variable keeps a password out of the list of processes."""
    parser.add_argument(
        "--redis",
        metavar="URL",
        default=os.environ.get(URL_VARIABLE) or default,
        help=f"default: ${URL_VARIABLE}, or else {default or 'a stand-in on loopback'}",
    )


def opt_in_to_redis(add: Callable[..., object], purpose: str) -> None:
    """For a command that needs no Redis, and so does not follow the variable unasked."""
    add(
        "--redis",
        metavar="URL",
        nargs="?",
        const=os.environ.get(URL_VARIABLE) or LOCAL_REDIS,
        help=f"{purpose} (with no URL: ${URL_VARIABLE}, or else {LOCAL_REDIS})",
    )


def register(commands: Commands) -> None:
    def command(name: str, job: _Job, summary: str) -> Callable[..., object]:
        parser = add_command(commands, name, partial(_run, job), summary)
        add_redis_option(parser)
        return parser.add_argument

    add = command("players", _list, "list the players on Redis")
    add("--json", action="store_true", help="print one JSON object")

    add = command("send", _send, "send a player any command, and print the reply")
    add("id", metavar="ID", help=_ID_HELP)
    add("command", metavar="COMMAND", help="such as get_status or stop")
    add("body", metavar="JSON", nargs="?", default="{}", help="the request (default: {})")
    add("--timeout", type=between(float, 0), metavar="SECONDS", help="how long to wait")

    add = command("kill", _kill, "make players let go of the controls at once")
    add("id", metavar="ID", nargs="?", help=f"{_ID_HELP} (default: every player)")

    add = command("resume", _resume, "let killed players play on")
    add("id", metavar="ID", nargs="?", help=f"{_ID_HELP} (default: every player)")

    add = command("say", _say, "give advice for the next decisions")
    add("text", metavar="TEXT")
    add("--to", dest="id", metavar="ID", help=f"{_ID_HELP} (default: every survival bot)")

    add = command("do", _do, "give an order, such as: get 32 iron")
    # So that "-25," is a word of the order, and no option.
    commands.choices["do"]._negative_number_matcher = re.compile(r"-[0-9]")
    add("text", metavar="TEXT", nargs="+", help="help lists the orders")
    add("--to", dest="id", metavar="ID", help=f"{_ID_HELP} (default: every survival bot)")
    add("--wait", action="store_true", help="wait for the result, and fail if the order does")

    add = command("fire", _fire, "send an event that your own chart declares")
    add("event", metavar="EVENT")
    add("--to", dest="id", metavar="ID", help=f"{_ID_HELP} (default: every player)")


def _run(job: _Job, options: argparse.Namespace) -> int:
    from jevplayer_fsm.service import Client

    async def connected() -> None:
        async with Client(options.redis) as client:
            await job(client, options)

    asyncio.run(connected())
    return 0


async def _list(client: "Client", options: argparse.Namespace) -> None:
    from jevplayer_fsm.service import Presence

    async def describe(presence: Presence) -> dict[str, object]:
        row: dict[str, object] = msgspec.structs.asdict(presence)
        with suppress(MatchError):  # it has just died, or is one of GPTNT's own
            status = await client.player(presence.uuid).get_status()
            row |= {key: getattr(status, key) for key in ("state", "mode", "world", "steps")}
            row |= {"spend_usd": round(status.spend_usd, 4), "session_id": status.session_id}
        return row

    present = await client.players()
    # A full Redis takes no heartbeats, though their players play on.
    unlisted = (await client.connected()).items() - {(each.uuid, each.name) for each in present}
    present += [Presence(uuid=uuid, name=name, state="") for uuid, name in sorted(unlisted)]
    rows = [row for row in await asyncio.gather(*map(describe, present)) if row["state"]]
    if options.json:
        print_json({"players": rows})
    elif rows:
        columns = ("uuid", "name", "state", "mode", "world", "steps", "spend_usd")
        cells = [["-" if row.get(key) is None else row[key] for key in columns] for row in rows]
        _print_table([[key.upper() for key in columns], *cells])
    else:
        print(f"No player is on {client.address}.", file=sys.stderr)


async def _send(client: "Client", options: argparse.Namespace) -> None:
    from jevplayer_fsm.service.wire import read_request

    body = read_request(os.fsencode(options.body))
    [uuid] = await _chosen(client, options.id)
    print_json(await client.player(uuid).send(options.command, body, timeout=options.timeout))


async def _kill(client: "Client", options: argparse.Namespace) -> None:
    async def kill(uuid: str) -> str:
        await client.player(uuid).kill()
        return "killed"

    if options.id is not None:
        uuids = await _chosen(client, options.id, among=client.recent)
        await _ask_each(uuids, kill, "acknowledge kill")
        return
    report = await client.kill_all(lambda uuid: print(f"{printable(uuid)} killed", flush=True))
    if not (report.killed or report.missed or report.not_stored):
        print(report.outlook)
    if problem := report.problem(client.address):
        raise JevPlayerError(problem)


async def _resume(client: "Client", options: argparse.Namespace) -> None:
    async def resume(uuid: str) -> str:
        await client.player(uuid).resume()
        return "resumed"

    await _ask_each(await _chosen(client, options.id), resume, "acknowledge resume")


async def _ask_each(uuids: Sequence[str], ask: Callable[[str], Awaitable[str]], what: str) -> None:
    """All at once, so that a silent player holds up nobody else. Prints what `ask` returns."""

    async def attempt(uuid: str) -> tuple[str, MatchError] | None:
        try:
            print(printable(f"{uuid} {await ask(uuid)}", 2000), flush=True)
        except MatchError as error:
            return uuid, error
        return None

    if failures := list(filter(None, await asyncio.gather(*map(attempt, uuids)))):
        lines = [f"{len(failures)} of {len(uuids)} players did NOT {what}."]
        lines += [f"{printable(uuid)}: {error}" for uuid, error in failures]
        is_bad_input = all(getattr(error, "status_code", 0) == 400 for _, error in failures)
        raise (InputError if is_bad_input else JevPlayerError)("\n".join(lines))


async def _fire(client: "Client", options: argparse.Namespace) -> None:
    async def fire(uuid: str) -> str:
        reply = await client.player(uuid).send("fire", {"event": options.event})
        return f"is in {reply['state']}, {reply['mode']}"

    await _ask_each(await _chosen(client, options.id), fire, f"take {options.event}")


async def _do(client: "Client", options: argparse.Namespace) -> None:
    from jevplayer_fsm.service.client import ORDER_SECONDS

    text = checked_message(" ".join(options.text))
    if switch := {"kill": _kill, "resume": _resume}.get(common_order(plain(text)) or ""):
        await switch(client, options)
        return

    async def plays(uuid: str) -> bool:
        with suppress(MatchError):  # one that does not answer is named by the order's failure
            return (await client.player(uuid).get_status()).seed is not None
        return True

    async def order(uuid: str) -> str:
        player = client.player(uuid)
        if not options.wait:
            return await player.order(text)
        answer = await player.send("order", {"text": text}, timeout=ORDER_SECONDS)
        if not answer["task"]:
            return str(answer["reply"])
        print(printable(f"{uuid} {answer['reply']}", 2000), flush=True)
        return await _outcome(player, answer["task"])

    uuids = await _chosen(client, options.id)
    if options.id is None:
        uuids = list(compress(uuids, await asyncio.gather(*map(plays, uuids))))
    if not uuids:
        raise JevPlayerError("Nobody heard that: no player is in a survival match.")
    await _ask_each(uuids, order, "take the order")


def _task_in_hand(status: Status) -> str | None:
    return status.order.text if status.order and status.states["orders"] == "obeying" else None


async def _outcome(player: "RemotePlayer", task: str) -> str:
    while _task_in_hand(status := await player.get_status()) == task:
        await asyncio.sleep(_POLL_SECONDS)
    if not status.order or status.order.text != task:
        raise MatchError("Another order came, or the match ended, before it was done.")
    if status.order.outcome == "failed":
        raise MatchError(status.order.reply)
    return status.order.reply


async def _say(client: "Client", options: argparse.Namespace) -> None:
    text = checked_message(options.text)

    async def chat_of(uuid: str) -> tuple[str, str] | None:
        with suppress(MatchError):
            status = await client.player(uuid).get_status()
            # Unasked, a word to a bomb match would pass for the partner's and spoil the experiment.
            if status.session_id and status.role and (options.id or status.seed is not None):
                return status.session_id, status.role
        return None

    uuids = await _chosen(client, options.id)
    chats = set(filter(None, await asyncio.gather(*map(chat_of, uuids))))
    heard = [session for session, role in chats if await client.say(session, text, role=role)]
    if not heard:
        raise JevPlayerError("Nobody heard that: no such player is in a match.")
    print(f"Heard in {len(heard)} {'match' if len(heard) == 1 else 'matches'}.")


async def _chosen(
    client: "Client",
    wanted: str | None,
    among: Callable[[], Awaitable[Iterable[str]]] | None = None,
) -> list[str]:
    """The ids that the user means. A whole one is taken on trust."""
    with suppress(ValueError):
        return [str(UUID(wanted or ""))]
    present = sorted(await (among or client.connected)())
    if wanted is None:
        if not present:
            raise JevPlayerError(f"No player is on {client.address}.")
        return present
    fitting = [uuid for uuid in present if wanted and uuid.startswith(wanted.lower())]
    if not fitting:
        raise JevPlayerError(f"No player on {client.address} has the id '{wanted}'.")
    if len(fitting) > 1:
        raise InputError(f"'{wanted}' fits {len(fitting)} players. Give more of the id.")
    return fitting


def _print_table(rows: Sequence[Sequence[object]]) -> None:
    lines = [[printable(str(cell), 100) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
