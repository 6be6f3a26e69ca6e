"""Pretrained sentence encoders: downloading, conversion to ONNX, and inference."""
