description: Orders, and the matching of free text.
start: waiting_for_turn
steps:
  - {from_each: &any [orders_free, orders_obeying, orders_waiting, orders_stopped], fire: task_ordered, expect: orders_obeying}
  - {from_each: *any, fire: stop_ordered, expect: orders_stopped}
  - {from_each: *any, fire: play_ordered, expect: orders_free}
  - {from_each: orders_obeying, fire: task_done, expect: orders_waiting}
  - {from_each: orders_obeying, fire: task_failed, expect: orders_waiting}
  - {from_each: [orders_obeying, orders_waiting, orders_stopped], fire: match_ended, expect: orders_free}

  # A rule, a kill and a resume leave the order in hand.
  - {from_each: orders_free, fire: rule_ordered, expect: orders_free}
  - {from_each: orders_waiting, fire: rule_ordered, expect: orders_waiting}
  - {from_each: orders_stopped, fire: [rule_ordered, kill, resume], expect: orders_stopped}
  - {from_each: orders_obeying, fire: [rule_ordered, kill, resume], expect: orders_obeying}

  - {from_each: [interpreter_ready, interpreter_asking], fire: text_given, expect: interpreter_asking}
  - {from_each: interpreter_asking, fire: text_matched, expect: interpreter_ready}
  - {from_each: interpreter_asking, fire: text_unmatched, expect: interpreter_ready}
  - {from_each: interpreter_asking, fire: task_ordered, expect: interpreter_ready}
  - {from_each: interpreter_asking, fire: stop_ordered, expect: interpreter_ready}
  - {from_each: interpreter_asking, fire: play_ordered, expect: interpreter_ready}
  - {from_each: interpreter_asking, fire: play_halted, expect: interpreter_ready}
  - {from_each: interpreter_asking, fire: kill, expect: interpreter_ready}

  # The model is not asked while the bot is killed, or once it is retired.
  - {fire: text_given, refused: true}
  - {fire: [resume, provider_refused], expect: model_retired}
  - {fire: text_given, refused: true}
