description: The model, the body and the coach.
start: waiting_for_turn
steps:
  # The model is called only while it is ready.
  - {fire: [call_wanted, answer_invalid], expect: model_ready}
  - {from_each: &usable [model_ready, model_resting], fire: provider_failed, expect: model_resting}
  - {fire: call_wanted, refused: true}
  - {wait: 60, fire: call_wanted, expect: model_ready}
  - {from_each: *usable, fire: provider_refused, expect: model_retired}
  - {from_each: [model_resting, model_retired], fire: match_ended, expect: model_ready}

  - {from_each: [body_not_joined, body_dead, body_away], fire: body_joined, expect: body_alive}
  - {from_each: [body_alive, body_paused, body_away], fire: body_died, expect: body_dead}
  - {from_each: [body_alive, body_paused, body_dead], fire: body_disconnected, expect: body_away}
  - {from_each: body_alive, fire: body_paused, expect: body_paused}
  - {fire: body_unpaused, expect: body_alive}
  - from_each: [body_alive, body_paused, body_dead, body_away]
    fire: match_ended
    expect: body_not_joined

  # The coach goes round until a kill silences it, or a fault retires it.
  - {guards: {has_coach: true}, fire: [configured, reports_ready], expect: coach_advising}
  - {fire: [coach_answered, coach_rested], expect: coach_listening}
  - {from_each: coach_advising, fire: coach_failed, expect: coach_resting}
  - {from_each: coach_advising, guards: {fault_is_final: true}, fire: coach_failed, expect: coach_retired}
  - {from_each: [coach_listening, coach_advising, coach_resting], fire: kill, expect: coach_silenced}
  - {from_each: coach_absent, fire: configured, expect: coach_silenced}
  - {fire: resume, expect: coach_resting}
  - from_each: [coach_listening, coach_advising, coach_resting, coach_silenced, coach_retired]
    fire: play_halted
    expect: coach_absent
