# docs/statecharts.md describes the format.
name: model
description: Whether the model may be called.
initial: ready

states:
  - name: ready
    description: The model is asked for each decision.
  - name: resting
    description: It has failed, and is left alone for a cool-down.
    on_enter: [cool_down]
  - name: retired
    description: A bad key, no credit or the spend cap has ended its match.

transitions:
  # The model is called only if this event is taken. Otherwise the fallback decides.
  - {trigger: call_wanted, source: ready, dest: null}
  - {trigger: answer_invalid, source: ready, dest: null}

  # The actions rest_model and retire_model, in modes.yaml, send the first two.
  - {trigger: rest_ordered, source: [ready, resting], dest: resting}
  - {trigger: retirement_ordered, source: [ready, resting], dest: retired}
  - {trigger: model_rested, source: resting, dest: ready}

  - {trigger: match_ended, source: [resting, retired], dest: ready}
