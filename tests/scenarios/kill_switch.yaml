description: Kill takes the controls from everyone, and only resume gives them back.
start: waiting_for_turn
steps:
  - {from_each: [goal, fallback, reflex, DISABLED], fire: kill, expect: DISABLED, actions: release_controls}
  - from_each: [waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action]
    fire: kill
    expect: [waiting_for_turn, DISABLED]

  # No pass, reflex, late answer, respawn or new match lifts it.
  - {fire: [forward_pass, danger, danger_passed, stuck, model_chose, action_chosen, body_lost], refused: true}
  - {wait: 3600, fire: [death, body_returned, game_over, match_ended], expect: DISABLED}

  # It still sums up, if that needs no model.
  - {guards: {reflects_with_model: true}, fire: reflection, refused: true}
  - {guards: {reflects_with_model: false}, fire: reflection, expect: [reflecting, DISABLED]}
  - {fire: kill, expect: waiting_for_turn}

  - {fire: resume, expect: goal, actions: take_turn}
  - {fire: [provider_refused, kill, resume], expect: fallback}
  - {from_each: [goal, fallback, reflex], fire: resume, actions: take_turn}

  # A person who moves the player by hand kills the bot.
  - {from_each: [goal, fallback, reflex], fire: controls_taken, actions: give_way}

  # A kill does not lose a stop that was waiting for the reflection.
  - {fire: [reflection, stop, kill], expect: [uploading, DISABLED]}
