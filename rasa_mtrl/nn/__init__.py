"""The multi-task network: array operations, layers, encoders and named architectures."""
