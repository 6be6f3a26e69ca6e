"""The audit of whole conversations in words, which are judged by their outcomes."""
