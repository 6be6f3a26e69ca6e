"""Inferences from the written stories: conflicts, prompts and replies, and branch conditions."""
