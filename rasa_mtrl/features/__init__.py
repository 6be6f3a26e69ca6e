"""Conversion of texts and dialogues to arrays. This package does not import Rasa."""
