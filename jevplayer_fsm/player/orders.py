"""An owner's order, whether it comes by whisper, Redis, a page or the terminal."""

from jevplayer_fsm.charts.machines import Event, Record
from jevplayer_fsm.errors import EventRefused, NotAnOrder
from jevplayer_fsm.player.engine import Engine
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.player.parts import Desk
from jevplayer_fsm.player.wording import common_order, plain
from jevplayer_fsm.protocols.orders import Order


async def obey(player: Engine, text: str, by: str) -> str:
    """The reply. Only text that needs the model is waited for."""
    text = player.settings.redact(checked_message(text))
    words = plain(text)
    match common_order(words):
        case "kill":
            player.fire("kill", by=by)
            return "Killed. Say resume to go on."
        case "resume":
            player.fire("resume", by=by)
            is_still = player.state_of("orders") in ("waiting", "stopped")
            return "Resumed. Say play, or give an order." if is_still else "Going on."
    try:
        return _desk(player).take(Order(words, by))
    except NotAnOrder as unread:
        if not (words and _desk(player).can_interpret):
            raise
        match = await _interpreted(player, Order(text, by), str(unread))
    return f'I take that as "{match}". {_desk(player).take(Order(match, by))}'


def _desk(player: Engine) -> Desk:
    if not (player.current and player.current.desk):
        raise EventRefused("No game that takes orders is being played.")
    return player.current.desk


async def _interpreted(player: Engine, order: Order, unread: str) -> str:
    """The order that the model takes the text for. `unread` is why it could not be read."""
    if not player.fire("text_given", order, text=order.text, by=order.by)[0].taken:
        raise NotAnOrder(f"{unread} The model cannot be asked now.")
    ending = await _next_event(player, "interpreter")
    if ending.name == "text_matched":
        return str(ending.details["order"])
    if ending.name == "text_unmatched":
        raise NotAnOrder(f"{unread} {ending.details['reason']}")
    raise EventRefused("Something else came before the model had read that, so it is dropped.")


async def _next_event(player: Engine, machine: str) -> Event:
    events: list[Event] = []

    def watch(record: Record) -> None:
        if record.machine == machine and record.taken:
            events.append(record.event)

    player.machines.listeners.insert(0, watch)  # ahead of the listener that wakes waiters
    try:
        await player.until(lambda: bool(events))
    finally:
        player.machines.listeners.remove(watch)
    return events[0]
