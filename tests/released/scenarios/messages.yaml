description: Messages and feedback wait for the next pass. Between matches nothing is kept.
steps:
  - from_each: [configuring_experiment, waiting_for_turn, waiting_for_observation, pulling_messages, preparing_agent_input, waiting_for_action, performing_action, reflecting]
    fire: [message, send_feedback]
    actions: [keep_message, keep_feedback]
  - {from_each: &not_playing [idle, stopping, uploading, cleanup], fire: send_feedback, actions: []}
  - {from_each: *not_playing, fire: message, refused: true}
