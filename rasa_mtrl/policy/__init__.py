"""Dialogue policies: next-action and next-intent prediction, independent of Rasa."""
