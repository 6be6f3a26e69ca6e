"""The saved model format. No other package knows the stored keys or the format versions."""
