"""What the modes chart does to a body that keeps moving."""

from jevplayer_fsm.charts.effects import Effect
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.player.actions.registry import action
from jevplayer_fsm.player.engine import Engine
from jevplayer_fsm.player.facts import CONTROLS, SETBACKS, VERDICTS

_NAMING_AN_ACTION = (*SETBACKS, *VERDICTS, "skill_succeeded", "loop_detected")


@action(Effect(clears=CONTROLS), holds_play=True)
def release_controls(player: Engine, event: Event) -> None:
    if player.current:
        player.current.controls.release()


@action(
    Effect(when=("ticking",), sets=("reflex",), clears=("skill",)),
    works_on=("danger", "stuck"),
    holds_play=True,
)
def start_reflex(player: Engine, event: Event) -> None:
    player.match.controls.take_reflex(event.payload)


@action(Effect(fires=("kill",)), works_on=("controls_taken",))
def give_way(player: Engine, event: Event) -> None:
    player.fire("kill", by=event.details.get("by"))


@action(works_on=_NAMING_AN_ACTION)
def count_success(player: Engine, event: Event) -> None:
    player.match.controls.count_success(str(event.details["action"]))


@action(Effect(when=("ticking",), may_fire=("loop_detected",)), works_on=SETBACKS)
def count_failure(player: Engine, event: Event) -> None:
    player.match.controls.count_failure(str(event.details["action"]), str(event.details["reason"]))


@action(works_on=_NAMING_AN_ACTION)
def blacklist_action(player: Engine, event: Event) -> None:
    player.match.controls.blacklist(str(event.details["action"]))


@action(works_on=_NAMING_AN_ACTION)
def note_stall(player: Engine, event: Event) -> None:
    player.match.controls.note_stall(event.name, str(event.details["action"]))


@action(works_on=("death", "body_lost", "body_died"))
def note_death(player: Engine, event: Event) -> None:
    player.match.controls.note_death(str(event.details["cause"]))


@action()
def replan(player: Engine, event: Event) -> None:
    player.match.controls.replan()
