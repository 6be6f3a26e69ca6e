"""`rasa-mtrl compare`: train a bot with Rasa's networks and with MTRL, and compare the results."""
