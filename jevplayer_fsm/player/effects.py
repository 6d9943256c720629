"""What each action does, as far as the charts can tell. `chart check` explores with this table.

tests/player/test_storm.py holds it to the real player. A fact that has a guard's name is that
guard's answer. The other facts are:

    match     there is a match, which nearly every action needs
    recording its record is open
    live      its tasks have not been halted
    survival  it is a survival match, and so has a tick
    ticking   its game is open, and the tick runs
    skill     a skill holds the controls
    reflex    a reflex holds the controls
"""

from jevplayer_fsm.charts.model import Effect, Effects, Happening, Names

COMMANDS = (
    *("configure_for_experiment", "forward_pass", "send_feedback", "message", "reflection"),
    *("stop", "reset", "kill", "resume"),
)
VERDICTS = ("model_chose", "low_confidence", "fallback_chose")
FAULTS = ("provider_failed", "provider_refused", "spend_cap_reached")

_MATCH = ("match",)
_CONTROLS = ("skill", "reflex")
_SEATS = tuple(
    (*kind, *pace)
    for kind in (
        ("survival", "has_body"),
        ("reflects_with_model", "has_body"),
        ("reflects_with_model",),
    )
    for pace in ((), ("is_autonomous",))
)


def _any(*events: str, when: Names = (), clears: Names = ()) -> tuple[Happening, ...]:
    return tuple(Happening((event,), when=when, clears=clears) for event in events)


def _work(*ends: str) -> Effect:
    return Effect(when=_MATCH, ends=_any(*ends))


_SKILL_ENDS = _any("skill_succeeded", "skill_failed", when=("ticking", "skill"), clears=_CONTROLS)

_FAILURES = ("configuration_failed", "pass_failed", "reflection_failed", "upload_failed", "crashed")
_SETBACKS = ("skill_failed", "stuck")
_NAMING_AN_ACTION = (*_SETBACKS, *VERDICTS, "skill_succeeded", "loop_detected")

_ACTIONS = {
    "begin_run": Effect(
        events=("configure_for_experiment",), resets=_SEATS, sets=("match", "recording", "live")
    ),
    "open_match": Effect(
        ends=(
            Happening(("configured",), when=("match", "survival"), sets=("ticking",)),
            Happening(("configured",), when=("match", "reflects_with_model")),
            *_any("configuration_failed"),
        )
    ),
    "take_turn": Effect(when=("match", "is_autonomous"), fires=("forward_pass",)),
    "observe": Effect(
        when=_MATCH,
        ends=(Happening(("observed",), not_in="reflex"), *_any("game_over", "pass_failed")),
    ),
    "pull_messages": Effect(when=_MATCH, fires=("messages_pulled",)),
    "prepare_input": _work("input_prepared", "pass_failed"),
    "decide": Effect(
        when=_MATCH,
        ends=(
            *(Happening((verdict, "action_chosen")) for verdict in VERDICTS),
            *_any("action_chosen", "answer_dropped", "pass_failed"),
        ),
        meanwhile=_any(*FAULTS),
    ),
    "perform": Effect(
        when=_MATCH,
        sets=("skill",),
        clears=("reflex",),
        ends=(
            *_SKILL_ENDS,
            *_any("action_performed", when=("reflects_with_model",), clears=_CONTROLS),
            *_any("pass_failed"),
        ),
    ),
    "reflect": _work("reflected", "reflection_failed"),
    "request_stop": Effect(fires=("stop",)),
    "keep_stop_request": Effect(events=("stop",), when=_MATCH, sets=("stop_requested",)),
    "halt_play": Effect(clears=("live", "ticking", *_CONTROLS)),
    "await_halt": Effect(ends=_any("halted")),
    "upload_record": _work("uploaded", "upload_failed"),
    "close_match": Effect(
        when=_MATCH,
        ends=(
            Happening(
                ("match_ended", "reset"),
                sets=("match_closed",),
                clears=("match", "stop_requested", *(fact for seat in _SEATS for fact in seat)),
            ),
        ),
    ),
    "close_record": Effect(clears=("recording",)),
    "release_controls": Effect(clears=_CONTROLS),
    "count_failure": Effect(events=_SETBACKS, when=("ticking",), may_fire=("loop_detected",)),
    "start_reflex": Effect(
        events=("danger", "stuck"), when=("ticking",), sets=("reflex",), clears=("skill",)
    ),
    # The rest keep counts and notes, or bear only on guards that may answer either way.
    **dict.fromkeys(("count_failed_pass", "note_spend_cap", "replan"), Effect()),
    **dict.fromkeys(("keep_message", "keep_feedback"), Effect(events=("message", "send_feedback"))),
    **dict.fromkeys(
        ("rest_model", "retire_model"), Effect(events=(*FAULTS, *_FAILURES, *_SETBACKS))
    ),
    **dict.fromkeys(
        ("count_success", "blacklist_action", "note_stall"), Effect(events=_NAMING_AN_ACTION)
    ),
    "note_crash": Effect(events=(*_FAILURES, *FAULTS)),
    "note_death": Effect(events=("death", "body_lost")),
}

EFFECTS = Effects(
    actions=_ACTIONS,
    commands=_any(*COMMANDS),
    sightings=(
        *_SKILL_ENDS,
        *_any("danger_passed", when=("ticking", "reflex"), clears=_CONTROLS),
        *_any("situation_changed", "stuck", when=("ticking", "skill")),
        *_any("danger", "death", when=("ticking",)),
        *_any("body_lost", "body_returned", "game_over", when=("ticking",)),
        *_any("crashed", when=_MATCH),  # word of it may come just after the halt
    ),
    at_first=("match_closed",),
    unpredictable=("keeps_failing", "model_available"),
)
