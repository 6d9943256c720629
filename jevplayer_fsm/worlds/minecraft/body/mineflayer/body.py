"""Which server the sidecar may join, and what to tell the user when it cannot stay."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from platformdirs import user_data_path

from jevplayer_fsm.config import is_loopback
from jevplayer_fsm.errors import InputError, WorldForbidden
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable
from jevplayer_fsm.worlds.minecraft.body import Body, Connection
from jevplayer_fsm.worlds.minecraft.body.messages import Left
from jevplayer_fsm.worlds.minecraft.body.mineflayer import install
from jevplayer_fsm.worlds.minecraft.body.mineflayer.process import SidecarProcess

_DEFAULT_PORT = 25565

_ADVICE = {
    "refused": "Nothing answers at {server} ({detail}). Start the server, or in the game choose "
    "Open to LAN, and pass the port that it shows as --server 127.0.0.1:PORT.",
    "version": "The server at {server} has a version that does not fit ({detail}). Use Java "
    "Edition 1.12.2 to 26.1, and leave minecraftVersion unset or set it to the server's. If your "
    "game is newer, add an installation of 26.1 in the launcher and make a world with that.",
    "kicked": "The server at {server} kicked the bot ({detail}). If it checks accounts, set auth "
    'to "microsoft"; if it has a whitelist, add {username}; and let no one else use that name.',
    "lost": "The connection to {server} was lost ({detail}). Check that a Minecraft Java Edition "
    "server runs there.",
}


class MineflayerBody(Body):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._host, self._port = _parse_address(settings.server)

    def problems(self) -> Sequence[str]:
        return [problem for problem in (install.node_problem(), self._refusal()) if problem]

    async def connect(self) -> Connection:
        if reason := self._refusal():
            raise WorldForbidden(reason)
        settings = self._settings
        options = {
            "host": "127.0.0.1" if self._host == "localhost" else self._host,
            "port": self._port,
            "username": settings.username,
            "auth": settings.auth,
            "profiles": user_data_path("jevplayer") / "microsoft",
            "version": settings.minecraft_version or "",
        }
        return await SidecarProcess.start(*(f"--{name}={text}" for name, text in options.items()))

    def explain(self, left: Left) -> str:
        detail = printable(left.detail)
        cause = "version" if "outdated" in detail.lower() else left.cause
        return _ADVICE[cause].format(
            server=self._settings.server, username=self._settings.username, detail=detail
        )

    def _refusal(self) -> str | None:
        """Why the settings forbid the server. No name is looked up: it could lead anywhere."""
        if is_loopback(self._host) or self._settings.allow_multiplayer:
            return None
        return (
            f"{self._settings.server} is not on this computer, so the bot stays disabled. If the "
            "server's owner allows bots, set allowMultiplayer to true in jevplayer.json."
        )


def _parse_address(server: str) -> tuple[str, int]:
    try:
        address = urlsplit(f"//{server}")
        if address.hostname and address.netloc == server and "@" not in server:
            return address.hostname, _DEFAULT_PORT if address.port is None else address.port
    except ValueError:
        pass
    raise InputError(f"The server must be HOST:PORT, such as 127.0.0.1:25565, not {server!r}.")
