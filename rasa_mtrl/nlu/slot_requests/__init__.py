"""The use of the slot that the bot has just requested as context for entity extraction."""
