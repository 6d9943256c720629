# docs/statecharts.md describes the format.
#
# An order sets what the bot works on. The modes still say who holds the controls, so a reflex or a
# kill outranks it, and it goes on once they are over.
name: orders
description: Whose plan the bot follows.
initial: free

states:
  - name: free
    description: It plays by its own plan.
  - name: obeying
    description: It carries out a task for its owner.
  - name: waiting
    description: The task is over. It stays where it is, and only looks after itself.
    on_enter: [stand_by]
  - name: stopped
    description: It holds still, and makes no decision.
    on_enter: [hold_still]

transitions:
  - {trigger: task_ordered, source: "*", dest: obeying, after: [begin_task]}
  - {trigger: task_done, source: obeying, dest: waiting, before: [report_task]}
  - {trigger: task_failed, source: obeying, dest: waiting, before: [report_task]}

  - {trigger: stop_ordered, source: "*", dest: stopped}
  - {trigger: play_ordered, source: [obeying, waiting, stopped], dest: free, after: [play_on]}
  - {trigger: play_ordered, source: free, dest: null}

  # A new home or a protected place takes no time, and leaves the task in hand alone.
  - {trigger: rule_ordered, source: "*", dest: null, after: [apply_rule]}

  - {trigger: match_ended, source: [obeying, waiting, stopped], dest: free}
