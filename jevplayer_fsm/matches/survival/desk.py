"""Takes the orders for a survival match, and says what came of them. orders.yaml decides."""

from collections.abc import Mapping

from loguru import logger
from msgspec.structs import replace

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import EventRefused, InputError, NotAnOrder, OrderFailed
from jevplayer_fsm.matches.survival.gate import confidence, read_answer
from jevplayer_fsm.player.parts import Desk
from jevplayer_fsm.player.port import Port
from jevplayer_fsm.player.status import OrderStatus
from jevplayer_fsm.player.wording import common_order
from jevplayer_fsm.protocols.orders import Interpreter, Obedient, Order, Servant, Task
from jevplayer_fsm.protocols.provider import Provider
from jevplayer_fsm.protocols.world import World
from jevplayer_fsm.spend import Spend
from jevplayer_fsm.text import dollars

_NO_ORDER = "none"
_COMMON_MEANINGS = {
    "stop": "hold still, and do nothing until told",
    "play": "go back to playing by itself",
    "status": "say where it is and what it is doing",
    _NO_ORDER: "small talk, advice, or anything that no other order does",
}


class _NoServant(Servant):
    """For a world with no orders of its own."""

    manual = ""

    def read(self, order: Order) -> None: ...

    def meanings(self, order: Order) -> Mapping[str, str]:
        return {}

    def stand_by(self, order: Order | None) -> None: ...

    def play_on(self) -> None: ...

    def unfinished(self) -> None: ...

    def whereabouts(self) -> str:
        return ""

    def tell(self, by: str, text: str) -> None: ...


class OrderDesk(Desk):
    def __init__(self, player: Port, world: World, provider: Provider, spend: Spend) -> None:
        self._player = player
        self._spend = spend
        self._servant = world.servant() if isinstance(world, Obedient) else _NoServant()
        self._interpreter = provider if isinstance(provider, Interpreter) else None
        self._task: Task | None = None
        self.latest: OrderStatus | None = None

    # Reading

    def take(self, order: Order) -> str:
        match common_order(order.text):
            case "help":
                names = ("stop, play", self._servant.manual, "status, kill, resume")
                return f"Orders: {', '.join(filter(None, names))}."
            case "status":
                return self._status()
            case "stop":
                order = replace(order, text="stop")
                return self._give(
                    "stop_ordered", order, order, "Stopped. Say play to let me go on."
                )
            case "play":
                order = replace(order, text="play")
                return self._give("play_ordered", order, order, "Playing by myself.")
        if not (task := self._servant.read(order)):
            raise NotAnOrder("That is no order that I know. Say help for the list.")
        event = "rule_ordered" if task.is_rule else "task_ordered"
        return self._give(event, task, task.order, task.reply)

    def _status(self) -> str:
        if not (whereabouts := self._servant.whereabouts()):
            return self._player.headline()
        mode, spend = self._player.state_of("modes"), self._spend
        spent = f"{dollars(spend.usd, 4)} of {dollars(spend.cap_usd)}"
        return f"{whereabouts} Mode {mode}, {spent} spent."

    def _give(self, event: str, payload: object, order: Order, reply: str) -> str:
        former = self._task and self._task.order
        records = self._player.fire(event, payload, order=order.text, by=order.by, reply=reply)
        if not any(record.taken and record.machine == "orders" for record in records):
            raise EventRefused(f'My orders chart does not allow "{order.text}" now.')
        if former and former.by != order.by and event != "rule_ordered":
            self._servant.tell(
                former.by, f'I have dropped "{former.text}" for an order from {order.by}.'
            )
        must_wait = event != "rule_ordered" and self._player.state_of("modes") == "DISABLED"
        return f"{reply} But I am killed, and do nothing until resume." if must_wait else reply

    def carry_on(self) -> None:
        """Take up the order that was in hand when the bot last left this world."""
        if order := self._servant.unfinished():
            try:
                reply = f"Carrying on from last time. {self.take(order)}"
            except (InputError, EventRefused) as error:
                self._servant.play_on()
                reply = f"I have dropped the order from last time. {error}"
            self._say(order.by, reply)

    @property
    def can_interpret(self) -> bool:
        return self._interpreter is not None

    async def interpret(self, order: Order) -> Event:
        assert self._interpreter
        meanings = {**self._servant.meanings(order), **_COMMON_MEANINGS}
        names = {text.replace(" ", "_"): text for text in meanings}
        asked = {name: meanings[text] for name, text in names.items()}
        await self._player.catch_up()
        pick, probabilities = read_answer(
            await self._interpreter.interpret(order.text, asked), list(names)
        )
        sureness = confidence(probabilities, pick)
        details = {"order": names[pick], "confidence": sureness}
        if pick == _NO_ORDER:
            return Event("text_unmatched", details | {"reason": "The model sees no order in that."})
        if sureness < self._player.settings.confidence_threshold:
            return Event("text_unmatched", details | {"reason": f'Do you mean "{names[pick]}"?'})
        return Event("text_matched", details)

    # The tick

    def watch(self) -> None:
        """Fire the end of the task, if it has come."""
        if not self._task:
            return
        order = self._task.order
        try:
            if result := self._task.result():
                self._player.fire("task_done", order=order.text, reply=result)
        except OrderFailed as error:
            reply = f"I cannot {order.text}: {error}."
            self._player.fire("task_failed", order=order.text, reply=reply)

    # What the chart's actions do

    def begin(self, task: Task) -> None:
        self._task = task
        self.latest = OrderStatus(task.order.text, task.order.by, "in_hand", task.reply)
        task.begin()

    def report(self, outcome: str, reply: str) -> None:
        if self.latest:
            self.latest = replace(self.latest, outcome=outcome, reply=reply)
            self._say(self.latest.by, f"{reply} Say play, or give another order.")

    def stand_by(self, order: Order | None) -> None:
        self._task = None
        if order:
            self.latest = OrderStatus(order.text, order.by, "in_hand", "Holding still.")
        self._servant.stand_by(order)

    def play_on(self) -> None:
        self._task = self.latest = None
        self._servant.play_on()

    def _say(self, by: str, text: str) -> None:
        logger.info("{}", text)
        self._servant.tell(by, text)
