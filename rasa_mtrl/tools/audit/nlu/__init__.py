"""Checks of the NLU examples: intent labels, entity annotations and the fallback threshold."""
