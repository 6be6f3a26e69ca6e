"""The implementations of the `rasa-mtrl` subcommands, and the code that they share."""
