"""Those who make the judgement calls."""
