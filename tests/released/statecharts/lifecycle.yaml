# docs/statecharts.md describes the format.
#
# One decision is one forward pass. An event that modes.yaml names too moves both machines.
name: lifecycle
description: Where the match and the turn stand.
initial: idle

states:
  - name: idle
    description: No match. The player can be configured.
    on_enter: [close_record]
  - name: configuring_experiment
    description: Opening the record, then the game and the model.
    on_enter: [open_match]
  - name: waiting_for_turn
    description: Between passes. A caller starts the next one, or an autonomous player does.
    on_enter: [take_turn]
  - name: waiting_for_observation
    description: Looking at the game, once the body is alive and no reflex is running.
    on_enter: [observe]
  - name: pulling_messages
    description: Emptying the inbox of feedback and messages.
    on_enter: [pull_messages]
  - name: preparing_agent_input
    description: Building the menu or the prompt.
    on_enter: [prepare_input]
  - name: waiting_for_action
    description: The model is deciding.
    on_enter: [decide]
  - name: performing_action
    description: Carrying out the choice, until another decision is due.
    on_enter: [perform]
  - name: reflecting
    description: Recording an account of the match.
    on_enter: [reflect]
  - name: stopping
    description: The pass is cancelled and the controls are released.
    on_enter: [halt_play, await_halt]
  - name: uploading
    description: Writing the footer and any exports.
    on_enter: [halt_play, upload_record]
  - name: cleanup
    description: Closing the game and the model.
    on_enter: [close_match]

# These two only guide the diagrams.
groups:
  - name: play
    states: &playing [configuring_experiment, waiting_for_turn, waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action]
  - name: a forward pass
    states: &passing [waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action]
  - name: deciding
    states: &deciding [pulling_messages, preparing_agent_input, waiting_for_action]
main_path: [idle, configuring_experiment, waiting_for_turn, waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action, waiting_for_turn, reflecting, uploading, cleanup, idle]

# Of the lines that fit an event, the first whose guards pass is taken. `dest: null` stays put.
transitions:
  - {trigger: configure_for_experiment, source: idle, dest: configuring_experiment, before: [begin_run]}
  - {trigger: configured, source: configuring_experiment, dest: waiting_for_turn}
  - {trigger: configuration_failed, source: configuring_experiment, dest: stopping, before: [note_crash]}

  # A forward pass. An expert has no body, and so nothing to observe.
  - {trigger: forward_pass, source: waiting_for_turn, dest: waiting_for_observation, conditions: [has_body], unless: [in_DISABLED]}
  - {trigger: forward_pass, source: waiting_for_turn, dest: pulling_messages, unless: [in_DISABLED]}
  - {trigger: observed, source: waiting_for_observation, dest: pulling_messages}
  - {trigger: messages_pulled, source: pulling_messages, dest: preparing_agent_input}
  - {trigger: input_prepared, source: preparing_agent_input, dest: waiting_for_action}
  - {trigger: action_chosen, source: waiting_for_action, dest: performing_action}

  # What makes the next decision due.
  - {trigger: action_performed, source: performing_action, dest: waiting_for_turn}
  - {trigger: skill_succeeded, source: performing_action, dest: waiting_for_turn}
  - {trigger: skill_failed, source: performing_action, dest: waiting_for_turn}
  - {trigger: situation_changed, source: performing_action, dest: waiting_for_turn}
  - {trigger: danger, source: performing_action, dest: waiting_for_turn}
  - {trigger: stuck, source: performing_action, dest: waiting_for_turn}
  - {trigger: body_lost, source: performing_action, dest: waiting_for_turn}

  # A pending answer is obsolete: the pass starts over.
  - {trigger: danger, source: *deciding, dest: waiting_for_observation}
  - {trigger: stuck, source: *deciding, dest: waiting_for_observation}
  - {trigger: body_lost, source: *deciding, dest: waiting_for_observation}
  - {trigger: answer_dropped, source: waiting_for_action, dest: waiting_for_observation}

  # A pass cut short.
  - {trigger: kill, source: *passing, dest: waiting_for_turn}
  - {trigger: resume, source: waiting_for_turn, dest: null, after: [take_turn]}
  - {trigger: pass_failed, source: *passing, dest: stopping, conditions: [is_autonomous, keeps_failing], before: [note_crash]}
  - {trigger: pass_failed, source: *passing, dest: waiting_for_turn, before: [count_failed_pass]}

  # The end of the game. An autonomous player sums up and stops; a driven one waits for its caller.
  - {trigger: game_over, source: *passing, dest: reflecting, conditions: [is_autonomous], after: [request_stop]}
  - {trigger: game_over, source: *passing, dest: waiting_for_turn}
  - {trigger: game_over, source: waiting_for_turn, dest: reflecting, conditions: [is_autonomous], after: [request_stop]}

  # Reflection. An autonomous player never waits for a turn, so its pass gives way.
  - {trigger: reflection, source: waiting_for_turn, dest: reflecting, unless: [in_DISABLED]}
  - {trigger: reflection, source: waiting_for_turn, dest: reflecting, unless: [reflects_with_model]}
  - {trigger: reflection, source: *passing, dest: reflecting, conditions: [is_autonomous]}
  - {trigger: stop, source: reflecting, dest: null, before: [keep_stop_request], after: [halt_play]}
  - {trigger: reflected, source: reflecting, dest: uploading, conditions: [stop_requested]}
  - {trigger: reflected, source: reflecting, dest: waiting_for_turn}
  - {trigger: reflection_failed, source: reflecting, dest: uploading, conditions: [stop_requested]}
  - {trigger: reflection_failed, source: reflecting, dest: waiting_for_turn}
  - {trigger: kill, source: reflecting, dest: uploading, conditions: [stop_requested]}
  - {trigger: kill, source: reflecting, dest: waiting_for_turn}

  # Stopping. A second stop changes nothing.
  - {trigger: stop, source: *playing, dest: stopping, before: [keep_stop_request]}
  - {trigger: stop, source: [idle, stopping, uploading, cleanup], dest: null}
  - {trigger: crashed, source: *playing, dest: stopping, before: [note_crash]}
  - {trigger: crashed, source: reflecting, dest: stopping, before: [note_crash]}
  - {trigger: halted, source: stopping, dest: uploading}
  - {trigger: uploaded, source: uploading, dest: cleanup}
  - {trigger: upload_failed, source: uploading, dest: cleanup, before: [note_crash]}

  # Messages wait for the next pass. Between matches they are dropped.
  - {trigger: message, source: *playing, dest: null, after: [keep_message]}
  - {trigger: message, source: reflecting, dest: null, after: [keep_message]}
  - {trigger: send_feedback, source: *playing, dest: null, after: [keep_feedback]}
  - {trigger: send_feedback, source: reflecting, dest: null, after: [keep_feedback]}
  - {trigger: send_feedback, source: [idle, stopping, uploading, cleanup], dest: null}

  # Reset gives up a match without a footer. The player fires it itself to leave cleanup.
  - {trigger: reset, source: *playing, dest: cleanup, before: [halt_play]}
  - {trigger: reset, source: reflecting, dest: cleanup, before: [halt_play]}
  - {trigger: reset, source: cleanup, dest: idle, conditions: [match_closed]}
  - {trigger: reset, source: [idle, stopping, uploading, cleanup], dest: null}
