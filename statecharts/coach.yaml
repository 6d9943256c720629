# docs/statecharts.md describes the format.
#
# The chat model that `play --coach` runs beside the bot. Its faults leave the bot's own model alone.
name: coach
description: What the local coach is doing.
initial: absent

states:
  - name: absent
    description: No coached game is being played.
  - name: listening
    description: Waiting for a report from the bot.
    on_enter: [await_reports]
  - name: advising
    description: Its model is answering the reports.
    on_enter: [ask_coach]
  - name: resting
    description: A pause between two calls, which is longer after a failure.
    on_enter: [rest_coach]
  - name: silenced
    description: The bot was killed, so no call is made.
  - name: retired
    description: A bad key, no credit or the spend cap has ended its match.

# A caption for the diagrams.
groups:
  - {name: coaching, states: &coaching [listening, advising, resting]}

transitions:
  - {trigger: configured, source: absent, dest: silenced, conditions: [has_coach, in_DISABLED]}
  - {trigger: configured, source: absent, dest: listening, conditions: [has_coach]}

  - {trigger: reports_ready, source: listening, dest: advising}
  - {trigger: coach_answered, source: advising, dest: resting, after: [pass_on_advice]}
  - {trigger: coach_failed, source: advising, dest: retired, conditions: [fault_is_final]}
  - {trigger: coach_failed, source: advising, dest: resting}
  - {trigger: coach_rested, source: resting, dest: listening}

  - {trigger: kill, source: *coaching, dest: silenced}
  - {trigger: resume, source: silenced, dest: resting}
  - {trigger: play_halted, source: [listening, advising, resting, silenced, retired], dest: absent}
