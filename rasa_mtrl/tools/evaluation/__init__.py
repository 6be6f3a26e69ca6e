"""Metrics, significance tests, timing and the result cache that several commands use."""
