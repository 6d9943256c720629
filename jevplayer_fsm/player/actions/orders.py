"""What the orders chart does with an owner's order, and the interpreter with other text."""

from jevplayer_fsm.charts.effects import Cause, Effect
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.player.actions.registry import action
from jevplayer_fsm.player.engine import Engine

_DROPS_THE_SKILL = Effect(when=("skill",), clears=("skill",), fires=("skill_failed",))
_ASKS = Effect(when=("ticking",), ends=(Cause("text_matched"), Cause("text_unmatched")))


@action(_DROPS_THE_SKILL, works_on=("task_ordered",))
def begin_task(player: Engine, event: Event) -> None:
    if desk := player.match.desk:
        player.match.controls.drop_skill()
        desk.begin(event.payload)


@action(works_on=("rule_ordered",))
def apply_rule(player: Engine, event: Event) -> None:
    event.payload.begin()


@action(works_on=("task_done", "task_failed"))
def report_task(player: Engine, event: Event) -> None:
    if desk := player.match.desk:
        desk.report(event.name.removeprefix("task_"), str(event.details["reply"]))


@action(_DROPS_THE_SKILL)
def stand_by(player: Engine, event: Event) -> None:
    if player.current and (desk := player.current.desk):
        player.current.controls.drop_skill()
        desk.stand_by(event.payload if event.name == "stop_ordered" else None)


@action(_DROPS_THE_SKILL, holds_play=True)
def hold_still(player: Engine, event: Event) -> None:
    stand_by(player, event)


@action(_DROPS_THE_SKILL)
def play_on(player: Engine, event: Event) -> None:
    if player.current and (desk := player.current.desk):
        player.current.controls.drop_skill()
        desk.play_on()


@action(_ASKS, works_on=("text_given",), machine="interpreter")
def ask_interpreter(player: Engine, event: Event) -> None:
    if desk := player.match.desk:
        work = player.work["interpreter"]
        work.start(lambda: desk.interpret(event.payload), on_failure="text_unmatched")
