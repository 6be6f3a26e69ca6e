"""`rasa-mtrl audit`: ranked defects of a bot, each with a source location and a fix."""
