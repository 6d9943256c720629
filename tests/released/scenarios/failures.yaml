description: A failure leaves the player able to carry on, or ends the match with its record.
steps:
  - {fire: [configure_for_experiment, configuration_failed], expect: stopping}
  - {fire: [halted, upload_failed], expect: cleanup}
  - {fire: [match_ended, reset], expect: idle}

  # An autonomous player gives up at the third failed pass in a row.
  - {guards: {is_autonomous: true}, fire: [configure_for_experiment, configured]}
  - {fire: [forward_pass, pass_failed, forward_pass, pass_failed], expect: waiting_for_turn}
  - {fire: [forward_pass, pass_failed], expect: stopping}
  - from_each: &passing [waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action]
    fire: pass_failed
    expect: stopping

  # A driven one never does.
  - {guards: {is_autonomous: false}, from_each: *passing, fire: pass_failed, expect: waiting_for_turn}

  - {from_each: *passing, fire: crashed, expect: stopping, actions: [note_crash, halt_play, await_halt]}
  - {from_each: [configuring_experiment, waiting_for_turn, reflecting], fire: crashed, expect: stopping}
