"""The kill key and the HUD key, while another window has the focus. Needs the `hotkey` extra."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from threading import Thread
from types import ModuleType

from loguru import logger

from jevplayer_fsm.errors import SettingsError
from jevplayer_fsm.hud.keys import HudKey, KillKey
from jevplayer_fsm.settings import Settings

START_SECONDS = 5


@asynccontextmanager
async def global_hotkeys(
    settings: Settings, kill_key: KillKey, hud_key: HudKey
) -> AsyncIterator[None]:
    """Raises `SettingsError` if it cannot listen: nobody should count on a dead kill key."""
    keyboard = _import_keyboard()
    kill = keyboard.Key[settings.hotkey_kill_switch.lower()]
    toggle = keyboard.Key[settings.hotkey_toggle_hud.lower()]
    loop = asyncio.get_running_loop()
    down: set[object] = set()

    # These two run on the listener's thread. They see every key, and keep only ours.
    def on_press(key: object) -> None:
        if key not in (kill, toggle):
            return
        held = key in down
        down.add(key)
        if key == kill:
            # Repeats count too, so that the key still kills if a release was missed.
            loop.call_soon_threadsafe(lambda: kill_key.press(held=held))
        elif not held:
            loop.call_soon_threadsafe(hud_key.press)

    def on_release(key: object) -> None:
        down.discard(key)

    listener = keyboard.Listener(on_press=on_press, on_release=on_release)
    listener.start()
    # If the listener's thread fails, `wait` never returns. A daemon at least lets us exit.
    ready = Thread(target=listener.wait, daemon=True)
    ready.start()
    await asyncio.to_thread(ready.join, START_SECONDS)
    if ready.is_alive():
        raise SettingsError("globalHotkeys is on, but this desktop does not report key presses.")
    try:
        if sys.platform == "darwin" and not listener.IS_TRUSTED:
            raise SettingsError(
                "globalHotkeys needs your terminal to be allowed in System Settings, under "
                "Privacy & Security: Accessibility and Input Monitoring."
            )
        logger.info("{} kills and resumes from any window.", settings.hotkey_kill_switch)
        if os.environ.get("WAYLAND_DISPLAY"):
            logger.warning(
                "Under Wayland, the hotkeys work only while an X11 window has the focus."
            )
        yield
    finally:
        listener.stop()


def _import_keyboard() -> ModuleType:
    if find_spec("pynput") is None:
        raise SettingsError("globalHotkeys needs an extra: pip install 'jevplayer-fsm[hotkey]'")
    try:
        from pynput import keyboard
    except ImportError:
        raise SettingsError(
            "globalHotkeys is on, but there is no desktop to listen to. On Linux, check DISPLAY."
        ) from None
    module: ModuleType = keyboard
    return module
