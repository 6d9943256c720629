description: Stop leads to the footer from everywhere. Only reset goes round it.
steps:
  - from_each: &playing [configuring_experiment, waiting_for_turn, waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action]
    fire: stop
    expect: stopping
    actions: [keep_stop_request, halt_play, await_halt]
  - {from_each: &not_playing [idle, stopping, uploading, cleanup], fire: stop, actions: []}

  # A reflection is let finish.
  - {from_each: reflecting, fire: [stop, reflected], expect: uploading}
  - {from_each: reflecting, fire: [stop, reflection_failed], expect: uploading}

  - {from_each: *playing, fire: reset, expect: cleanup, actions: [halt_play, close_match]}
  - {from_each: reflecting, fire: reset, expect: cleanup}
  - {from_each: *not_playing, fire: reset, actions: []}
