description: A caller drives a whole match, as GPTNT's manager does.
steps:
  - {fire: forward_pass, refused: true, expect: idle}
  - {fire: configure_for_experiment, expect: configuring_experiment, actions: [begin_run, open_match]}
  - {fire: configure_for_experiment, refused: true}
  - {fire: configured, expect: waiting_for_turn}

  - {fire: forward_pass, expect: waiting_for_observation}
  - {fire: forward_pass, refused: true}
  - {fire: observed, expect: pulling_messages}
  - {fire: messages_pulled, expect: preparing_agent_input}
  - {fire: input_prepared, expect: waiting_for_action}
  - {fire: action_chosen, expect: performing_action}
  - {fire: action_performed, expect: waiting_for_turn}

  # An expert has nothing to observe.
  - {guards: {has_body: false}, fire: forward_pass, expect: pulling_messages}
  - {fire: [messages_pulled, input_prepared, action_chosen, action_performed], expect: waiting_for_turn}

  - {fire: reflection, expect: reflecting}
  - {fire: reflected, expect: waiting_for_turn}
  - {fire: [reflection, reflection_failed], expect: waiting_for_turn}

  - {fire: stop, expect: stopping}
  - {fire: halted, expect: uploading}
  - {fire: uploaded, expect: cleanup}
  - {fire: reset, expect: cleanup}  # a caller cannot hurry the closing of the game
  - {fire: [match_ended, reset], expect: [idle, goal]}
