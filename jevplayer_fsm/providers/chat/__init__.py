"""Any server that speaks OpenAI's chat completions: its client, and the provider built on it."""
