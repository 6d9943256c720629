description: Who decides when the model is unsure, down or out of credit.
start: waiting_for_action
steps:
  - {from_each: &planned [goal, fallback], fire: low_confidence, expect: fallback}
  - {from_each: *planned, fire: fallback_chose, expect: fallback}
  - {from_each: *planned, fire: model_chose, expect: goal}

  # Each failure in a row doubles the cool-down. The end of a reflex shows whether it is over.
  - {from_each: *planned, fire: provider_failed, expect: fallback, actions: rest_model}
  - {wait: 1.9, fire: [danger, danger_passed], expect: fallback}
  - {wait: 0.2, fire: [danger, danger_passed], expect: goal}

  # A server's Retry-After is honoured.
  - {fire: provider_failed, retry_after: 30}
  - {wait: 29, fire: [danger, danger_passed], expect: fallback}
  - {wait: 2, fire: [danger, danger_passed], expect: goal}

  # A bad key or the spend cap lasts for the match.
  - {from_each: *planned, fire: provider_refused, expect: fallback, actions: retire_model}
  - {from_each: *planned, fire: spend_cap_reached, expect: fallback, actions: [retire_model, note_spend_cap]}
  - {wait: 86400, fire: [danger, danger_passed], expect: fallback}
  - {from_each: [goal, fallback, reflex], fire: match_ended, expect: goal}
  - {fire: [danger, danger_passed], expect: goal}
