# docs/statecharts.md describes the format.
#
# An owner's text that is no order is put to the model in one question, while the bot plays on.
name: interpreter
description: Whether the model is matching free text to an order.
initial: ready

states:
  - name: ready
    description: No text is being matched.
  - name: asking
    description: The model is choosing the order that the text means.
    on_enter: [ask_interpreter]

transitions:
  - {trigger: text_given, source: "*", dest: asking, conditions: [model_available], unless: [in_DISABLED]}
  - {trigger: text_matched, source: asking, dest: ready}
  - {trigger: text_unmatched, source: asking, dest: ready}

  # A late match must not undo what the owner has said since.
  - {trigger: task_ordered, source: asking, dest: ready}
  - {trigger: stop_ordered, source: asking, dest: ready}
  - {trigger: play_ordered, source: asking, dest: ready}
  - {trigger: kill, source: asking, dest: ready}
  - {trigger: play_halted, source: asking, dest: ready}
