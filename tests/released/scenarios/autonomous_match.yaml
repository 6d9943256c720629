description: What makes a decision due, and how a game ends.
guards: {is_autonomous: true}
steps:
  - {from_each: performing_action, fire: skill_succeeded, expect: waiting_for_turn, actions: [count_success, take_turn]}
  - {from_each: performing_action, fire: skill_failed, expect: waiting_for_turn, actions: [count_failure, take_turn]}
  - {from_each: performing_action, fire: situation_changed, expect: waiting_for_turn}
  - {from_each: waiting_for_action, fire: answer_dropped, expect: waiting_for_observation}

  # It never waits for a turn, so a reflection cuts into the pass.
  - from_each: &passing [waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action]
    fire: reflection
    expect: reflecting

  # At the end of the game it sums up, and stops itself.
  - {from_each: *passing, fire: game_over, expect: reflecting, actions: [release_controls, reflect, request_stop]}
  - {from_each: waiting_for_turn, fire: game_over, expect: reflecting}
  - {fire: stop, expect: reflecting}
  - {fire: reflected, expect: uploading}

  # A driven player leaves all that to its caller.
  - {guards: {is_autonomous: false}, from_each: *passing, fire: game_over, expect: waiting_for_turn}
  - {from_each: *passing, fire: reflection, refused: true}
