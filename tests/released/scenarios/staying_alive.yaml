description: Reflexes, watchdogs and death.
start: waiting_for_turn
steps:
  - {from_each: &enabled [goal, fallback, reflex], fire: danger, expect: reflex, actions: start_reflex}
  - {fire: [stuck, model_chose], refused: true}
  - {fire: danger_passed, expect: goal}
  - {from_each: &planned [goal, fallback], fire: stuck, expect: reflex, actions: [count_failure, note_stall, start_reflex]}

  - {from_each: *planned, fire: skill_succeeded, actions: count_success}
  - {from_each: *planned, fire: skill_failed, actions: count_failure}
  - {from_each: *enabled, fire: loop_detected, actions: [blacklist_action, note_stall]}

  - {from_each: *enabled, fire: death, actions: note_death}
  - {from_each: *enabled, fire: body_lost, expect: goal, actions: release_controls}
  - {from_each: *enabled, guards: {model_available: false}, fire: body_lost, expect: fallback}
  - {from_each: *enabled, fire: body_returned, actions: replan}
  - {from_each: fallback, fire: game_over, expect: fallback, actions: release_controls}
  - {from_each: reflex, fire: game_over, expect: goal, actions: release_controls}

  # Each of them ends the running action, and makes a pending answer obsolete.
  - {from_each: performing_action, fire: danger, expect: [waiting_for_turn, reflex]}
  - {from_each: performing_action, fire: body_lost, expect: waiting_for_turn}
  - {from_each: performing_action, fire: stuck, expect: [waiting_for_turn, reflex]}
  - {from_each: &deciding [pulling_messages, preparing_agent_input, waiting_for_action], fire: danger, expect: waiting_for_observation}
  - {from_each: *deciding, fire: stuck, expect: waiting_for_observation}
  - {from_each: *deciding, fire: body_lost, expect: waiting_for_observation}
