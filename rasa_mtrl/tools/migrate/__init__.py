"""`rasa-mtrl migrate`: replaces TED, UnexpecTED, DIET and ResponseSelector in a config.yml."""
