"""Access to a user's Rasa project: its files, config, trained model and tracker store."""
