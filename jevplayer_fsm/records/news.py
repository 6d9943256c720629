"""The lines of the event log that are worth showing to a person."""

from jevplayer_fsm.records.formats import VIEW_NOTE, Entry

KEPT = 24

_ROUTINE = frozenset(
    {
        *("engine_started", "configure_for_experiment", "world_opened", VIEW_NOTE),
        *("forward_pass", "observed", "messages_pulled", "input_prepared", "model_chose"),
        *("call_wanted", "action_performed", "situation_changed"),
        *("rest_ordered", "retirement_ordered", "model_rested", "reports_ready", "coach_rested"),
        *("body_joined", "body_died", "body_disconnected", "play_halted"),
        *("reflected", "halted", "engine_stopped", "uploaded", "match_ended", "reset"),
    }
)


def is_news(entry: Entry) -> bool:
    return entry.type not in _ROUTINE
