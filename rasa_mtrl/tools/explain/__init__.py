"""`rasa-mtrl explain`: explain the actions in a conversation, or the parse of one message."""
