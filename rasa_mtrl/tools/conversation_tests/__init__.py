"""`rasa-mtrl test`: run conversations in the end-to-end test format of Rasa Pro."""
