# docs/statecharts.md describes the format.
#
# Only a body that is alive is given decisions, reflexes and skills.
name: body
description: Whether there is a body to move.
initial: not_joined

states:
  - name: not_joined
    description: No survival game is open.
  - name: alive
    description: In the game.
  - name: paused
    description: A person has paused the game, and game time stands still.
  - name: dead
    description: Waiting to respawn, if the game allows it.
  - name: away
    description: The connection is lost, and the world is restoring it.

transitions:
  - {trigger: body_joined, source: [not_joined, dead, away], dest: alive}
  - {trigger: body_died, source: [alive, paused, away], dest: dead}
  - {trigger: body_disconnected, source: [alive, paused, dead], dest: away}
  - {trigger: body_paused, source: alive, dest: paused}
  - {trigger: body_unpaused, source: paused, dest: alive}
  - {trigger: match_ended, source: [alive, paused, dead, away], dest: not_joined}
