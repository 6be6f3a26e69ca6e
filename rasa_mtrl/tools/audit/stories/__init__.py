"""Checks of the stories: simulate conversations, and group the failures by cause."""
