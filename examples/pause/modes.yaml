# The shipped modes chart with a pause added. docs/statecharts.md works it through.
name: modes
description: Who holds the controls.
initial: goal
events: [pause, unpause]

states:
  - name: goal
    description: The skill that the provider chose.
  - name: fallback
    description: The skill that the fallback selector or the heuristic chose.
  - name: reflex
    description: An emergency routine. The skill and any pending answer are cancelled.
    on_enter: [start_reflex]
  - name: DISABLED
    description: Nobody. No movement and no model call.
    on_enter: [release_controls]
  - name: paused
    description: No decision is made, but a danger still starts a reflex.
    on_enter: [release_controls]
  - name: defending
    description: A reflex that ends in the pause again.
    on_enter: [start_reflex]

# A caption for the diagrams.
groups:
  - {name: planned play, states: &planned [goal, fallback]}

# Of the lines that fit an event, the first whose guards pass is taken. `dest: null` stays put.
transitions:
  # The kill switch. A second kill is acknowledged, and lets go of the controls once more.
  - {trigger: kill, source: "*", dest: DISABLED}
  - {trigger: resume, source: DISABLED, dest: goal, conditions: [model_available]}
  - {trigger: resume, source: DISABLED, dest: fallback}
  - {trigger: resume, source: &enabled [goal, fallback, reflex], dest: null}

  # A person has moved the player by hand, and the game has let go of the bot's keys.
  - {trigger: controls_taken, source: *enabled, dest: null, after: [give_way]}

  # Who chooses. The provider's pick is played in goal, and the fallback's in fallback.
  - {trigger: model_chose, source: *planned, dest: goal}
  - {trigger: low_confidence, source: *planned, dest: fallback}
  - {trigger: fallback_chose, source: *planned, dest: fallback}
  - {trigger: provider_failed, source: *planned, dest: fallback, before: [rest_model]}
  - {trigger: provider_refused, source: *planned, dest: fallback, before: [retire_model]}
  - {trigger: spend_cap_reached, source: *planned, dest: fallback, before: [retire_model, note_spend_cap]}

  # The loop breaker counts how skills end.
  - {trigger: skill_succeeded, source: *planned, dest: null, after: [count_success]}
  - {trigger: skill_failed, source: *planned, dest: null, after: [count_failure]}
  - {trigger: loop_detected, source: *enabled, dest: null, after: [blacklist_action, note_stall]}

  # Reflexes. A more urgent danger takes over from a lesser one.
  - {trigger: danger, source: *enabled, dest: reflex}
  - {trigger: stuck, source: *planned, dest: reflex, before: [count_failure, note_stall]}
  - {trigger: danger_passed, source: reflex, dest: goal, conditions: [model_available]}
  - {trigger: danger_passed, source: reflex, dest: fallback}

  # Death, or a lost connection. Neither lifts DISABLED.
  - {trigger: death, source: "*", dest: null, after: [note_death]}
  - {trigger: body_lost, source: *enabled, dest: goal, conditions: [model_available], before: [release_controls]}
  - {trigger: body_lost, source: *enabled, dest: fallback, before: [release_controls]}
  - {trigger: body_returned, source: "*", dest: null, after: [replan]}

  # The next match starts afresh, unless the player was killed.
  - {trigger: game_over, source: reflex, dest: goal, before: [release_controls]}
  - {trigger: game_over, source: [goal, fallback, DISABLED], dest: null, before: [release_controls]}
  - {trigger: match_ended, source: *enabled, dest: goal}
  - {trigger: match_ended, source: DISABLED, dest: null}

  # The pause.
  - {trigger: pause, source: *enabled, dest: paused}
  - {trigger: unpause, source: paused, dest: goal}
  - {trigger: unpause, source: defending, dest: goal, before: [release_controls]}
  - {trigger: danger, source: &held [paused, defending], dest: defending}
  - {trigger: danger_passed, source: defending, dest: paused}
  - {trigger: body_lost, source: *held, dest: paused}
  - {trigger: game_over, source: *held, dest: paused}
  - {trigger: match_ended, source: *held, dest: goal}
