"""What happens around the charts, as `chart check` needs to know it.

The check runs no player. It keeps a set of facts, which the descriptions here and in `actions` set
and clear, and tests/player/test_storm.py holds them all to the real player. A fact that has a
guard's name is that guard's answer. The others are:

    match       there is a match, which nearly every action needs
    recording   its record is open
    live        its tasks have not been halted
    survival    it is a survival match, and so has a tick
    awaits_mail its passes are paced by the messages that come
    joined      its game has been opened
    ticking     the game goes on
    gone        the body is dead or away
    skill       a skill holds the controls
    reflex      a reflex holds the controls
"""

from jevplayer_fsm.charts.effects import Cause, Names

MATCH = ("match",)
CONTROLS = ("skill", "reflex")

SEATS: tuple[Names, ...] = (
    ("survival", "has_body"),
    ("survival", "has_body", "is_autonomous"),
    ("survival", "has_body", "is_autonomous", "has_coach"),
    ("reflects_with_model", "has_body"),  # the bomb's Defuser
    ("reflects_with_model",),  # and its Expert
    (),  # the survival bot's Expert
    ("is_autonomous", "awaits_mail"),
)

VERDICTS = ("model_chose", "low_confidence", "fallback_chose")
FAULTS = ("provider_failed", "provider_refused", "spend_cap_reached")
FAILURES = ("configuration_failed", "pass_failed", "reflection_failed", "upload_failed", "crashed")
_STILL = ("gone", "in_body_paused")
SETBACKS = ("skill_failed", "stuck")
ORDERS = ("task_ordered", "rule_ordered", "stop_ordered", "play_ordered")

COMMANDS = (
    *map(Cause, ("configure_for_experiment", "forward_pass", "send_feedback", "message")),
    *map(Cause, ("reflection", "stop", "reset", "kill", "resume")),
    *(Cause(event, ("ticking",)) for event in (*ORDERS, "text_given", "controls_taken")),
)


def _in_play(event: str, *when: str, clears: Names = (), takes_time: bool = True) -> Cause:
    """What the tick notices only of a body that is alive."""
    return Cause(event, ("ticking", *when), _STILL, clears=clears, takes_time=takes_time)


_GAME_OVER = Cause("game_over", when=("ticking",), clears=("ticking",))
_BODY_LOST = (Cause("body_lost"), _GAME_OVER)

SIGHTINGS = (
    _in_play("skill_succeeded", "skill", clears=CONTROLS),
    _in_play("skill_failed", "skill", clears=CONTROLS),
    _in_play("situation_changed", "skill"),
    _in_play("situation_changed", "reflex", "in_performing_action"),
    _in_play("stuck", "skill"),
    _in_play("danger"),
    _in_play("task_done", "in_orders_obeying"),
    _in_play("task_failed", "in_orders_obeying"),
    Cause("body_died", ("ticking",), sets=("gone",), then=(Cause("death", then=_BODY_LOST),)),
    Cause("body_disconnected", ("ticking",), sets=("gone",), then=_BODY_LOST),
    Cause("body_paused", ("ticking", "in_body_alive"), takes_time=True),
    _GAME_OVER,
    Cause("game_over", ("survival", "live"), ("joined",)),  # the settings forbid the world
    Cause("crashed", when=MATCH),  # word of it may come just after the halt
)

CERTAINTIES = (
    # A game that stands still for decisions steps a skill in this state alone.
    _in_play("skill_succeeded", "skill", "in_performing_action", clears=CONTROLS),
    _in_play("danger_passed", "reflex", clears=CONTROLS),
    Cause("situation_changed", ("ticking", "in_performing_action"), (*_STILL, *CONTROLS)),
    Cause("body_unpaused", ("ticking", "in_body_paused"), takes_time=True),
    Cause(
        "body_joined",
        when=("ticking", "gone"),
        clears=("gone",),
        then=(Cause("body_returned"),),
        takes_time=True,
    ),
)
