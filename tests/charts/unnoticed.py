"""The mutants that neither the check nor a test notices, each with the reason."""

UNNOTICED = {}


def _excuse(reason, *mutants):
    UNNOTICED.update(dict.fromkeys(mutants, reason))


_excuse(
    "The heuristic answers in the same turn, and its fallback_chose leads to fallback anyway.",
    *(
        f"{line} to {dest}"
        for line in (
            "modes[8] provider_failed",
            "modes[9] provider_refused",
            "modes[10] spend_cap_reached",
        )
        for dest in (None, "goal")
    ),
)
_excuse(
    "The game is over, so nobody chooses again, and match_ended then leads to goal.",
    "modes[22] game_over to fallback",
)
_excuse(
    "It enters the state that it is in, whose entry action it may as well repeat.",
    "modes[25] match_ended to DISABLED",
)
_excuse(
    "It skips stopping, but uploading also halts play and waits for that.",
    "lifecycle[2] configuration_failed to uploading",
    "lifecycle[22] pass_failed to uploading",
    "lifecycle[39] crashed to uploading",
    "lifecycle[40] crashed to uploading",
)
_excuse(
    "While the reflex lasts no model is called, and answer_dropped leads to the same place.",
    *(
        f"{line} to {dest}"
        for line in ("lifecycle[16] danger", "lifecycle[17] stuck")
        for dest in ("pulling_messages", "preparing_agent_input", "waiting_for_action")
    ),
)
_excuse(
    "It skips only the wait for a body that can act, which a live one does not need.",
    "lifecycle[19] answer_dropped to pulling_messages",
)
_excuse(
    "It passes through stopping, which has nothing left to halt, on the way to the same end.",
    "lifecycle[33] reflection_failed to stopping",
    "lifecycle[35] kill to stopping",
)
_excuse(
    "It enters the state that it is in, which has no entry action.",
    "model[0] call_wanted to ready",
    "model[1] answer_invalid to ready",
    "orders[5] play_ordered to free",
)
