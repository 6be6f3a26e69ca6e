"""Classification of messages and intents by dialogue act."""
